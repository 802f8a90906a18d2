"""Plays many games of Liar's Dice, and names what they measure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from parlour.games.compiler import Seats
from parlour.games.contract import GameState, Ints, Table
from parlour.games.liars_dice.rules.engine import TALLIES, play_games, set_up
from parlour.games.liars_dice.rules.options import LiarsDiceRules
from parlour.games.liars_dice.rules.view import GUESS, MOVE

_TALLIED_AS = {
    "bid": ("false_bids", "true_bids"),
    "call": ("wrong_calls", "right_calls"),
    "calza": ("wrong_calzas", "right_calzas"),
}


@dataclass(frozen=True)
class LiarsDiceTable(Table):
    """Seats that play one strategy are a side, whose metrics end in the number of its first."""

    rules: LiarsDiceRules
    key: int
    seats: Seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        leaders, sides = _sides([player.name for player in self.seats.players])
        winners, rounds = np.zeros((2, count), np.int64)
        tallies = np.zeros((len(leaders), len(TALLIES), count), np.int64)
        setup, arrays = set_up(self.rules, self.key, self.seats.memory())
        movers, guessers = self.seats.answers(MOVE), self.seats.answers(GUESS)
        self.seats.engine(play_games)(
            setup, arrays, movers, guessers, sides, first, winners, rounds, tallies, cursor
        )
        return _metrics(self.rules, leaders, sides, winners, rounds, tallies)

    def pasts(self, games: int, cursor: Ints) -> Iterator[tuple[Ints, int]]:
        """Plays games from the first, and gives for each its `past` and its number of rounds."""
        setup, arrays = set_up(self.rules, self.key, self.seats.memory())
        table = setup, arrays, self.seats.answers(MOVE), self.seats.answers(GUESS)
        sides, tallies = np.zeros(setup.players, np.int64), np.zeros((1, len(TALLIES), 1), np.int64)
        winner, rounds = np.zeros((2, 1), np.int64)
        for game in range(games):
            self.seats.engine(play_games)(*table, sides, game, winner, rounds, tallies, cursor)
            yield arrays.past, rounds[0]


def metrics_of_state(state: GameState, names: Sequence[str]) -> dict[str, int]:
    """Gives what a table of players with these names measures in a finished game."""
    leaders, sides = _sides(names)
    tallies = np.zeros((len(leaders), len(TALLIES), 1), np.int64)
    for row in state.move_rows():
        if kinds := _TALLIED_AS.get(row["action"]):
            tallies[sides[row["seat"]], TALLIES.index(kinds[bool(row["is_right"])])] += 1
    winner, rounds = (np.array([state.result()[name]]) for name in ("winner", "rounds"))
    metrics = _metrics(state.rules, leaders, sides, winner, rounds, tallies)
    return {name: int(values[0]) for name, values in metrics.items()}


def _sides(names: Sequence[str]) -> tuple[Ints, Ints]:
    """Gives each side's first seat, and each seat's side."""
    return np.unique([names.index(name) for name in names], return_inverse=True)


def _metrics(
    rules: LiarsDiceRules, leaders: Ints, sides: Ints, winners: Ints, rounds: Ints, tallies: Ints
) -> dict[str, Ints]:
    metrics = {"winner": winners, "rounds": rounds, "won": (sides[winners] == 0).astype(int)}
    for leader, tally in zip(leaders, tallies, strict=True):
        moves = dict(zip(TALLIES, tally, strict=True))
        moves["bids"] = moves["true_bids"] + moves["false_bids"]
        moves["calls"] = moves["wrong_calls"] + moves["right_calls"]
        moves["calzas"] = moves["wrong_calzas"] + moves["right_calzas"]
        moves = {k: v for k, v in moves.items() if rules.calza or "calza" not in k}
        metrics.update({f"{kind}_{leader}": counts for kind, counts in moves.items()})
    return metrics
