"""Reads from the warehouse, for Parlour and for its users."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import duckdb

from parlour.base import BadInput, check_input, is_output_at_risk, storable
from parlour.warehouse import Connection, Workspace
from parlour.warehouse.snapshot.publishing import opened, opened_empty
from parlour.warehouse.snapshot.read_only_sql import checked_statement, confine, rehearsal
from parlour.warehouse.views import Catalog

Result = TypeVar("Result")

_OPENED = "SELECT DISTINCT path FROM duckdb_logs_parsed('FileSystem') WHERE op = 'OPEN'"
"""The files that DuckDB has opened, however the query named them."""
_READ_ONLY = "the warehouse is read-only."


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
    *,
    sealed_for: float | None = None,
) -> Result:
    """Has `fetch` run a user's query, which can write nothing and which Ctrl-C stops.

    With `sealed_for`, it can name no file, and is stopped after so many seconds.
    """
    if storable(sql) != sql:
        raise BadInput(f"the query is not read as UTF-8: {storable(sql)}")

    def read(connection: Connection) -> Result:
        if is_output_at_risk():
            connection.execute("CALL enable_logging('FileSystem')")
        query = confine(connection, statement, workspace.results if sealed_for else None)
        result = _interruptibly(connection, lambda: fetch(connection, query), sealed_for)
        for (file,) in connection.execute(_OPENED).fetchall() if is_output_at_risk() else ():
            check_input(file)
        return result

    read_only = _READ_ONLY if sealed_for else f"{_READ_ONLY} To save a query's rows, use --output."
    try:
        statement = checked_statement(sql, read_only)
        if sealed_for:
            _refuse_files(catalog, statement, sealed_for)
        if not workspace.exists:
            workspace.warn(f"There is no workspace at {workspace.root}, so every view is empty.")
        return reading(workspace, catalog, read)
    except duckdb.Error as error:
        if sealed_for and isinstance(error, duckdb.PermissionException):
            raise BadInput("a query here can open no file. `parlour sql` can read yours.") from None
        is_a_write = isinstance(error, duckdb.PermissionException) or "top level" in str(error)
        raise BadInput(f"{read_only}\n{error}" if is_a_write else str(error)) from None
    except OverflowError as error:
        raise BadInput(f"a value is too large for Python: {error}. Cast it to VARCHAR.") from None


def _refuse_files(catalog: Catalog, statement: duckdb.Statement, most_seconds: float) -> None:
    """Raises DuckDB's `PermissionException` if a query itself names a file.

    Some views read files, so their folder is open to the real run. An empty warehouse needs none.
    """
    if query := rehearsal(statement):
        with opened_empty(catalog) as empty:
            empty.execute("SET enable_external_access = false; SET lock_configuration = true")
            try:
                _interruptibly(empty, lambda: empty.execute(query), most_seconds)
            except duckdb.PermissionException:
                raise
            except duckdb.Error:  # Either for lack of rows, or the real run has it too.
                return


def _interruptibly(
    connection: Connection, work: Callable[[], Result], most_seconds: float | None
) -> Result:
    """Does the work in another thread, since DuckDB can keep this one from seeing a signal."""
    with ThreadPoolExecutor(1) as thread:
        future, started = thread.submit(work), time.monotonic()
        try:
            while not wait([future], 0.1).done:
                if most_seconds and time.monotonic() - started > most_seconds:
                    raise BadInput(
                        f"the query was stopped after {most_seconds:g} s. "
                        "`parlour sql` has no time limit."
                    )
        finally:
            while not future.done():
                connection.interrupt()
                wait([future], 0.05)
        return future.result()
