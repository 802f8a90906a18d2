"""A policy on the full tree, written out infoset by infoset."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from parlour.games.contract import CHOOSE, SLIP, Ints
from parlour.games.trees import NONE, Floats, Model, ranks
from parlour.tasks.solving.contract import Check, Listed, Packed, Problem, solution_of, unpack
from parlour.tasks.solving.full_tree.beliefs import Nodes, evidence, row_at, sunk
from parlour.tasks.solving.full_tree.best_response import judge
from parlour.tasks.solving.full_tree.tree_walk import scratch_for
from parlour.tasks.solving.full_tree.unreached import repair_unreached_infosets

_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True)
class _Judged:
    model: Model
    policy: Floats
    plan: Floats
    trembling_plan: Floats
    trembling_values: Floats


@dataclass(frozen=True)
class _Infosets:
    """Some of one player's infosets, node by node and then hand by hand."""

    player: int
    names: list[str]
    nodes: Nodes
    hands: Ints
    likelihood: Floats
    weights: Floats
    """[infoset, belief], summing to the chance that the others play to the infoset."""
    sunk: Floats


def full_tables(
    model: Model, problem: Problem, packed: Packed, trail: Sequence[Check]
) -> dict[str, pa.Table]:
    policy, is_duel = unpack(packed, model.cells), problem.solving.is_duel(problem.rules)
    if problem.algorithm == "auto":
        policy = repair_unreached_infosets(model, policy)
    scratch = scratch_for(model)
    verdict = judge(model.tree, scratch, policy)
    last = trail[-1]._replace(nash_conv=verdict.nash_conv, total_gain=verdict.total_gain)
    plan = scratch.plan.copy()
    judge(model.tree, scratch, np.maximum(policy, SLIP))
    judged = _Judged(model, policy, plan, scratch.plan, scratch.values)

    hands = [name for names in model.layout.hands for name in names]
    actions = pa.array([*model.positions.names, *hands]).dictionary_encode()
    chosen = int(model.layout.chosen)
    summary = {
        "infosets": sum(
            int(model.can_hold(n)[model.luck[model.owned_by(n)[chosen:]]].sum()) + chosen
            for n in range(model.players)
        ),
        "player_values": verdict.player_values,
        "value_low": -verdict.best_values[1] if is_duel else None,
        "value_high": verdict.best_values[0] if is_duel else None,
        "listed_from": 0.0,
    }
    listed = (_listed(judged, part, actions) for part in _all_infosets(judged))
    return solution_of(problem.config_id, summary, [*trail[:-1], last], listed)


def _all_infosets(judged: _Judged) -> Iterator[_Infosets]:
    model = judged.model
    for player in range(model.players):
        nodes = model.owned_by(player)
        if model.layout.chosen:
            yield _choice(judged, player)
            nodes = nodes[1:]
        widest = int(model.tree.hands[player] * model.tree.nodes["actions"][nodes].max(initial=1))
        at_once = max(1, _CELLS_AT_ONCE // widest)
        for start in range(0, len(nodes), at_once):
            yield _turns(judged, player, nodes[start : start + at_once])


def _choice(judged: _Judged, player: int) -> _Infosets:
    """The infoset at which a player chooses a hand.

    What is believed before choosing is what will be believed after it, on average.
    """
    model, first_turn = judged.model, np.array([judged.model.players])
    chances = row_at(model, judged.plan, first_turn, player)
    weights = (evidence(model, judged.plan, first_turn, player) * chances[:, :, None]).sum(axis=1)
    node, hand = np.array([player]), np.array([0])
    return _Infosets(player, [CHOOSE], node, hand, np.ones(1), weights, np.zeros(1))


def _turns(judged: _Judged, player: int, nodes: Nodes) -> _Infosets:
    model, hands = judged.model, judged.model.layout.hands[player]
    by_others = evidence(model, judged.plan, nodes, player).sum(axis=2)
    weights = evidence(model, judged.trembling_plan, nodes, player)
    named = [f"{hand}|{model.histories[node]}" for node in nodes.tolist() for hand in hands]
    possible = np.flatnonzero(model.can_hold(player)[model.luck[nodes]])
    return _Infosets(
        player=player,
        names=[named[each] for each in possible.tolist()],
        nodes=nodes[possible // len(hands)],
        hands=possible % len(hands),
        likelihood=(by_others * row_at(model, judged.plan, nodes, player)).ravel()[possible],
        weights=weights.reshape(-1, weights.shape[2])[possible],
        sunk=sunk(model, judged.trembling_plan, nodes, player, weights).ravel()[possible],
    )


def _listed(judged: _Judged, part: _Infosets, actions: pa.DictionaryArray) -> Listed:
    model = judged.model
    nodes = model.tree.nodes[part.nodes]
    counts = nodes["actions"].astype(np.int64)
    infoset, action = np.repeat(np.arange(len(nodes), dtype=np.int32), counts), ranks(counts)
    cells = (nodes["first"] + part.hands)[infoset] + action * nodes["hands"][infoset]
    first_hand = len(model.positions.names) + int(model.tree.hands[: part.player].sum())
    first_name = np.where(nodes["first_move"] == NONE, first_hand, nodes["first_move"])

    reach = part.weights.sum(axis=1)
    probability = judged.policy[cells]
    worth = judged.trembling_values[cells] / reach[infoset]
    utility = np.bincount(infoset, probability * worth)
    return Listed(
        player=part.player,
        names=part.names,
        likelihood=part.likelihood,
        utility=utility + part.sunk / reach,
        beliefs=part.weights / reach[:, None],
        infoset=infoset,
        action=actions.take(first_name[infoset] + action),
        probability=probability,
        gain=worth - utility[infoset],
    )
