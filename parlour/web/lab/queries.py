"""Runs the SQL page's queries, and lists the views and the cookbook for it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from parlour.base import BadInput, Sheet, unknown
from parlour.results import catalog_of, read_results
from parlour.tables import export, first_rows
from parlour.warehouse import Connection, Workspace
from parlour.warehouse.snapshot import run_query

Result = TypeVar("Result")

MOST_SECONDS = 10.0
_ENDINGS = {"csv": "csv", "tsv": "tsv", "json": "json", "markdown": "md"}
_COLUMNS = """
    SELECT table_name, list((column_name, data_type, coalesce(comment, '')) ORDER BY column_index)
    FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal GROUP BY ALL
"""
_POINTER = re.compile(r"\s*\n(?P<label>LINE \d+: )(?P<line>.*)\n(?P<indent> *)\^+\s*$")
"""The end of DuckDB's message: a part of the query's line, and a caret under the place."""


@dataclass(frozen=True)
class Answer:
    sheet: Sheet | None = None
    has_more: bool = False
    error: str = ""
    place: int | None = None
    """Where in the query the error is."""


@dataclass(frozen=True)
class View:
    name: str
    comment: str
    columns: Sequence[tuple[str, str, str]]
    """Each one's name, type and comment."""


def answer(workspace: Workspace, query: str) -> Answer:
    try:
        return Answer(*_run(workspace, query, first_rows))
    except BadInput as error:
        message, place = placed(str(error), query)
        return Answer(error=message, place=place)


def save(workspace: Workspace, query: str, form: str, folder: Path) -> Path:
    """Writes all of a query's rows to a file in the folder, and returns it."""
    if form not in _ENDINGS:
        raise unknown("format", form, _ENDINGS)
    file = folder / f"rows.{_ENDINGS[form]}"
    _run(workspace, query, partial(export, form=form, file=file))
    return file


def _run(workspace: Workspace, query: str, fetch: Callable[[Connection, str], Result]) -> Result:
    return run_query(workspace, catalog_of(workspace), query, fetch, sealed_for=MOST_SECONDS)


def placed(message: str, query: str) -> tuple[str, int | None]:
    """Returns DuckDB's message without its pointer, and the place in the query that it points at.

    The pointer shows the query as it was run, inside `FROM (...)`. If that does not tell one place
    in the query as it was typed, the message is returned whole.
    """
    if pointer := _POINTER.search(message):
        line, column = pointer["line"], len(pointer["indent"]) - len(pointer["label"])
        before = line[:column].removeprefix("...")
        after = line[column:].removesuffix("...")
        for start in (before, before.removeprefix("FROM (")):
            if query.count(start + after) == 1:
                return message[: pointer.start()], query.index(start + after) + len(start)
    return message, None


def read_views(workspace: Workspace) -> list[View]:
    columns = dict(read_results(workspace, lambda db: db.sql(_COLUMNS).fetchall()))
    views = catalog_of(workspace).views
    return [View(v.name, v.comment, columns[v.name]) for v in views if v.name in columns]


@cache
def cookbook() -> dict[str, str]:
    """Returns the queries of the manual's cookbook, by their titles."""
    text = files(__package__).joinpath("cookbook.sql").read_text(encoding="utf-8")
    recipes = (each.partition("\n") for each in re.split(r"(?m)^-- ", text)[1:])
    return {title: query.strip() for title, _, query in recipes}
