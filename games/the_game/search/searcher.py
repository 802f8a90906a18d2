"""The move rules of the searchers, which play as a counter does unless play-outs show better."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Interval

from parlour.games.compiler import compiled, rule, separate_kernel
from parlour.games.contract import Ints
from parlour.games.the_game.bots import signal_by_counting
from parlour.games.the_game.rules import DECK_SIZE, View
from parlour.games.the_game.search.guessed_deals import is_deal_known
from parlour.games.the_game.search.move_choice import Floats, add_to, best_of, empty_tally
from parlour.games.the_game.search.move_choice import likely_gains
from parlour.games.the_game.search.playouts import candidates, hasty_counters, is_lost, play_out
from parlour.games.the_game.search.playouts import prices_for

_FIRST_DEALS = 16
_ERRORS_TO_CATCH_UP = 1.5
_WORTH_A_CARD = 0.0002
"""The gain that a move must still hold out, for each card that a play-out of it takes."""

Deals = Annotated[int, Interval(ge=1, le=10_000)]
LastCards = Annotated[int, Interval(ge=0, le=DECK_SIZE)]


@rule
def play_by_searching(view: View, deals: Deals = 256, last_cards: LastCards = 56) -> int:
    """Plays the promising moves out, on up to `deals` guesses at the unseen cards.

    It plays as `counter` while more than `last_cards` are unplayed, and once the game is lost.
    """
    return searched_move(view, False, False, deals, last_cards)


@rule
def play_by_searching_with_signals(
    view: View, deals: Deals = 96, last_cards: LastCards = 56
) -> int:
    """The same for a team that signals as `counter_signals` does, whose play-outs cost more."""
    return searched_move(view, True, False, deals, last_cards)


@rule
def play_by_searching_deeply(view: View, deals: Deals = 512, last_cards: LastCards = 72) -> int:
    """Searches as `play_by_searching` does, with play-outs that take little over half the time.

    In them a counter plays all of the line that it has found, and does not think after each card.
    """
    return searched_move(view, False, True, deals, last_cards)


@rule
def signal_as_a_counter(view: View) -> int:
    """Has no parameters, since a searcher's guesses rely on what the signals mean."""
    return signal_by_counting(view)


@separate_kernel
def searched_move(view: View, signals: bool, by_lines: bool, deals: int, last_cards: int) -> int:
    """Races the moves over more and more deals. It is compiled even where a game is interpreted."""
    team, cards = hasty_counters(view, signals, by_lines), DECK_SIZE - len(view.played)
    moves, lines, costs = candidates(view, prices_for(view, signals))
    if cards > last_cards or is_lost(view.played, view.tops):
        return int(moves[0])
    is_exact, tally = is_deal_known(view), empty_tally(len(moves))
    openings, done, most = lines if by_lines else moves, 0, 1 if is_exact else deals
    while True:
        gains, errors = likely_gains(tally, costs, cards, is_exact)
        racing = _still_racing(gains, errors, costs, _WORTH_A_CARD * cards, is_exact)
        if done == most or len(racing) == 1:
            return int(moves[best_of(gains)])
        more = min(max(_FIRST_DEALS, done // 2), most - done)
        add_to(tally, racing, play_out(view, team, openings[racing], done, more))
        done += more


@compiled
def _still_racing(gains: Floats, errors: Floats, costs: Floats, worth: float, is_all: bool) -> Ints:
    """The numbers of the moves to play out: the counter's, and any that may yet prove the best."""
    best, racing, count = best_of(gains), np.zeros(len(gains) + 1, np.int64), 1
    is_open = False
    for move in range(len(gains)):
        doubt = _ERRORS_TO_CATCH_UP * math.hypot(errors[move], errors[best])
        may_win = is_all or gains[move] + doubt > gains[best] + worth
        if costs[move] < np.inf and (may_win or move == best):
            is_open |= move != best
            racing[count], count = move, count + (move > 0)
    return racing[: count if is_open else 1]
