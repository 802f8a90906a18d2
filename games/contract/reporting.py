"""The part of the game contract that reads results: figures, views, printed tables and charts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A figure in the report, left out when its query has no rows.

    The query is printed under the figure, so it must run as it stands in `parlour sql`. It gives
    `x` and `y`, and to make small multiples `panel`. Panels and series beyond what can be read are
    left out, so the rows that matter most come first. By `kind`:

    - `lines`: a line for each `series`, with a band from `low` to `high` if those are given.
    - `bars`: a bar at each number `x`, and a dot at its `mark` if that is given.
    - `dots`: a row for each name `y`, with a dot at `x`, and `low`, `high` and `mark` as above.
    - `heat`: a cell for the names `x` and `y`, coloured by `value` and inscribed with any `text`.
    """

    title: str
    kind: Literal["lines", "bars", "dots", "heat"]
    sql: str
    x: str
    """The label of the axis."""
    y: str
    caption: str = ""
    value: str = ""
    """What the legend calls the bars or the dots, or the scale calls the colour."""
    mark: str = ""
    """What the legend calls the marks."""
    logarithmic: bool = False
    """Makes both axes of `lines` so."""
    centre: float | None = None
    """The neutral value of a heat map, whose colours then run two ways."""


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
    claim: str = ""
    """How its value reads after a strategy's name in a finding: "wins {amount}%"."""
    divisor: int = 1
    """Metrics are whole numbers. One that counts, say, hundredths is divided by this."""
    is_payoff: bool = False
    """Whether a tournament of rivals goes by the amounts, and not by who won each deal."""
    seat_metric: str = ""
    """Among rivals, the metric whose value is the seat that a game counts for, such as `winner`.

    With it, findings and news rank all the strategies at a table by this percentage.
    """

    @property
    def step(self) -> int:
        """By how much two games' scores are taken to differ, in a pair that is made up."""
        return 100 if self.within else 1

    def score(self, value: int) -> float:
        """Gives what a game with this value of the metric scores. The figure is the mean score."""
        if self.within:
            return 100 * (self.within[0] <= value <= self.within[1])
        return value / self.divisor

    def badness(self, value: float) -> float:
        """Sorts values with the best first."""
        return -value if self.higher_is_better else value


@dataclass(frozen=True, kw_only=True)
class SqlView:
    """A view in the warehouse. `columns` holds comments, for the columns that the game adds."""

    comment: str
    sql: str
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Printout:
    """A table for the terminal, left out when it has no rows. Empty columns are left out too.

    Its query reads `shown`: the summary's rows for the configurations at hand, with `position`,
    their order. Columns `x`, `x_ci_low` and `x_ci_high` are printed as one. Fit 80 columns.
    """

    title: str
    sql: str


def without_options(label: str, *keys: str) -> str:
    """Gives SQL for a label less these options, but with any parameter of the same name."""
    for key in keys:
        label = rf"regexp_replace({label}, ' {key}=[^ ()]+([^()]*)$', '\1')"
    return label


class Reporting:
    """How a game's results are judged, queried and shown."""

    figures: tuple[Figure, ...]
    """The first is the main figure."""
    compared_by: str = ""
    """The name of the figure that `compare` and `tune` judge by, if it is not the main one.

    Among rivals it must judge seat 0 alone, since a strategy among its own kind wins every game.
    """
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
    terms: Mapping[str, str] = MappingProxyType({})
    """What the headings of its tables mean, other than the figures, for the report to explain."""
    main_row: str = ""
    """If a configuration has several rows in the summary, SQL that picks the main one."""

    @property
    def main_figure(self) -> Figure:
        """The figure that `precision` and the report's sweeps go by."""
        return self.figures[0]

    @property
    def seat_figure(self) -> Figure | None:
        """The first figure that has a `seat_metric`, if any has."""
        return next((figure for figure in self.figures if figure.seat_metric), None)
