"""What is to be solved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from parlour.games.contract import Rules, Size, Solving, solving_of
from parlour.tasks import Configuration


@dataclass(frozen=True)
class Problem:
    config_id: str
    game: str
    rules: Rules
    algorithm: str
    """As it was asked for, so perhaps `auto`."""
    seed: int

    @classmethod
    def of(cls, configuration: Configuration) -> Problem:
        options = dict(configuration.options)
        algorithm = options.pop("algorithm")
        options.pop("solver_revision", None)
        options.pop("stops_at", None)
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
