"""The plain descriptions of games from which views are made, and of a view itself."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from parlour.base import spelled
from parlour.warehouse import REAL, TEXT, WHOLE, GamesKind, identifier, literal


@dataclass(frozen=True, kw_only=True)
class View:
    """A view, or with `arguments` a table macro.

    A column that `columns` leaves out has the comment that an earlier view gave its name.
    """

    name: str
    comment: str
    sql: str
    columns: Mapping[str, str] = field(default_factory=dict)
    arguments: str | None = None


@dataclass(frozen=True, kw_only=True)
class OptionColumn:
    """One of a game's options."""

    name: str
    sql_type: str
    comment: str
    unstated: object = None
    """Its value where `params` leaves it out, as it does an option added later."""

    @property
    def sql(self) -> str:
        """Its value, read from `params`."""
        text = f"params ->> {literal(self.name)}"
        if self.unstated is not None:
            text = f"coalesce({text}, {literal(spelled(self.unstated))})"
        return f"TRY_CAST({text} AS {self.sql_type})"


def shared_options(
    games: Mapping[str, Sequence[OptionColumn]], taken: Collection[str]
) -> tuple[list[str], dict[str, str]]:
    """The columns for a view of several games, and their comments. Each is null for the others.

    Where two games give one name to a number and to something else, its column is text.
    """
    taken = {*taken, "config_id", "game", "label", "seed", "params", "revision"}
    by_name: dict[str, dict[str, OptionColumn]] = {}
    for game, options in games.items():
        for each in (option for option in options if option.name not in taken):
            by_name.setdefault(each.name, {})[game] = each
    columns, comments = [], {}
    for name, own in by_name.items():
        types = {each.sql_type for each in own.values()}
        if len(types) > 1 and types != {WHOLE, REAL}:
            own = {game: replace(each, sql_type=TEXT) for game, each in own.items()}
        cases = " ".join(f"WHEN {literal(game)} THEN {each.sql}" for game, each in own.items())
        columns.append(f"CASE game {cases} END AS {identifier(name)}")
        comments[name] = " ".join(f"{game}: {each.comment}" for game, each in own.items())
    return columns, comments


@dataclass(frozen=True, kw_only=True)
class FigureColumn:
    """The mean of a metric, or the percentage of games in which it lies `within` two bounds."""

    name: str
    metric: str
    comment: str
    within: tuple[int, int] | None
    divisor: int


@dataclass(frozen=True, kw_only=True)
class SimulatedGame:
    name: str
    revision: int
    options: Sequence[OptionColumn]
    metrics: Sequence[str]
    """Those that are kept game by game."""
    has_exact: bool
    has_counters: bool
    learning_revision: int | None
    """None if it cannot be trained."""
    shipped: Sequence[str]
    """The versions of the weights that the package plays today."""
    figures: Sequence[FigureColumn]
    compared_by: str
    """The name of the figure that `compare` judges by, unless it is given another."""
    summary: View
    """A query over `measured`."""
    games: View
    """A query over `played`."""

    @property
    def kind(self) -> GamesKind:
        return GamesKind(self.name, self.metrics)


@dataclass(frozen=True, kw_only=True)
class SolvedGame:
    name: str
    revision: int
    options: Sequence[OptionColumn]
    views: Sequence[View]
    """Queries over `solve_summary`."""
