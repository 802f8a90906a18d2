"""Which of the stored results are to be shown, and what is said of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from parlour.base import BadInput, Sheet, quoted
from parlour.games.contract import Chart
from parlour.warehouse import Connection, identifier, literal


@dataclass(frozen=True)
class Selection:
    """Some results, in order. With nothing given, it stands for all that are current."""

    config_ids: Sequence[str] | None = None
    result_ids: Mapping[str, Sequence[str]] | None = None
    """Those of tournaments and the like, by their view."""

    def ids_in(self, view: str) -> Sequence[str] | None:
        return None if self.result_ids is None else self.result_ids.get(view, ())


@dataclass(frozen=True)
class Finding:
    text: str
    config_ids: Sequence[str] = ()
    """The configurations that it is about."""


@dataclass(frozen=True, kw_only=True)
class Topic:
    """How one kind of block's own results are shown: by commands, in the report, and as a frame."""

    view: str
    title: str
    about: str
    rows_sql: Callable[[Selection], str]
    sheets: Callable[[Connection, Selection], list[Sheet]]
    findings: Callable[[Connection, Selection], list[Finding]]
    charts: Sequence[Chart] = ()
    """For the report."""


def shown_sql(view: str, config_ids: Sequence[str] | None) -> str:
    """A view's rows for the configurations at hand, with their `position`."""
    if config_ids is None:
        places = """
            SELECT config_id, row_number() OVER (ORDER BY min((started_at, position))) AS position
            FROM configs LEFT JOIN run_configs USING (config_id) LEFT JOIN runs USING (run_id)
            WHERE is_current GROUP BY config_id
        """
    else:
        listed = f"string_split({literal(','.join(config_ids))}, ',')"
        places = f"FROM unnest({listed}) WITH ORDINALITY AS listed(config_id, position)"
    return f"FROM {identifier(view)} JOIN ({places}) USING (config_id)"


def place_sql(column: str, ids: Sequence[str]) -> str:
    """An id's place among these, from 1, or else null."""
    return f"list_position([{', '.join(map(literal, ids))}]::VARCHAR[], {column})"


def selection_of_run(connection: Connection, prefix: str) -> tuple[str, Selection]:
    """The id of the one run whose id begins so, and all that it asked for."""
    starts = f"starts_with(run_id, {literal(prefix.strip().lower())})"
    found = connection.sql(f"SELECT run_id FROM runs WHERE {starts}").fetchall()
    if len(found) != 1:
        raise BadInput(
            f"{len(found) or 'no'} runs have an id that starts with {quoted(prefix)}. "
            "`parlour status` lists them."
        )

    def ids(column: str, view: str, order: str) -> list[str]:
        query = f"SELECT {column} FROM {view} WHERE {starts} GROUP BY ALL ORDER BY min({order})"
        return [each for (each,) in connection.sql(query).fetchall()]

    own = {
        "standings": ids("tournament_id", "standings_history", "rated_at"),
        "trials": ids("study_id", "trials", "study_id"),
    }
    return found[0][0], Selection(ids("config_id", "run_configs", "position"), own)
