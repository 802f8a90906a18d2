"""Plays a position out after each of some moves, on deals that fit what its player knows."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from parlour.games import streams
from parlour.games.compiler import forget, kernel
from parlour.games.contract import Ints
from parlour.games.the_game.cards import DECK_SIZE
from parlour.games.the_game.engine import LOG_SHAPE, Setup, Team, Turn, cards_of, play_on
from parlour.games.the_game.moves import PILES, unseen
from parlour.games.the_game.stack_lists import card_slots, int_slots
from parlour.games.the_game.table import TheGameTable
from parlour.games.the_game.view import View

_DEALS_AT_ONCE = 16


def play_out(table: TheGameTable, view: View, moves: Sequence[int], deals: int) -> Ints:
    """The cards left, by deal and move. The player whose view it is takes seat 0."""
    cards_left, hidden = (
        np.zeros((deals, len(moves)), np.int64),
        np.array(list(unseen(view)), np.int64),
    )

    def play_some(first: int) -> None:
        deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
        own = cards_left[first : first + _DEALS_AT_ONCE]
        _play_out(
            table.setup, table.team, view, hidden, np.array(moves), table.key, first, own, deck, log
        )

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
    hidden: Ints,
    moves: Ints,
    key: int,
    first: int,
    cards_left: Ints,
    deck: Ints,
    log: Ints,
) -> None:
    hands, tops, start = card_slots(), int_slots(), DECK_SIZE - len(hidden)
    for deal in range(len(cards_left)):
        stream = streams.deal_stream(key, first + deal)
        for place in range(len(hidden)):
            other = start + streams.below(stream, place, place + 1)
            deck[start + place] = deck[other]
            deck[other] = hidden[place]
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
            cards_left[deal, number] = play_on(setup, team, turn, hands, tops, deck, log)
