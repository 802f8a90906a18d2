"""All that the rest of Parlour knows of a game.

A game's `_game.py` is read by every command, so it loads neither Numba nor NumPy: its methods
import the engine and the strategies when they are called.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict

from parlour.games._charts import Chart
from parlour.games._hosting import Hosting, Narrator, Sitting

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from parlour.games._seats import Seats
    from parlour.games._solving import Solving
    from parlour.games._strategy import Strategy

Ints: TypeAlias = "NDArray[np.int64]"


class Rules(BaseModel):
    """A game's options. Each field is a sweep key and a column, and needs a description.

    Give limits with `Field(ge=, le=)` and choices with `Literal`, so that errors can quote them.
    A validator that relates two fields raises `ValueError` with a sentence that names the limit.
    A game for more than one has a field named `players`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @property
    def seat_count(self) -> int:
        return getattr(self, "players", 1)


RulesT = TypeVar("RulesT", bound=Rules)


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A number that judges a strategy: a metric's mean, or how often it lies `within` bounds."""

    name: str
    """Its column in the summary, such as `mean_score` or `shut_pct`."""
    metric: str
    """One of the simulation's `columns`."""
    comment: str
    higher_is_better: bool
    verdict: str
    """How a difference reads after a strategy's name: "leaves {amount} {more} cards"."""
    more: tuple[str, str] = ("more", "fewer")
    """The words for `{more}`, when the figure is higher and when it is lower."""
    within: tuple[int, int] | None = None
    """Makes it the percentage of games with the metric in this range, both ends included."""


@dataclass(frozen=True, kw_only=True)
class SqlView:
    """A view in the warehouse. `columns` holds comments, for the columns that the game adds."""

    comment: str
    sql: str
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Printout:
    """A table for the terminal, left out when it has no rows.

    Its query reads `shown`: the summary's rows for the configurations at hand, with `position`,
    their order. Columns `x`, `x_ci_low` and `x_ci_high` are printed as one. Fit 80 columns.
    """

    title: str
    sql: str


class Table(ABC):
    """A game set up with its rules, seed and players, ready to play any game number."""

    @abstractmethod
    def play(self, first: int, count: int, cursor: Ints) -> Mapping[str, Ints]:
        """Plays `count` games from number `first`, and gives each metric's value in each.

        A game's number is written to `cursor[0]` as it begins, so that a failure can name it.
        """

    def exact(self) -> Mapping[str, Mapping[int, float]]:
        """For each metric that can be worked out without playing, the chance of each value."""
        return {}


class Simulation(ABC, Generic[RulesT]):
    """How a game is played many times over, and how the results are read."""

    revision: int
    """Raised whenever the engine or a built-in strategy gives other results."""
    rules: type[RulesT]
    default_strategy: str
    rivals: bool = False
    """Whether the seats play against each other. The second figure then judges seat 0 alone."""
    columns: tuple[str, ...]
    """The metrics that are kept game by game."""
    uncounted: tuple[str, ...] = ()
    """The metrics that get no histogram, being codes and not amounts."""
    has_exact: bool = False
    """Whether `Table.exact` gives anything."""
    figures: tuple[Figure, ...]
    """The first is the main figure."""
    starter: Path | None = None
    """The file that `parlour new` copies: a commented strategy named `mine`."""

    summary: SqlView
    """`<game>_summary`, a query over `measured`, `histograms` and `exact_distributions`.

    `measured` has a row for each configuration with games: `config_id`, `label`, `strategy`,
    `seats` (a list), each rule, `games`, each figure with its `_ci_low` and `_ci_high`, `seed`,
    `params`, `revision` and `is_current`. The macros `wilson_low(hits, trials)` and
    `wilson_high(hits, trials)` give percentages, and `mean_margin(count, total, squares)` half the
    width of a mean's interval.
    """
    games_view: SqlView
    """`<game>_games`, a query over `played`: `config_id`, `game_index` and the `columns`."""
    printouts: tuple[Printout, ...]
    charts: tuple[Chart, ...] = ()
    main_row: str = ""
    """If a configuration has several rows in the summary, SQL that picks the main one."""
    hosting: Hosting | None = None
    """Given if a person can play the game, through its `narrator`."""

    @abstractmethod
    def strategies(self) -> Mapping[str, Strategy]:
        """The built-in strategies, by name."""

    @abstractmethod
    def table(self, rules: RulesT, key: int, seats: Seats) -> Table:
        """Sets the game up. `key` stands for the seed and is the root of every random stream."""

    def narrator(self, sitting: Sitting[RulesT]) -> Narrator[RulesT]:
        """Tells one game move by move. Without one of its own, a replay gives only the result."""
        return Narrator(sitting)


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game that can be simulated, solved or both."""

    name: str
    title: str
    simulation: Simulation[Any] | None = None
    solving: Solving[Any] | None = None
