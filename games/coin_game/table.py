"""Plays many games of Spoof, and names what they measure."""

from dataclasses import dataclass

import numpy as np

from parlour.games.coin_game.engine import play_games, set_up
from parlour.games.coin_game.options import SpoofRules
from parlour.games.coin_game.view import GUESS, HIDE
from parlour.games.compiler import Seats
from parlour.games.contract import Ints, Table


@dataclass(frozen=True)
class SpoofTable(Table):
    rules: SpoofRules
    key: int
    seats: Seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        losers, rounds = np.zeros((2, count), np.int64)
        answers = self.seats.answers(HIDE), self.seats.answers(GUESS)
        play = self.seats.engine(play_games)
        play(
            *set_up(self.rules, self.key),
            self.seats.memory(),
            *answers,
            first,
            losers,
            rounds,
            cursor,
        )
        players = self.seats.players
        is_like_first = np.array([player.name == players[0].name for player in players], np.int64)
        return {"loser": losers, "rounds": rounds, "lost": is_like_first[losers]}
