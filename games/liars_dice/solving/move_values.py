"""What each move is worth to one hand against the other player's `PolicyTree`, with best play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.contract import SLIP, Ints, PolicyTree
from parlour.games.liars_dice.solving.layout import DuelLayout, DuelRules

Floats = NDArray[np.float64]
_OPENING, _OFF_TREE = -1, -2


class MoveValues(NamedTuple):
    """Both are by bid, in rising order. The last bid's value is that of calling it."""

    values: Floats
    true: Floats
    """The chance that the bid is true, given the other player's bids."""
    is_expected: bool
    """Whether their policy ever bids as they have."""


def values_of_moves(
    rules: DuelRules, theirs: PolicyTree, hand: int, history: Sequence[str]
) -> MoveValues:
    layout, player = DuelLayout(rules), len(history) % 2
    places = {f"{quantity}x{face}": place for place, (quantity, face) in enumerate(rules.bids)}
    bids = np.array([places[action] for action in theirs.actions], np.int64)
    matches = {
        face: np.array(both[1 - player]) + both[player][hand]
        for face, both in layout.matches.items()
    }
    is_true = np.array([matches[face] >= quantity for quantity, face in rules.bids], float).T

    beliefs, move, is_expected = np.array(layout.weights(1 - player), float), _OPENING, True
    for turn, action in enumerate(history):
        made = np.flatnonzero((theirs.parents == move) & (bids == places[action]))
        move = int(made[0]) if len(made) else _OFF_TREE
        if turn % 2 != player:
            taken = (
                _chances(theirs, np.array([move]), len(beliefs))[0] if move >= 0 else 0 * beliefs
            )
            is_expected &= bool(beliefs @ taken > SLIP**0.5 * beliefs.sum())
            beliefs = beliefs * np.maximum(taken, SLIP)
    beliefs /= beliefs.sum()

    def worth(turns: Ints, reach: Floats, last: Ints) -> Floats:
        """By turn and bid, weighed by `reach`. It takes a whole level of the tree at a time."""
        options: Floats = 2 * reach @ is_true - reach.sum(axis=1, keepdims=True)
        raises = np.flatnonzero(np.isin(theirs.parents, turns))
        replies = np.flatnonzero(np.isin(theirs.parents, raises))
        if len(replies):  # Each is taken out of the hands that would have called the raise.
            raised = theirs.parents[replies]
            rows = np.searchsorted(turns, theirs.parents[raised])
            replying = reach[rows] * _chances(theirs, replies, len(beliefs))
            called = (replying * (2 * is_true.T[bids[raised]] - 1)).sum(axis=1)
            played_on = worth(replies, replying, bids[replies]).max(axis=1)
            np.add.at(options, (rows, bids[raised]), played_on - called)
        steps = np.arange(len(places)) - last[:, None]
        return np.where(steps > 0, options, np.where(steps == 0, -options, -np.inf))

    last = np.array([places[history[-1]] if history else -1])
    return MoveValues(
        worth(np.array([move]), beliefs[None], last)[0], beliefs @ is_true, is_expected
    )


def _chances(tree: PolicyTree, moves: Ints, hands: int) -> Floats:
    """By move and hand."""
    starts, counts = tree.entries_from[moves], np.diff(tree.entries_from)[moves]
    entries = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    chances = np.zeros((len(moves), hands))
    chances[np.repeat(np.arange(len(moves)), counts), tree.hands[entries]] = tree.chances[entries]
    return chances
