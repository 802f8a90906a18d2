"""The quick loop for random players, against the one that plays any game move by move."""

import re

import numpy as np
import pytest
from game_files import BRISCOLA, HANDS, RACE, write_game

from parlour.games.agents import RANDOM, GameFault, StateTable, table_of
from parlour.games.compiler import Player, Seats
from parlour.games.contract import simulation_of
from parlour.games.plain_games.table import PlainTable
from parlour.tasks.keys import game_name

pytestmark = pytest.mark.usefixtures("workspace")
ROLL, PAID = "rng.randint(1, 6)", "[int(place >= self.goal) for place in self.places]"
KEEPING = "self.goal = rules.goal"
GAMES = {
    "long": (RACE, "goal: int = 20", "goal: int = 500", "players: int = 2", "players: int = 3"),
    "no luck": (HANDS, "return self.names", "return iter(self.names)"),
    "cards": (BRISCOLA, "Field(2,", "Field(4,"),
    "keeps a method": (RACE, KEEPING, f"{KEEPING}; self.u = rng.random", ROLL, "6 * self.u()"),
    "copies its luck": (RACE, ROLL, "__import__('copy').copy(rng).randint(1, 6)"),
    "gauss": (RACE, ROLL, "rng.gauss(3, 1)"),
    "history": (RACE, PAID, "[sum(s == n for s, _ in self.history[::3]) for n in (0, 1)]"),
    "paid by seat": (RACE, PAID, "dict(enumerate(self.places))"),
}


def tables(source, *changes):
    simulation = simulation_of(game_name(write_game("race.py", source, *changes)))
    rules = simulation.rules()
    seats = Seats([Player("random", RANDOM)] * rules.seat_count)
    quick = table_of(simulation, rules, 7, seats)
    assert type(quick) is PlainTable
    return quick, StateTable(simulation, rules, 7, seats)


@pytest.mark.parametrize("name", GAMES)
def test_both_play_the_same_games(name):
    quick, usual = (each.play(5, 30, np.zeros(1, np.int64)) for each in tables(*GAMES[name]))
    assert {k: v.tolist() for k, v in quick.items()} == {k: v.tolist() for k, v in usual.items()}
    assert len(set(usual["first_seat_millionths"])) > 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (("self.mover = 0", "pass"), "has the mover 'not set'"),
        ((" % len(self.places)", ""), "has the mover 2"),
        (('["Roll", "Rest"]', "None"), "gives seat 1 no legal move at the start"),
        ((PAID, "[[1], [0]]"), "gives the payoffs [[1], [0]]"),
    ],
)
def test_both_find_the_same_fault(changes, message):
    for table in tables(RACE, *changes):
        with pytest.raises(GameFault, match=re.escape(message)):
            table.play(5, 2, np.zeros(1, np.int64))
