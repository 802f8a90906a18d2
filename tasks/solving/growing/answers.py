"""What a pair of `PolicyTree`s plays at any infoset."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from parlour.games.contract import SLIP, BetOnCount, PolicyTree, Round
from parlour.games.trees import Floats, hand_chances


def chances_at(trees: Sequence[PolicyTree], round_: Round) -> dict[str, float]:
    """The chance of each move that the mover's hand may make.

    Where the player's own moves never lead with that hand, nothing is stored and any move leaves
    the proof as it is. There it makes the one that looks best for its beliefs.
    """
    layout, player, history = round_.layout, round_.player, [m.name for m in round_.history]
    hand, counts = round_.deal[player], [len(hands) for hands in layout.hands]
    own = (
        trees[player].moves_after(history[:n], counts[player]).get(history[n])
        for n in _turns_of(player, round_)
    )
    if not all(taken is not None and taken[hand] for taken in own):
        return {_best_looking(trees[1 - player], round_): 1.0}
    moves = trees[player].moves_after(history, counts[player])
    chances = {action: float(taken[hand]) for action, taken in moves.items()}
    if history and (default := layout.default_move(round_.history[-1].then)):
        chances[default.name] = round(1.0 - sum(chances.values()), 12) + 0.0
    return chances


def _turns_of(player: int, round_: Round) -> list[int]:
    positions = [round_.layout.start, *(move.then for move in round_.history)]
    return [
        n for n, position in enumerate(positions[:-1]) if round_.layout.mover(position) == player
    ]


def _best_looking(theirs: PolicyTree, round_: Round) -> str:
    """The best move, if the game is taken to be even wherever the other player would play on."""
    layout, player, history = round_.layout, round_.player, [m.name for m in round_.history]
    beliefs = hand_chances(layout, 1 - player)
    for turn in _turns_of(1 - player, round_):
        taken = theirs.moves_after(history[:turn], len(beliefs)).get(history[turn], 0.0)
        beliefs = beliefs * np.maximum(taken, SLIP)
        beliefs /= beliefs.sum()

    def payoffs(bet: BetOnCount) -> Floats:
        counts = bet.counts[player][round_.deal[player]] + np.array(bet.counts[1 - player])
        return np.where((counts >= bet.least) == (bet.backer == player), 1.0, -1.0)

    worth = {}
    for move in layout.moves(round_.history[-1].then):
        ending = move if move.then is None else layout.default_move(move.then)
        assert ending
        raises = {} if move is ending else theirs.moves_after([*history, move.name], len(beliefs))
        ends = beliefs * (1 - sum(raises.values()))
        worth[move.name] = float(ends @ payoffs(cast(BetOnCount, ending.stake)))
    return max(worth, key=worth.__getitem__)
