"""What the player to move can tell of the hidden hands, at many nodes at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from parlour.games.trees import NONE, Floats, Model

Nodes = NDArray[Any]


def row_at(model: Model, plan: Floats, nodes: Nodes, player: int) -> Floats:
    """[node, hand]: the chance that a player holds the hand and makes their moves to the node."""
    cells: Nodes = model.tree.rows[nodes, player][:, None] + np.arange(model.tree.hands[player])
    return plan[cells]


def evidence(model: Model, plan: Floats, nodes: Nodes, player: int) -> Floats:
    """[node, hand, belief]: the chance that the belief is true and the others play to the node."""
    hands = int(model.tree.hands[player])
    if not model.layout.by_total:
        others = _combinations(model, plan, nodes, player)
        weights = model.deal_weights[model.luck[nodes], player, : others.shape[1], :hands]
        weighed = others[:, None, :] * weights.transpose(0, 2, 1)
        next_hands = model.tree.hands[(player + 1) % model.players]
        summed: Floats = weighed.reshape(len(nodes), hands, next_hands, -1).sum(axis=3)
        return summed
    totals = np.ones((len(nodes), 1))
    for seat in _others(model, player):
        shifted = _shifted(totals, int(model.tree.hands[seat]))
        totals = (shifted * row_at(model, plan, nodes, seat)[:, :, None]).sum(axis=1)
    return _shifted(totals, hands)


def sunk(model: Model, plan: Floats, nodes: Nodes, player: int, weights: Floats) -> Floats:
    """[node, hand]: what the stakes on earlier moves pay, weighed like the `evidence` given."""
    tree = model.tree
    paid: Floats = np.zeros(weights.shape[:2])
    places, above = np.arange(len(nodes)), nodes
    while (below_root := model.parent[above] != NONE).any():
        places, above = places[below_root], above[below_root]
        stakes = tree.stakes[model.arrival[above]]
        staked, stakes = places[stakes != NONE], stakes[stakes != NONE]
        if model.layout.by_total:
            paid[staked] += (
                tree.amounts[stakes, player, None] * weights[staked, :, tree.totals[stakes]]
            )
        elif len(staked):
            others = _combinations(model, plan, nodes[staked], player)
            own = player, slice(others.shape[1]), slice(paid.shape[1])
            luck = model.luck[nodes[staked]]
            tables = model.payoffs[stakes, *own] * model.deal_weights[luck, *own]
            paid[staked] += (others[:, :, None] * tables).sum(axis=1)
        above = model.parent[above]
    return paid


def _others(model: Model, player: int) -> list[int]:
    return [(player + distance) % model.players for distance in range(1, model.players)]


def _shifted(totals: Floats, hands: int) -> Floats:
    """[node, hand, total]: the chances of the totals once that hand is added."""
    shifted = np.zeros((len(totals), hands, totals.shape[1] + hands - 1))
    for hand in range(hands):
        shifted[:, hand, hand : hand + totals.shape[1]] = totals
    return shifted


def _combinations(model: Model, plan: Floats, nodes: Nodes, player: int) -> Floats:
    """[node, others' hands], in the order of the tabulated stakes."""
    chances = np.ones((len(nodes), 1))
    for seat in _others(model, player):
        row = row_at(model, plan, nodes, seat)
        chances = (chances[:, :, None] * row[:, None, :]).reshape(len(nodes), -1)
    return chances
