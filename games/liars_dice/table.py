"""Plays many games of Liar's Dice, and names what they measure."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from parlour.games.compiler import Seats
from parlour.games.contract import Ints, Moves, Table, as_columns
from parlour.games.liars_dice.engine import TALLIES, play_games, set_up
from parlour.games.liars_dice.move_rows import MOVE_COLUMNS, move_rows
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.view import GUESS, MOVE


@dataclass(frozen=True)
class LiarsDiceTable(Table):
    """Seats that play one strategy are a side, whose metrics end in the number of its first."""

    rules: LiarsDiceRules
    key: int
    seats: Seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        names = [player.name for player in self.seats.players]
        leaders, sides = np.unique([names.index(name) for name in names], return_inverse=True)
        winners, rounds = np.zeros((2, count), np.int64)
        tallies = np.zeros((len(leaders), len(TALLIES), count), np.int64)
        setup, state = set_up(self.rules, self.key, self.seats.memory())
        movers, guessers = self.seats.answers(MOVE), self.seats.answers(GUESS)
        self.seats.engine(play_games)(
            setup, state, movers, guessers, sides, first, winners, rounds, tallies, cursor
        )
        metrics = {"winner": winners, "rounds": rounds, "won": (sides[winners] == 0).astype(int)}
        for leader, tally in zip(leaders, tallies, strict=True):
            moves = dict(zip(TALLIES, tally, strict=True))
            moves["bids"] = moves["true_bids"] + moves["false_bids"]
            moves["calls"] = moves["wrong_calls"] + moves["right_calls"]
            moves["calzas"] = moves["wrong_calzas"] + moves["right_calzas"]
            moves = {k: v for k, v in moves.items() if self.rules.calza or "calza" not in k}
            metrics.update({f"{kind}_{leader}": counts for kind, counts in moves.items()})
        return metrics

    def moves(self, games: Ints, cursor: Ints) -> Moves:
        setup, state = set_up(self.rules, self.key, self.seats.memory())
        answers = self.seats.answers(MOVE), self.seats.answers(GUESS)
        rows: list[tuple[Any, ...]] = []
        winners, rounds = np.zeros((2, len(games), 1), np.int64)
        sides, tallies = np.zeros(setup.players, np.int64), np.zeros((1, len(TALLIES), 1), np.int64)
        play = self.seats.engine(play_games)
        for game, winner, count in zip(games.tolist(), winners, rounds, strict=True):
            play(setup, state, *answers, sides, game, winner, count, tallies, cursor)
            rows += move_rows(setup, state, game, count[0])
        results = {"winner": winners[:, 0], "rounds": rounds[:, 0]}
        return Moves(results, as_columns(MOVE_COLUMNS, rows))
