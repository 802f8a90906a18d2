"""What is to be solved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from parlour.games.contract import Rules, Size, Solving, solving_of
from parlour.tasks import Configuration
from parlour.tasks.cfr.algorithms import Recipe, chosen_algorithm, recipe_for


@dataclass(frozen=True)
class Problem:
    config_id: str
    game: str
    rules: Rules
    algorithm: str
    seed: int

    @classmethod
    def of(cls, configuration: Configuration) -> Problem:
        options = dict(configuration.options)
        algorithm = options.pop("algorithm")
        options.pop("solver_revision", None)
        rules = solving_of(configuration.game).rules(**options)
        return cls(
            configuration.config_id, configuration.game, rules, algorithm, configuration.seed
        )

    @property
    def solving(self) -> Solving[Any]:
        return solving_of(self.game)

    @property
    def size(self) -> Size:
        return self.solving.size(self.rules)

    @property
    def chosen_algorithm(self) -> str:
        return chosen_algorithm(self.solving, self.rules, self.algorithm)

    @property
    def recipe(self) -> Recipe:
        return recipe_for(self.solving, self.rules, self.algorithm)
