"""Plays many games of Spoof, and names what they measure."""

from dataclasses import dataclass

import numpy as np

from parlour.games.coin_game.engine import NOBODY, play_games, set_up
from parlour.games.coin_game.options import SpoofRules
from parlour.games.coin_game.view import GUESS, HIDE
from parlour.games.compiler import Seats
from parlour.games.contract import Ints, Moves, Table, as_columns

_MOVE_COLUMNS = (
    "game_index",
    "turn",
    "seat",
    "hand",
    "guess",
    "round",
    "place",
    "players_left",
    "total",
)


@dataclass(frozen=True)
class SpoofTable(Table):
    rules: SpoofRules
    key: int
    seats: Seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        losers, rounds = np.zeros((2, count), np.int64)
        answers = self.seats.answers(HIDE), self.seats.answers(GUESS)
        play = self.seats.engine(play_games)
        setup, state = set_up(self.rules, self.key, self.seats.memory())
        play(setup, state, *answers, first, losers, rounds, cursor)
        players = self.seats.players
        is_like_first = np.array([player.name == players[0].name for player in players], np.int64)
        return {"loser": losers, "rounds": rounds, "lost": is_like_first[losers]}

    def moves(self, games: Ints, cursor: Ints) -> Moves:
        setup, state = set_up(self.rules, self.key, self.seats.memory())
        answers, rows = (self.seats.answers(HIDE), self.seats.answers(GUESS)), []
        losers, rounds = np.zeros((2, len(games), 1), np.int64)
        for game, loser, count in zip(games.tolist(), losers, rounds, strict=True):
            state.log[:, :, 0], turn = NOBODY, 0
            self.seats.engine(play_games)(setup, state, *answers, game, loser, count, cursor)
            for number, places in enumerate(state.log[: count[0]].tolist()):
                made = [place for place in places if place[0] != NOBODY]
                total = sum(hand for _, hand, _ in made)
                for place, (seat, hand, guess) in enumerate(made):
                    rows.append((game, turn, seat, hand, guess, number, place, len(made), total))
                    turn += 1
        return Moves(
            {"loser": losers[:, 0], "rounds": rounds[:, 0]}, as_columns(_MOVE_COLUMNS, rows)
        )
