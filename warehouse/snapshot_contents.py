"""Builds the warehouse's tables and views in a database, from the result files."""

import glob
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from parlour.warehouse import run_records
from parlour.warehouse.catalog import Catalog, Source, View
from parlour.warehouse.connection import Connection, identifier, literal
from parlour.warehouse.freshness import outdated_plugins
from parlour.warehouse.views import core
from parlour.warehouse.workspace import Workspace

_PRIVATE = "Private, and may change in any release. Query the views in main."


def build(connection: Connection, workspace: Workspace, catalog: Catalog) -> None:
    """Hold the workspace's lock."""
    sources = [*core.SOURCES, *catalog.sources]
    connection.execute(f"BEGIN; CREATE SCHEMA _stored; {core.MACROS}")
    versions: dict[str, int] = {}
    for source in sources:
        if workspace.exists and (workspace.results / source.kind).exists():
            _add_source(connection, workspace, source, versions)
        else:
            _add_macro(connection, source, _no_rows(source.columns))
    _add_rows(connection, "runs", core.RUNS, run_records.read_all(workspace))
    _add_facts(connection, catalog, versions)
    _add_views(connection, [*core.VIEWS, *catalog.views])
    connection.execute("COMMIT")


def as_pattern(folder: Path) -> str:
    """DuckDB reads a path as a glob."""
    return glob.escape(str(folder))


def _add_source(
    connection: Connection, workspace: Workspace, source: Source, versions: dict[str, int]
) -> None:
    from parlour.warehouse.files import bundles, histogram_blocks, kept_games, parquet, records

    if source.form == "records":
        given = records.read_all(workspace, source.kind)
    else:
        if source.form == "games":
            files = kept_games.files(workspace, source.kind)
        else:
            latest = bundles.latest(workspace, source.kind)
            versions.update({config_id: version for config_id, (version, _) in latest.items()})
            files = [folder / f"{source.table}.parquet" for _, folder in latest.values()]
        if files and not source.copied:
            _add_macro(connection, source, _from_files(workspace, source, files))
            return
        tables = list(parquet.intact(workspace, files, parquet.read).values())
        given = parquet.joined(tables) if tables else None

    _add_table(connection, f"{source.name}_rows", source.columns)
    if given:
        connection.register("given", given)
        rows = histogram_blocks.TOTALS if source.kind == histogram_blocks.KIND else "FROM given"
        connection.execute(f"INSERT INTO _stored.{source.name}_rows BY NAME {rows}")
        connection.unregister("given")
    _add_macro(connection, source, f"FROM _stored.{source.name}_rows")


def _from_files(workspace: Workspace, source: Source, files: Sequence[Path]) -> str:
    """Paths are bound when a query runs: to the variable `workspace`, else to where it is now."""
    names = ", ".join(literal(file.relative_to(workspace.root)) for file in files)
    root = f"coalesce(getvariable('workspace'), {literal(as_pattern(workspace.root))})"
    paths = f"list_transform([{names}], lambda name: {root} || '/' || name)"
    read = f"read_parquet({paths}, hive_partitioning = false, union_by_name = true)"
    return f"{_no_rows(source.columns)} UNION ALL BY NAME FROM {read}"


def _no_rows(columns: Mapping[str, str]) -> str:
    typed = ", ".join(f"NULL::{kind} AS {identifier(name)}" for name, kind in columns.items())
    return f"SELECT {typed} WHERE false"


def _add_macro(connection: Connection, source: Source, query: str) -> None:
    connection.execute(f"CREATE MACRO _stored.{source.name}() AS TABLE {query}")


def _add_table(connection: Connection, name: str, columns: Mapping[str, str]) -> None:
    connection.execute(f"CREATE TABLE _stored.{name} AS {_no_rows(columns)}")
    _comment(connection, "TABLE", f"_stored.{name}", _PRIVATE, dict.fromkeys(columns, _PRIVATE))


def _add_rows(
    connection: Connection,
    name: str,
    columns: Mapping[str, str],
    rows: Sequence[Mapping[str, object]],
) -> None:
    _add_table(connection, name, columns)
    if rows:
        structs = f"from_json({literal(json.dumps(rows))}, {literal(json.dumps([columns]))})"
        connection.execute(f"INSERT INTO _stored.{name} SELECT row.* FROM unnest({structs}) t(row)")


def _add_facts(connection: Connection, catalog: Catalog, versions: Mapping[str, int]) -> None:
    """How much of each configuration is stored, and which code is today's."""
    amounts = [{"config_id": key, "amount": version} for key, version in versions.items()]
    _add_rows(connection, "amounts", {"config_id": "VARCHAR", "amount": "BIGINT"}, amounts)
    connection.execute("""
        INSERT INTO _stored.amounts
        SELECT config_id, max(games) FROM (
            SELECT config_id, metric, sum(games) AS games FROM _stored.histograms() GROUP BY ALL
        ) GROUP BY ALL
    """)
    revisions = [
        {"kind": kind, "game": game, "today": revision}
        for (kind, game), revision in catalog.revisions.items()
    ]
    types = {"kind": "VARCHAR", "game": "VARCHAR", "today": "BIGINT"}
    _add_rows(connection, "revisions", types, revisions)
    outdated = [{"plugin_ids": outdated_plugins(connection)}]
    _add_rows(connection, "outdated_plugins", {"plugin_ids": "VARCHAR[]"}, outdated)


def _add_views(connection: Connection, views: Sequence[View]) -> None:
    usual: dict[str, str] = {}
    for view in views:
        name = identifier(view.name)
        if view.arguments is not None:
            connection.execute(f"CREATE MACRO {name}({view.arguments}) AS TABLE {view.sql}")
            connection.execute(f"COMMENT ON MACRO TABLE {name} IS {literal(view.comment)}")
            continue
        connection.execute(f"CREATE VIEW {name} AS {view.sql}")
        known = {**usual, **view.columns}
        usual = {**view.columns, **usual}
        columns = connection.sql(f"FROM {name}").columns
        comments = {column: known[column] for column in columns if column in known}
        _comment(connection, "VIEW", name, view.comment, comments)


def _comment(
    connection: Connection, kind: str, name: str, comment: str, columns: Mapping[str, str]
) -> None:
    statements = [f"COMMENT ON {kind} {name} IS {literal(comment)}"]
    statements += [
        f"COMMENT ON COLUMN {name}.{identifier(column)} IS {literal(text)}"
        for column, text in columns.items()
    ]
    connection.execute(";".join(statements))
