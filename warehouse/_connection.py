"""DuckDB connections, and the quoting that keeps text text."""

from pathlib import Path

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect(**tables: object) -> Connection:
    """A new database in memory, which reaches for no network, with Arrow tables under names."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    for name, table in tables.items():
        connection.register(name, table)
    return connection


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
