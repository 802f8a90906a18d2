"""Lists a position's moves, and plays each out on guessed deals with a counter in every seat."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import PASS, compiled, separate_kernel
from parlour.games.contract import Ints
from parlour.games.streams import draw
from parlour.games.the_game.bots import HASTY_PRICES, KEPT_MOVES, PRICES, Prices, counted_line
from parlour.games.the_game.bots import first_move, in_order, signal_by_counting
from parlour.games.the_game.rules import ALL_CARDS, DECK_SIZE, END_TURN, LOG_SHAPE, PILES, Cards
from parlour.games.the_game.rules import Tops, View, above, below, card_slots, game_loop, highest
from parlour.games.the_game.rules import int_slots, lowest, only, play, playable, ten_higher
from parlour.games.the_game.rules import ten_lower
from parlour.games.the_game.search.guessed_deals import guess_deal, key_of
from parlour.games.the_game.search.move_choice import Floats

_STOP = 1
"""Follows the moves of a line after which the turn ends. No card has such a move."""


class Counters(NamedTuple):
    """A team of card counters."""

    moves: Prices
    signals: bool
    """Whether they signal."""
    stop_when_lost: bool
    """Whether a play-out ends once it cannot be won. Its cards left then say no more than that."""
    keeps_to_line: bool
    """Whether each plays all of the line that it has found. Else it thinks after every card."""


class _Thinking(NamedTuple):
    """What a counter's move follows from, in a play-out."""

    prices: Prices
    keeps_to_line: bool
    to_come: list[int]
    """Its first number holds the moves that the mover has settled on, as a line does."""


class _Playing(NamedTuple):
    """Counters in a play-out, as the game's loop takes them."""

    moves: _Thinking
    signals: bool
    stop_when_lost: bool


@separate_kernel
def candidates(view: View, prices: Prices) -> tuple[Ints, Ints, Floats]:
    """The counter's move and then the others, each one's cheapest line, and how much dearer it is.

    Of moves whose lines end in the same position, all but the first are infinitely dear.
    """
    moves = [PASS]
    for pile in PILES:
        for card in playable(view, pile):
            moves.append(play(card, pile))
    if view.played_this_turn >= view.minimum:
        moves.append(END_TURN)
    ends: list[tuple[Cards, Tops]] = []
    kept, lines = np.zeros(len(moves), np.int64), np.zeros(len(moves), np.int64)
    costs = np.zeros(len(moves))
    for move in moves:
        line, cost = counted_line(view, prices, move)
        if move != PASS and move == kept[0]:
            continue
        end, count = (line.hand, in_order(line.spots)), len(ends)
        for earlier in ends:
            cost = np.inf if earlier == end else cost
        kept[count], lines[count], costs[count] = first_move(line.moves), line.moves, cost
        ends.append(end)
    return kept[: len(ends)], lines[: len(ends)], costs[: len(ends)] - costs[0]


@compiled
def prices_for(view: View, signals: bool) -> Prices:
    return PRICES[int(signals)][view.players - 1]


@compiled
def hasty_counters(view: View, signals: bool, keeps_to_line: bool) -> Counters:
    """Those that tell soonest whether a deal is won. Near the end, haste would save little."""
    prices = HASTY_PRICES[int(signals)][view.players - 1]
    is_enough = view.deck_size > 0 and prices.depth >= view.minimum
    return Counters(
        prices if is_enough else prices_for(view, signals), signals, True, keeps_to_line
    )


@compiled
def is_lost(played: Cards, tops: Tops) -> bool:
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
def _counters_move(counter: _Thinking, _seat: int, view: View) -> int:
    moves = counter.to_come[0] if view.played_this_turn else 0
    if not moves:
        line, _ = counted_line(view, counter.prices, PASS)
        moves, may_stop = line.moves, view.played_this_turn + line.length >= view.minimum
        if may_stop and line.length < min(counter.prices.depth, KEPT_MOVES):
            moves |= _STOP << 16 * line.length  # It could have gone on, and saw no gain in that.
    counter.to_come[0] = moves >> 16 if counter.keeps_to_line else 0
    return END_TURN if moves == _STOP else first_move(moves)


@compiled
def _counters_signal(_signals: bool, _seat: int, view: View) -> int:
    return signal_by_counting(view)


@compiled
def _gives_up(team: _Playing, view: View) -> bool:
    return team.stop_when_lost and is_lost(view.played, view.tops)


_play_on = game_loop(_counters_move, _counters_signal, _gives_up)


@separate_kernel
def play_out(view: View, team: Counters, moves: Ints, first: int, deals: int) -> Ints:
    """The cards left, by deal and move, on the deals from number `first`.

    For a team that keeps to its lines, each of the `moves` may be a whole line's.
    """
    cards_left, key = np.zeros((deals, len(moves)), np.int64), key_of(view)
    deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
    guessed, hands = card_slots(), card_slots()
    counter = _Thinking(team.moves, team.keeps_to_line, int_slots())
    playing = _Playing(counter, team.signals, team.stop_when_lost)
    for deal in range(deals):
        guess_deal(view, draw(key, first + deal), team.signals, guessed, deck)
        for number in range(len(moves)):
            for seat in range(view.players):
                hands[seat] = guessed[seat]
            move, counter.to_come[0] = first_move(moves[number]), max(moves[number], 0) >> 16
            left = _play_on(playing, team.signals, view, 0, move, hands, deck, log)
            cards_left[deal, number] = left
    return cards_left
