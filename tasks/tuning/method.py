"""What a search asks of its method, which chooses the values to try."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

Values = dict[str, Any]


class Trial(NamedTuple):
    values: Values
    figure: float


class Method(ABC):
    """Its answers depend only on their arguments, so a resumed search goes as an unbroken one."""

    round_size: int
    """Trials that are chosen together, from the earlier rounds' results, and run side by side."""
    usual_trials: int
    usual_games: int | None = None
    """For each trial, if that is not as for a simulation."""
    final_games_a_game: int = 1
    """How many games the final test has for each game of a trial."""

    @property
    @abstractmethod
    def identity(self) -> object:
        """What is searched, as plain values. It is part of the `study_id`."""

    @abstractmethod
    def next_round(self, earlier: Sequence[Trial], study_id: str) -> list[Values]:
        """The values to try after these whole rounds."""

    @abstractmethod
    def candidate(self, trials: Sequence[Trial]) -> Values:
        """The values that the search puts forward for the final test."""

    def seed_of(self, round_number: int, seed: int) -> int:
        """The seed of a round's deals, in a search with this `seed`."""
        return seed
