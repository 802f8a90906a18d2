"""Seats a team at the engine, for numbered games or for one given deck."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import ValidationError

from parlour.base import BadInput, quoted, unknown
from parlour.games.compiler import PASS, Player, Seats
from parlour.games.contract import Ints, Moves, Table
from parlour.games.the_game.cards import ALL_CARDS, DECK_SIZE
from parlour.games.the_game.engine import LOG_SHAPE, Setup, Team, play_games
from parlour.games.the_game.move_rows import moves_of
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.strategies import STRATEGIES
from parlour.games.the_game.view import MOVE, SIGNAL, START, Ruleset

AS_DEALT = -1


@dataclass(frozen=True)
class TheGameTable(Table):
    rules: TheGameRules
    key: int
    seats: Seats

    @property
    def setup(self) -> Setup:
        rules = self.rules
        signalling = any(player.strategy.rules[SIGNAL] for player in self.seats.players)
        ends_game = rules.empty_hand == "ends_game"
        sizes = rules.players, rules.hand_size, rules.min_play
        return Setup(*sizes, ends_game, signalling, rules.on_fire)

    @property
    def team(self) -> Team:
        ask = self.seats.answers
        return Team(ask(START), ask(MOVE), ask(SIGNAL), self.seats.memory())

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        cards_left = np.zeros(count, np.int64)
        deck, log = np.zeros(DECK_SIZE, np.int64), np.zeros(LOG_SHAPE, np.int64)
        engine = self.seats.engine(play_games)
        engine(self.setup, self.team, self.key, first, cards_left, cursor, deck, log)
        return {"cards_left": cards_left}

    def moves(self, games: Ints, cursor: Ints) -> Moves:
        return moves_of(self.setup, self.team, self.seats, self.key, games, cursor)

    def moves_on(self, deck: Iterable[int]) -> tuple[int, list[tuple[int, int]]]:
        """Plays one deck. Gives the cards left, and each move with the seat that made it."""
        cards_left, cursor = np.zeros(1, np.int64), np.zeros(1, np.int64)
        cards, log = np.array(list(deck), np.int64), np.full(LOG_SHAPE, PASS, np.int64)
        engine = self.seats.engine(play_games)
        engine(self.setup, self.team, AS_DEALT, 0, cards_left, cursor, cards, log)
        return int(cards_left[0]), [(seat, move) for seat, move in log.tolist() if move != PASS]


def play_deck(deck: Iterable[int], *, strategy: str | Ruleset = "best", **options: Any) -> int:
    """Plays the cards 2 to 99 in the order given, and returns how many are left.

    `options` are the game's: `players`, `hand_size`, `min_play`, `empty_hand` and `on_fire`.
    """
    cards = list(deck)
    if len(cards) != DECK_SIZE or set(cards) != set(ALL_CARDS):
        missing = [card for card in ALL_CARDS if card not in cards]
        lack = f", without {quoted(missing)}" if missing else ""
        raise BadInput(f"a deck is the cards 2 to 99, each once. Got {len(cards)} cards{lack}.")
    if not isinstance(strategy, Ruleset) and strategy not in STRATEGIES:
        raise unknown("strategy", strategy, STRATEGIES)
    for name in options.keys() - TheGameRules.model_fields.keys():
        raise unknown("option", name, TheGameRules.model_fields)
    try:
        rules = TheGameRules(**options)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{name}={quoted(fault['input'])}: " for name in fault["loc"])
        raise BadInput(where + fault["msg"].removeprefix("Value error, ")) from None
    # One game is over sooner than a user's own ruleset would be compiled.
    own = isinstance(strategy, Ruleset)
    player = Player("", strategy if isinstance(strategy, Ruleset) else STRATEGIES[strategy])
    seats = Seats([player] * rules.players, interpreted=own)
    return TheGameTable(rules, AS_DEALT, seats).moves_on(cards)[0]
