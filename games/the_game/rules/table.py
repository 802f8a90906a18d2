"""Seats a team at the engine, to play numbered games or one deck, or to describe each card."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import PASS, Seats, compiled, kernel
from parlour.games.contract import Ints, Moves, Table
from parlour.games.the_game.rules.cards import ALL_CARDS, DECK_SIZE
from parlour.games.the_game.rules.engine import LOG_SHAPE, Team, after_card, deal, deal_hands
from parlour.games.the_game.rules.engine import next_turn, opening_view, play_game, play_games
from parlour.games.the_game.rules.engine import seen
from parlour.games.the_game.rules.moves import END_TURN, PILES, between, card_of, gap, pile_of
from parlour.games.the_game.rules.options import TheGameRules
from parlour.games.the_game.rules.stack_lists import card_slots
from parlour.games.the_game.rules.view import MOVE, SIGNAL, SILENCE, START, View

_AS_DEALT = -1
_COLUMNS = (
    "turn", "seat", "card", "pile", "gap", "skipped", "is_forced", "unplayed", "deck_size", "top_0",
    "top_1", "top_2", "top_3",
)  # fmt: skip
_TOPS, _HAND = _COLUMNS.index("top_0"), len(_COLUMNS)
Rows = NDArray[np.int8]


@dataclass(frozen=True)
class TheGameTable(Table):
    rules: TheGameRules
    key: int
    seats: Seats

    @property
    def team(self) -> Team:
        ask = self.seats.answers
        signalling = any(player.strategy.rules[SIGNAL] for player in self.seats.players)
        return Team(ask(START), ask(MOVE), ask(SIGNAL), signalling, self.seats.memory())

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        return {"cards_left": self._played(self.key, first, count, cursor, range(DECK_SIZE))[0]}

    def moves(self, games: Ints, cursor: Ints) -> Moves:
        """Reads the engine's log in compiled code, which is many times as quick as a state."""
        rows = np.zeros((len(games), DECK_SIZE, _HAND + self.rules.hand_size), np.int8)
        cards_left = np.zeros(len(games), np.int64)
        engine = self.seats.engine(_play_and_describe)
        engine(opening_view(self.rules), self.team, self.key, games, cards_left, rows, cursor)
        played = rows[np.arange(DECK_SIZE) < DECK_SIZE - cards_left[:, None]].astype(np.int64)
        columns: dict[str, NDArray[Any]] = {"game_index": np.repeat(games, DECK_SIZE - cards_left)}
        columns |= {name: played[:, n] for n, name in enumerate(_COLUMNS)}
        columns |= {"is_forced": columns["is_forced"] > 0, "hand": played[:, _HAND:]}
        return Moves({"cards_left": cards_left}, columns)

    def moves_on(self, deck: Iterable[int]) -> tuple[int, list[tuple[int, int]]]:
        """Plays one deck. Gives the cards left, and each move with the seat that made it."""
        [cards_left], log = self._played(_AS_DEALT, 0, 1, np.zeros(1, np.int64), deck)
        return int(cards_left), [(seat, move) for seat, move in log.tolist() if move != PASS]

    def _played(
        self, key: int, first: int, count: int, cursor: Ints, deck: Iterable[int]
    ) -> tuple[Ints, Ints]:
        """Gives each game's cards left, and the log, which is whole if there is only one."""
        left, log = np.zeros(count, np.int64), np.full(LOG_SHAPE, PASS, np.int64)
        engine, cards = self.seats.engine(play_games), np.fromiter(deck, np.int64)
        engine(opening_view(self.rules), self.team, key, first, left, cursor, cards, log)
        return left, log


@kernel
def _play_and_describe(
    opening: View, team: Team, key: int, games: Ints, cards_left: Ints, rows: Rows, cursor: Ints
) -> None:
    deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
    for number in range(len(games)):
        cursor[0] = games[number]
        deal(key, games[number], deck)
        cards_left[number] = play_game(opening, team, deck, log)
        _describe(opening, deck, log, rows[number, : DECK_SIZE - cards_left[number]])


@compiled
def _describe(opening: View, deck: Ints, log: Ints, rows: Rows) -> None:
    """Follows the cards through a game's log, and fills a row for each."""
    hands, seat, turn = card_slots(), int(log[0, 0]), 0
    deal_hands(opening, deck, hands)
    view = seen(opening, hands[seat], opening.hand_sizes, SILENCE)
    for row in rows:
        if log[len(view.played) + turn, 1] == END_TURN:
            (view, seat), turn = next_turn(view, seat, hands, deck), turn + 1
        move, unplayed = int(log[len(view.played) + turn, 1]), ALL_CARDS - view.played
        card, pile = card_of(move), pile_of(move)
        step, is_forced = gap(view, card, pile), int(view.played_this_turn < view.minimum)
        skipped = len(unplayed & between(view.tops[pile], card)) if step > 0 else 0
        counts = len(unplayed), view.deck_size
        row[:_TOPS] = turn, seat, card, pile, step, skipped, is_forced, *counts
        for each in PILES:
            row[_TOPS + each] = view.tops[each]
        for place, held in enumerate(view.hand):
            row[_HAND + place] = held
        view = after_card(view, move)
