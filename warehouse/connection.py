"""DuckDB connections, and the quoting that keeps text text."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect() -> Connection:
    """A new database in memory, which reaches for no network."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    # In a notebook that lacks ipywidgets the bar is off, and DuckDB refuses to have it set.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    return connection


def over_tables(**tables: object) -> Connection:
    """A connection for computing over Arrow tables, which it alone sees under these names."""
    connection = _shared_database().cursor()
    connection.execute("SET enable_progress_bar = false")
    for name, table in tables.items():
        connection.register(name, table)
    return connection


@cache
def _shared_database() -> Connection:
    """One empty database for the process, since a new one costs far more than a cursor."""
    return connect()


def named_rows(connection: Connection, query: str) -> list[dict[str, Any]]:
    cursor = connection.execute(query)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def constant(value: object) -> str:
    """Text, a number, a truth value or None, as SQL."""
    if isinstance(value, float):
        return f"{value!r}::DOUBLE"
    return literal(value) if isinstance(value, str) else "NULL" if value is None else str(value)
