"""The part of the game contract for the report: what to plot."""

from dataclasses import dataclass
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
