"""A `[[playtest]]` block."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.base import BadInput
from parlour.games import agents
from parlour.games.contract import Simulation
from parlour.tasks import PLAYTEST, PLAYTEST_OF_SKILL, Block, Configuration, Goal
from parlour.tasks.keys import Roster, axis, seats_in
from parlour.tasks.simulation import GamesRequest, Play, SimulateBlock

_GAMES_OF_A_SEARCH = 200
_SIMULATIONS = 30
"""Fewer than `mcts` has by default, since a question of fairness needs many games."""


class PlaytestRequest(GamesRequest):
    task = "playtest"


class PlaytestBlock(Block):
    """Plays two tables for each combination of rules, strategy and seed.

    One has the strategy in every seat. The other, which measures skill, has it in one seat among
    random players, or in a game without rivals has random players alone.
    """

    key = "playtest"

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        roster = Roster(game, folder)
        self._simulation = simulation = roster.simulation
        if not simulation.has_state:
            raise BadInput(f"{roster.game} has no `GameState`, so its moves cannot be counted.")
        for key in sorted(keys.keys() & {"seats", "precision", "keep_games"}):
            raise BadInput(f"{key} cannot be set in a playtest, which takes strategy and games.")
        own = {**({} if "strategy" in keys else _strong_and_quick(simulation)), **keys}
        if any(seats_in(each)[1:] for each in axis("strategy", own["strategy"])):
            raise BadInput("one strategy fills a playtest's table, so no +. Commas name several.")
        self._tables = SimulateBlock(game, own | {"keep_games": 0}, folder, roster)
        self._random, self._has_budget = roster.entrant("random"), "games" in keys

    @property
    def count(self) -> int:
        return 2 * self._tables.count

    def goals(self) -> Iterator[Goal]:
        slow, usual = ("mcts", *self._simulation.slow_strategies), self._simulation.playtest_games
        for table in self._tables.requests():
            own, budget = replace(table.configuration, kind=PLAYTEST), table.budget
            if not self._has_budget:
                is_slow = own.seats[0].strategy in slow
                budget = replace(budget, games=_GAMES_OF_A_SEARCH if is_slow else usual)
            yield Play(PlaytestRequest(own, budget))
            yield Play(PlaytestRequest(self._test_of_skill(own), budget))

    def _test_of_skill(self, own: Configuration) -> Configuration:
        seats = [self._random.seat({}, len(own.seats))] * len(own.seats)
        if agents.has_rivals(self._simulation, own.rules):
            seats[0] = own.seats[0]
        return replace(own.with_seats(seats), kind=PLAYTEST_OF_SKILL)


def _strong_and_quick(simulation: Simulation[Any]) -> dict[str, Any]:
    """Gives the keys for the game's own good player, or else for `mcts` if it can be searched."""
    own = simulation.adviser or simulation.default_strategy
    if own != "random" or simulation.why_no_redeal(simulation.rules()):
        return {"strategy": own}
    return {"strategy": "mcts", "strategy.simulations": _SIMULATIONS}
