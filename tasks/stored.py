"""What steps and jobs may ask of the workspace, and the plain values that they are given."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from parlour.base import digest
from parlour.games.contract import Figure, LogitPolicy, Rules
from parlour.tasks.configuration import Configuration
from parlour.tasks.job import WorkerData

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import NDArray

ReadCheckpoint: TypeAlias = "Callable[[], Mapping[str, pa.Table] | None]"


class StoredGames(NamedTuple):
    """The games of one configuration."""

    counted: Sequence[range]
    """The game numbers that are in its histograms."""
    kept: Sequence[range]
    """Those that are kept one by one."""
    has_exact: bool


@dataclass(frozen=True)
class Solution:
    """The latest stored answer of one solve."""

    configuration: Configuration
    iterations: int
    nash_conv: float
    total_gain: float | None
    player_values: Sequence[float] = ()
    logit: LogitPolicy | None = None

    @property
    def version(self) -> str:
        """Stands for its policy. The NashConv tells apart two that had more or less memory."""
        return f"{self.configuration.config_id}:{self.iterations}:{digest(self.nash_conv)[:4]}"


@dataclass(frozen=True)
class Training:
    """The latest stored weights of one training."""

    config_id: str
    label: str
    options: Mapping[str, Any]
    """Its rules. One for tables of all sizes has no `players`."""
    is_counter: bool
    games: int
    decisions: int
    version: str
    """Stands for its weights."""


class DealScores(NamedTuple):
    """Some tables' scores on the deals that all have kept. The arrays run by table and batch."""

    tables: NDArray[Any]
    batches: NDArray[Any]
    deals: NDArray[Any]
    totals: NDArray[Any]
    histograms: Sequence[Mapping[int, int]]
    """For each table, those deals by the figure's metric. Empty among rivals."""
    seats: NDArray[Any] | None = None
    """At mixed tables the arrays also run by the seat that the figure's `seat_metric` names."""


class Stored(ABC):
    """Reads the workspace, of which `tasks/` knows nothing else."""

    @abstractmethod
    def rows(self, kind: str, column: str, among: Collection[str]) -> list[dict[str, Any]]:
        """The rows of a kind that have one of these values in a column. Some may stand twice."""

    @abstractmethod
    def configurations(self, game: str) -> Sequence[Mapping[str, Any]]:
        """A game's rows of `configs`. Some may stand twice."""

    @abstractmethod
    def games(self, configurations: Sequence[Configuration]) -> list[StoredGames]: ...

    @abstractmethod
    def histograms(self, config_ids: Collection[str]) -> Mapping[tuple[str, str], dict[int, int]]:
        """By configuration and metric."""

    def exact(self, config_ids: Collection[str]) -> Mapping[tuple[str, str], dict[int, float]]:
        """Gives the exact chance of each value, by configuration and metric."""
        found: dict[tuple[str, str], dict[int, float]] = {}
        for row in self.rows("exact", "config_id", config_ids) if config_ids else ():
            chances = found.setdefault((row["config_id"], row["metric"]), {})
            chances[row["value"]] = row["probability"]
        return found

    @abstractmethod
    def twin_of(self, configuration: Configuration) -> Configuration:
        """The same with noise in a number, as `0.30000000000000004`, if only that is stored."""

    @abstractmethod
    def solutions(self, configurations: Collection[Configuration]) -> Mapping[str, Solution]:
        """By `config_id`."""

    @abstractmethod
    def solutions_for(self, game: str, rules: Collection[Rules]) -> Mapping[Rules, list[Solution]]:
        """The current solutions of each of these rules, the best first."""

    @abstractmethod
    def deal_scores(
        self, figure: Figure, tables: Mapping[tuple[int, ...], Configuration], batches: int
    ) -> DealScores:
        """Rivals' tables are keyed by two entrants. A deal then scores for the pair of tables.

        Mixed tables are keyed by more, and each scores by itself.
        """

    @abstractmethod
    def trainings(self, game: str) -> Sequence[Training]:
        """The current ones."""

    @abstractmethod
    def checkpoint_reader(self, config_id: str, kind: str = "checkpoints") -> ReadCheckpoint:
        """Reads the latest bundle of a kind whenever it is called, from any thread."""

    @abstractmethod
    def data_reader(self, configuration: Configuration) -> Callable[[], Sequence[WorkerData]]:
        """Reads the policies, weights and data files for its workers, when it is first called."""
