"""The moves that are worth playing out, and how a card counter rates each."""

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import PASS, kernel
from parlour.games.contract import Ints
from parlour.games.the_game.card_counter import Prices, counted_line
from parlour.games.the_game.cards import Cards
from parlour.games.the_game.moves import END_TURN, PILES, play, playable
from parlour.games.the_game.view import View

Floats = NDArray[np.float64]


@kernel
def candidates(view: View, prices: Prices) -> tuple[Ints, Floats]:
    """The counter's move and then the others, with how much dearer each one's cheapest line is.

    Of moves whose lines end in the same position, all but the first are infinitely dear.
    """
    moves = [PASS]
    for pile in PILES:
        for card in playable(view, pile):
            moves.append(play(card, pile))
    if view.played_this_turn >= view.minimum:
        moves.append(END_TURN)
    lines: list[tuple[Cards, int, int, int, int]] = []
    costs, kept = np.zeros(len(moves)), np.zeros(len(moves), np.int64)
    for move in moves:
        line, cost = counted_line(view, prices, move)
        if move != PASS and move == kept[0]:
            continue
        a, b, c, d = line.tops
        end = line.hand, min(a, b), max(a, b), min(c, d), max(c, d)
        for earlier in lines:
            cost = np.inf if earlier == end else cost
        kept[len(lines)], costs[len(lines)] = line.first_move, cost
        lines.append(end)
    return kept[: len(lines)], costs[: len(lines)] - costs[0]
