"""Plays a position out after each of some moves, on guessed deals, with a counter in every seat."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import PASS, borrowing, compiled, kernel
from parlour.games.contract import Ints
from parlour.games.streams import draw
from parlour.games.the_game.card_counter import Prices, counted_line, signal_by_counting
from parlour.games.the_game.cards import (
    ALL_CARDS,
    DECK_SIZE,
    Cards,
    above,
    below,
    highest,
    lowest,
    only,
    ten_higher,
    ten_lower,
)
from parlour.games.the_game.counter_weights import HASTY_PRICES, PRICES
from parlour.games.the_game.engine import LOG_SHAPE, Setup, Turn, game_loop
from parlour.games.the_game.guessed_deals import guess_deal, key_of
from parlour.games.the_game.moves import PILES
from parlour.games.the_game.stack_lists import card_slots, int_slots
from parlour.games.the_game.view import View


class Counters(NamedTuple):
    """A team of card counters."""

    moves: Prices
    signals: bool
    """Whether they signal."""
    stop_when_lost: bool
    """Whether a play-out ends once it cannot be won. Its cards left then say no more than that."""


@compiled
def prices_for(view: View, signals: bool) -> Prices:
    return PRICES[int(signals)][view.players - 1]


@compiled
def hasty_counters(view: View, signals: bool) -> Counters:
    """Those that tell soonest whether a deal is won. Near the end, haste would save little."""
    prices = HASTY_PRICES[int(signals)][view.players - 1]
    is_enough = view.deck_size > 0 and prices.depth >= view.minimum
    return Counters(prices if is_enough else prices_for(view, signals), signals, True)


@compiled
def is_lost(played: Cards, tops: tuple[int, int, int, int]) -> bool:
    """Whether some card can reach no pile, whatever tricks are played and whoever holds them."""
    live = ALL_CARDS - played
    low, high = min(tops[0], tops[1]), max(tops[2], tops[3])
    rising, falling = only(tops[0]) | only(tops[1]), only(tops[2]) | only(tops[3])
    while live - above(low) - below(high) - rising - falling:
        backs = live & ten_lower(rising | live & above(low)) - above(low) - rising
        forths = live & ten_higher(falling | live & below(high)) - below(high) - falling
        if not backs | forths:
            return True
        low, high = min(low, lowest(backs)), max(high, highest(forths))
        rising, falling = rising | backs, falling | forths
    return False


@compiled
def _counters_move(prices: Prices, _seat: int, view: View) -> int:
    return counted_line(view, prices, PASS)[0].first_move


@compiled
def _counters_signal(_signals: bool, _seat: int, view: View) -> int:
    return signal_by_counting(view)


@borrowing
def _gives_up(team: Counters, played: Cards, tops: list[int]) -> bool:
    return team.stop_when_lost and is_lost(played, (tops[0], tops[1], tops[2], tops[3]))


_play_on = game_loop(_counters_move, _counters_signal, _gives_up)


@kernel
def play_out(view: View, team: Counters, moves: Ints, first: int, deals: int) -> Ints:
    """The cards left, by deal and move, on the deals from number `first`."""
    cards_left, key = np.zeros((deals, len(moves)), np.int64), key_of(view)
    deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
    # The engine looks at the size of a hand only to deal, and at `min_play` while the deck lasts.
    signalling = team.signals and view.players > 1
    setup = Setup(
        view.players, 0, view.minimum, view.empty_hand_ends_game, signalling, view.on_fire
    )
    guessed, hands, tops = card_slots(), card_slots(), int_slots()
    for deal in range(deals):
        guess_deal(view, draw(key, first + deal), signalling, guessed, deck)
        for number in range(len(moves)):
            for seat in range(view.players):
                hands[seat] = guessed[seat]
            for pile in PILES:
                tops[pile] = view.tops[pile]
            count, move = view.played_this_turn, moves[number]
            turn = Turn(0, count, view.played, view.deck_size, view.due, move)
            cards_left[deal, number] = _play_on(setup, team, turn, hands, tops, deck, log)
    return cards_left
