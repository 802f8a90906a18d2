"""Publishes and opens `warehouse.duckdb`, which is built aside so that nobody waits for it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from parlour.base import read_cached, write_cached
from parlour.warehouse import Connection, Workspace, connect, is_held, literal, run_locks
from parlour.warehouse import settle_runs
from parlour.warehouse.snapshot.contents import as_pattern, fill_tables
from parlour.warehouse.snapshot.freshness import files_stamp, outdated_plugins, views_stamp
from parlour.warehouse.snapshot.losses import warn_of_losses
from parlour.warehouse.snapshot.schema import create_schema
from parlour.warehouse.views import Catalog

# DuckDB 1.x can open this storage version too. A file that is built aside needs no log.
_NEW_FILE = "STORAGE_VERSION 'v1.2.0', BLOCK_SIZE 16384, RECOVERY_MODE 'no_wal_writes'"


def publish(workspace: Workspace, catalog: Catalog) -> None:
    """Merges small files, and renews the snapshot."""
    from parlour.warehouse.files import merge_files

    with workspace.locked():
        settle_runs(workspace)
        merge_files(workspace)
        # Taken first: whatever is written meanwhile then leaves the snapshot stale, not wrong.
        stamp = f"{views_stamp(catalog)} {files_stamp(workspace)}"
        # Built among temporary files, as DuckDB cannot write to a path with a "?" in it.
        with TemporaryDirectory() as folder, workspace.writing(workspace.snapshot) as partial:
            built = Path(folder, "warehouse.duckdb")
            _build_file(built, workspace, catalog, stamp)
            shutil.copyfile(built, partial)
            partial.chmod(0o444)
            if _log_of(workspace).exists():
                workspace.set_aside(_log_of(workspace), "was left by a write to the snapshot")


@contextmanager
def opened(
    workspace: Workspace, catalog: Catalog, *, rebuilt: bool = False
) -> Iterator[Connection]:
    """A read-only connection to an up-to-date warehouse. With no workspace, to an empty one."""
    connection = None if rebuilt else _open_snapshot(workspace)
    if connection and not _is_fresh(connection, workspace, catalog):
        connection.close()
        connection = None
    if connection is None and workspace.exists and workspace.is_writable:
        try:
            publish(workspace, catalog)
            connection = _open_snapshot(workspace)
        except OSError as error:
            workspace.warn(f"The snapshot could not be renewed: {error}")
    if connection is None:
        connection = connect()
        create_schema(connection, catalog)
        fill_tables(connection, workspace, catalog)
    with connection:
        warn_of_losses(connection, workspace)
        yield connection


@contextmanager
def opened_empty(catalog: Catalog) -> Iterator[Connection]:
    """A connection to a throwaway warehouse that has every view, and neither rows nor files."""
    with TemporaryDirectory() as folder, _empty_snapshot(Path(folder, "empty"), catalog) as empty:
        yield empty


def _build_file(file: Path, workspace: Workspace, catalog: Catalog, stamp: str) -> None:
    try:
        with _empty_snapshot(file, catalog) as connection:
            fill_tables(connection, workspace, catalog)
            connection.execute(f"CREATE MACRO _stored.stamp() AS {literal(stamp)}; CHECKPOINT")
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise OSError(str(error)) from None


def _empty_snapshot(file: Path, catalog: Catalog) -> Connection:
    """Makes a database with the schema alone. That is slow, so a copy is kept in the cache."""
    name = f"snapshot-{views_stamp(catalog)}"
    if kept := read_cached(name):
        file.write_bytes(kept)
    else:
        with connect() as connection:
            _attach(connection, file, _NEW_FILE)
            create_schema(connection, catalog)
            connection.execute("CHECKPOINT")
        write_cached(name, file.read_bytes())
    connection = connect()
    _attach(connection, file, _NEW_FILE)
    return connection


def _open_snapshot(workspace: Workspace) -> Connection | None:
    if not workspace.exists or _log_of(workspace).exists():
        return None
    # A new database each time, since a process keeps seeing the file that it first opened.
    connection = connect()
    try:
        _attach(connection, workspace.snapshot, "READ_ONLY")
    except duckdb.Error:
        connection.close()
        return None
    connection.execute(f"SET VARIABLE workspace = {literal(as_pattern(workspace.root))}")
    return connection


def _is_fresh(connection: Connection, workspace: Workspace, catalog: Catalog) -> bool:
    try:
        [(stamp, outdated)] = connection.sql(
            "SELECT _stored.stamp(), plugin_ids FROM _stored.outdated_plugins"
        ).fetchall()
        if outdated != outdated_plugins(connection):
            return False
    except duckdb.Error:
        return False
    code, files = stamp.split()
    if code != views_stamp(catalog):
        return False
    if workspace.is_writable and (locks := run_locks(workspace)):
        return all(map(is_held, locks))  # A living run does its own publishing.
    return bool(files == files_stamp(workspace))


def _attach(connection: Connection, file: Path, options: str) -> None:
    connection.execute(f"ATTACH {literal(file)} AS warehouse (TYPE duckdb, {options})")
    connection.execute("USE warehouse")


def _log_of(workspace: Workspace) -> Path:
    return workspace.snapshot.with_name(f"{workspace.snapshot.name}.wal")
