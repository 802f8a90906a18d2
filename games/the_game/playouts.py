"""Plays a position out after each of some moves, on deals that fit what its player knows."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from parlour.games.compiler import borrowing, forget, kernel
from parlour.games.contract import Ints
from parlour.games.the_game.cards import DECK_SIZE, Cards
from parlour.games.the_game.engine import LOG_SHAPE, Setup, Team, Turn, cards_of, deal, play_on
from parlour.games.the_game.moves import PILES, unseen
from parlour.games.the_game.stack_lists import card_slots, int_slots
from parlour.games.the_game.table import TheGameTable
from parlour.games.the_game.view import View

_DEALS_AT_ONCE = 16


def play_out(table: TheGameTable, view: View, moves: Sequence[int], deals: int) -> Ints:
    """The cards left, by deal and move. The player whose view it is takes seat 0."""
    cards_left, tried = np.zeros((deals, len(moves)), np.int64), np.array(moves)
    setup, key = table.setup, table.key

    def play_some(first: int) -> None:
        deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
        own = cards_left[first : first + _DEALS_AT_ONCE]
        _play_out(setup, table.team, view, tried, key, first, own, deck, log)

    threads = ThreadPoolExecutor(os.cpu_count())
    try:
        list(threads.map(play_some, range(0, deals, _DEALS_AT_ONCE)))
    finally:
        threads.shutdown(cancel_futures=True)
    return cards_left


@kernel
def _play_out(
    setup: Setup,
    team: Team,
    view: View,
    moves: Ints,
    key: int,
    first: int,
    cards_left: Ints,
    deck: Ints,
    log: Ints,
) -> None:
    hands, tops = card_slots(), int_slots()
    for game in range(len(cards_left)):
        deal(key, first + game, deck)
        start = _move_to_the_end(unseen(view), deck)
        for number in range(len(moves)):
            hands[0], dealt = view.hand, start
            for seat in range(1, setup.players):
                hands[seat] = cards_of(deck, dealt, view.hand_sizes[seat])
                dealt += view.hand_sizes[seat]
            for pile in PILES:
                tops[pile] = view.tops[pile]
            forget(team.memory)
            turn = Turn(
                0, view.played_this_turn, view.played, view.deck_size, view.due, moves[number]
            )
            cards_left[game, number] = play_on(setup, team, turn, hands, tops, deck, log)


@borrowing
def _move_to_the_end(cards: Cards, deck: Ints) -> int:
    """Writes these cards over the deck's end, in their order, and gives where they start."""
    start = DECK_SIZE
    for place in range(DECK_SIZE - 1, -1, -1):
        if deck[place] in cards:
            start -= 1
            deck[start] = deck[place]
    return start
