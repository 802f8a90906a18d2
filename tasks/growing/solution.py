"""A growing solve written out as the tables that the warehouse stores."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from parlour.games.contract import PolicyTree
from parlour.tasks.cfr import NONE, Check, Floats, Listed, solution_of
from parlour.tasks.growing.bets import Board
from parlour.tasks.growing.defence import Proved
from parlour.tasks.growing.edges import ENDS, stack_for
from parlour.tasks.growing.policy_trees import trees_as_table
from parlour.tasks.growing.rounding import WHOLE
from parlour.tasks.growing.self_play import PLACE, Pair, Turn, edge_after, value_moves

_LISTED_FROM = 1e-4
"""The least likelihood of an infoset that gets rows, unless it is an opening one."""
_ROWS_AT_ONCE = 4096


class _Likely(NamedTuple):
    """A turn, with a column for each of the mover's hands and a row for each legal move."""

    player: int
    history: str
    actions: list[str]
    likelihood: Floats
    beliefs: Floats
    chances: Floats
    worth: Floats


def grown_tables(
    board: Board, config_id: str, proved: Sequence[Proved], trail: Sequence[Check]
) -> dict[str, pa.Table]:
    turns = list(_likely_turns(board, proved))
    opening = turns[0]
    value = float((opening.chances * opening.worth * opening.likelihood).sum())
    listed = [_listed(board, player, turns) for player in (0, 1)]
    trees = [_tree_of(board, player, each) for player, each in enumerate(proved)]
    covered = (
        len(np.unique(tree.parents[np.diff(tree.entries_from) > 0])) * len(hands)
        for tree, hands in zip(trees, board.layout.hands, strict=True)
    )
    summary = {
        "infosets": sum(covered),
        "player_values": (value, -value) if opening.player == 0 else (-value, value),
        "value_low": -proved[0].concedes,
        "value_high": proved[1].concedes,
        "listed_from": _LISTED_FROM,
    }
    total_gain = sum(float(each.likelihood[each.infoset] @ each.gain) for each in listed)
    trail = [*trail[:-1], trail[-1]._replace(total_gain=total_gain)]
    return solution_of(config_id, summary, trail, listed) | {"policy_tree": trees_as_table(trees)}


def _likely_turns(board: Board, proved: Sequence[Proved]) -> Iterator[_Likely]:
    bets, hands, (first, second) = board.bets, [len(each) for each in board.layout.hands], proved
    pair = Pair((first.edges, second.edges), (first.policy, second.policy))
    stack, places = stack_for(bets), np.zeros(len(bets.positions) + 2, PLACE)
    dealt = [bets.chances[n * bets.widest :][: hands[n]] for n in (0, 1)]
    waiting = [(0, (0, 0), "", dealt)]
    while waiting:
        position, arrivals, history, reaches = waiting.pop()
        mover, moves = int(bets.positions[position]["mover"]), board.moves[position]
        mass, values = reaches[1 - mover].sum(), np.zeros((len(moves), bets.widest))
        turn = Turn(position, arrivals, mover, reaches[1 - mover])
        value_moves(bets, pair, stack, places, turn, np.array(list(moves)), values.ravel())
        chances = _chances(proved[mover], arrivals[mover], position, list(moves), hands[mover])
        likelihood, beliefs = reaches[mover] * mass, reaches[1 - mover] / mass
        worth = values[:, : hands[mover]] / mass
        yield _Likely(mover, history, list(moves.values()), likelihood, beliefs, chances, worth)
        for (then, name), taken in zip(moves.items(), chances * reaches[mover], strict=True):
            if then != position and taken.sum() * reaches[1 - mover].max() >= _LISTED_FROM:
                one, other = (edge_after(pair.edges[n], arrivals[n], then) for n in (0, 1))
                after = [taken if n == mover else reaches[n] for n in (0, 1)]
                longer = f"{history}{board.layout.separator}{name}" if history else name
                waiting.append((then, (one, other), longer, after))


def _chances(proved: Proved, arrival: int, position: int, to: list[int], hands: int) -> Floats:
    """[move, hand], for the moves that lead to these positions."""
    chances = np.zeros((len(to), hands))
    first, count = (0, 0) if arrival == NONE else proved.edges[["first", "count"]][arrival].item()
    for then, row in proved.edges[["position", "row"]][first : first + count].tolist():
        chances[to.index(then)] = proved.policy.parts[row : row + hands] / WHOLE
    if not count:
        chances[to.index(position)] = 1
    return chances


def _listed(board: Board, player: int, turns: Sequence[_Likely]) -> Listed:
    """The player's likely infosets. Each player's likeliest is among them, however unlikely."""
    own = [turn for turn in turns if turn.player == player]
    least = min([_LISTED_FROM, max(turn.likelihood.max() for turn in own)])
    shown = [(t, np.flatnonzero(t.likelihood >= (least if t.history else 0))) for t in own]
    actions = sorted({name for names in board.moves for name in names.values()})
    numbers, hands = {name: n for n, name in enumerate(actions)}, board.layout.hands[player]
    utilities = [(t.chances * t.worth).sum(axis=0) for t in own]
    counts = np.concatenate([np.full(len(held), len(t.actions)) for t, held in shown])
    gains = (
        (t.worth - u)[:, held].T.ravel() for (t, held), u in zip(shown, utilities, strict=True)
    )
    named = np.concatenate([np.tile([numbers[a] for a in t.actions], len(h)) for t, h in shown])
    return Listed(
        player=player,
        names=[f"{hands[hand]}|{t.history}" for t, held in shown for hand in held.tolist()],
        likelihood=np.concatenate([t.likelihood[held] for t, held in shown]),
        utility=np.concatenate([u[held] for (_, held), u in zip(shown, utilities, strict=True)]),
        beliefs=np.concatenate([np.tile(t.beliefs, (len(held), 1)) for t, held in shown]),
        infoset=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        action=pa.DictionaryArray.from_arrays(named.astype(np.int32), actions),
        probability=np.concatenate([t.chances[:, held].T.ravel() for t, held in shown]),
        gain=np.maximum(np.concatenate(list(gains)), 0),
    )


def _tree_of(board: Board, player: int, proved: Proved) -> PolicyTree:
    """The moves that the player makes, and those that lead to them."""
    edges, parents = proved.edges, proved.edges["parent"]
    before = edges["position"][parents]
    is_made = proved.policy.is_played & (edges["count"] != ENDS)
    is_made &= board.bets.positions["mover"][before] == player
    is_kept = is_made.copy()
    is_kept[parents[is_made]] = True  # The player's own move before that is made as well.
    is_kept[0] = False
    kept, hands = np.flatnonzero(is_kept), np.arange(len(board.layout.hands[player]))
    counts, held, parts = [], [], []
    for some in np.array_split(kept, len(kept) // _ROWS_AT_ONCE + 1):
        rows = np.zeros((len(some), len(hands)), np.uint16)
        rows[is_made[some]] = proved.policy.parts[edges["row"][some[is_made[some]], None] + hands]
        counts.append(np.count_nonzero(rows, axis=1))
        held.append(np.nonzero(rows)[1])
        parts.append(rows[rows > 0])
    steps = zip(before[kept].tolist(), edges["position"][kept].tolist(), strict=True)
    return PolicyTree(
        parents=np.cumsum(is_kept)[parents[kept]] - 1,
        actions=[board.moves[here][then] for here, then in steps],
        entries_from=np.append(0, np.cumsum(np.concatenate(counts))),
        hands=np.concatenate(held),
        chances=np.concatenate(parts) / WHOLE,
    )
