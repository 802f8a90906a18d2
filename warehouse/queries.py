"""Read-only queries."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import duckdb
from duckdb import StatementType

from parlour.base import BadInput
from parlour.warehouse.catalog import Catalog
from parlour.warehouse.connection import Connection
from parlour.warehouse.snapshot import opened
from parlour.warehouse.workspace import Workspace

Result = TypeVar("Result")

# A PIVOT is parsed as MULTI.
_READING = (
    StatementType.SELECT,
    StatementType.EXPLAIN,
    StatementType.PRAGMA,
    StatementType.CALL,
    StatementType.MULTI,
)


def reading(workspace: Workspace, catalog: Catalog, read: Callable[[Connection], Result]) -> Result:
    """Reads from the warehouse. If a file is damaged or was just merged away, rebuilds it first."""
    try:
        with opened(workspace, catalog) as connection:
            return read(connection)
    except (duckdb.IOException, duckdb.FatalException, duckdb.InternalException):
        with opened(workspace, catalog, rebuilt=True) as connection:
            return read(connection)


def run_query(
    workspace: Workspace,
    catalog: Catalog,
    sql: str,
    fetch: Callable[[Connection, str], Result],
) -> Result:
    """Checks a user's query, and has `fetch` run it."""
    try:
        statements = duckdb.extract_statements(sql)
        if len(statements) != 1:
            raise BadInput(f"give one query, not {len(statements)}.")
        if (kind := _kind_of(statements[0])) not in _READING:
            raise BadInput(
                f"the warehouse is read-only, and this is a {kind.name} statement. "
                "To save a query's rows, use --output."
            )
        if not workspace.exists:
            workspace.warn(f"There is no workspace at {workspace.root}, so every view is empty.")
        return reading(workspace, catalog, lambda connection: fetch(connection, sql))
    except duckdb.Error as error:
        raise BadInput(str(error)) from None


def _kind_of(statement: duckdb.Statement) -> StatementType:
    """EXPLAIN ANALYZE runs what it explains, so that is the statement that counts."""
    if statement.type == StatementType.EXPLAIN:
        text = statement.query.encode()
        for start, _ in duckdb.tokenize(statement.query)[1:]:
            with suppress(duckdb.ParserException):
                return _kind_of(duckdb.extract_statements(text[start:].decode())[0])
    return statement.type
