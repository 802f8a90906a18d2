"""Plays games and describes each card that is played, in compiled code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Seats, compiled, kernel
from parlour.games.contract import Ints, Moves
from parlour.games.the_game.cards import ALL_CARDS, DECK_SIZE, only
from parlour.games.the_game.engine import LOG_SHAPE, Setup, Team, cards_of, deal, lay_out, play_game
from parlour.games.the_game.moves import END_TURN, PILES, between, card_of, direction, pile_of
from parlour.games.the_game.stack_lists import card_slots, int_slots

_COLUMNS = (
    "turn", "seat", "card", "pile", "gap", "skipped", "is_forced", "unplayed", "deck_size", "top_0",
    "top_1", "top_2", "top_3",
)  # fmt: skip
_TOPS, _HAND = _COLUMNS.index("top_0"), len(_COLUMNS)
Rows = NDArray[np.int8]


def moves_of(setup: Setup, team: Team, seats: Seats, key: int, games: Ints, cursor: Ints) -> Moves:
    rows = np.zeros((len(games), DECK_SIZE, _HAND + setup.hand_size), np.int8)
    cards_left = np.zeros(len(games), np.int64)
    deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
    seats.engine(_play_games)(setup, team, key, games, cards_left, rows, cursor, deck, log)
    played = rows[np.arange(DECK_SIZE) < DECK_SIZE - cards_left[:, None]]
    columns: dict[str, NDArray[Any]] = {"game_index": np.repeat(games, DECK_SIZE - cards_left)}
    columns |= {name: played[:, n].astype(np.int64) for n, name in enumerate(_COLUMNS)}
    columns |= {"is_forced": columns["is_forced"] > 0, "hand": played[:, _HAND:].astype(np.int64)}
    return Moves({"cards_left": cards_left}, columns)


@kernel
def _play_games(
    setup: Setup,
    team: Team,
    key: int,
    games: Ints,
    cards_left: Ints,
    rows: Rows,
    cursor: Ints,
    deck: Ints,
    log: Ints,
) -> None:
    for number in range(len(games)):
        cursor[0] = games[number]
        deal(key, games[number], deck)
        cards_left[number] = play_game(setup, team, deck, log)
        _describe(setup, deck, log, rows[number, : DECK_SIZE - cards_left[number]])


@compiled
def _describe(setup: Setup, deck: Ints, log: Ints, rows: Rows) -> None:
    """Follows the cards through a game's log, and fills a row for each."""
    hands, tops, unplayed = card_slots(), int_slots(), ALL_CARDS
    deck_size, turn, count, logged = lay_out(setup, deck, hands, tops), 0, 0, 0
    for row in rows:
        if log[logged, 1] == END_TURN:
            drawn = min(count, deck_size)
            hands[log[logged, 0]] |= cards_of(deck, DECK_SIZE - deck_size, drawn)
            deck_size, turn, count, logged = deck_size - drawn, turn + 1, 0, logged + 1
        seat, move = int(log[logged, 0]), int(log[logged, 1])
        card, pile = card_of(move), pile_of(move)
        gap = (card - tops[pile]) * direction(pile)
        skipped = len(unplayed & between(tops[pile], card)) if gap > 0 else 0
        is_forced = int(count < (setup.min_play if deck_size else 1))
        row[:_TOPS] = turn, seat, card, pile, gap, skipped, is_forced, len(unplayed), deck_size
        for each in PILES:
            row[_TOPS + each] = tops[each]
        for place, held in enumerate(hands[seat]):
            row[_HAND + place] = held
        hands[seat], unplayed, tops[pile] = hands[seat] - only(card), unplayed - only(card), card
        count, logged = count + 1, logged + 1
