"""Fills the snapshot's tables from the result files, and links it to the large ones."""

from __future__ import annotations

import glob
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.warehouse import BUNDLE_KINDS, PLAYED_VERSION, RECORD_KINDS, BundleKind, Columns
from parlour.warehouse import Connection, Workspace, best_first, identifier, literal, named_rows
from parlour.warehouse import playable_solves, read_runs
from parlour.warehouse.snapshot.freshness import outdated_plugins
from parlour.warehouse.snapshot.losses import LOSSES_SQL
from parlour.warehouse.snapshot.schema import FACTS, no_rows
from parlour.warehouse.views import Catalog

if TYPE_CHECKING:
    import pyarrow as pa

_SUPERSEDED = f"""
    SELECT config_id FROM _stored.configs() LEFT JOIN (
        SELECT config_id, flatten(list(pinned_versions))::VARCHAR AS pinned
        FROM _stored.run_configs() WHERE len(pinned_versions) > 0 GROUP BY ALL
    ) USING (config_id)
    WHERE (contains(params, '"policies"') OR contains(params, '"weights"')) AND NOT list_has_all(
        regexp_extract_all(coalesce(pinned, ''), '[0-9a-f]+:[0-9]+') || (
            SELECT coalesce(list(version), [])
            FROM (
                SELECT config_id || ':' || amount FROM _stored.amounts
                WHERE NOT contains(getvariable('beaten_solves'), config_id)
                UNION FROM _stored.lasting
            ) AS latest(version)
        ),
        regexp_extract_all(params, {literal(PLAYED_VERSION)}, 1)
    )
    UNION SELECT config_id FROM _stored.configs()
    WHERE NOT contains(params, '"plain-python"') AND (kind, game, seed, params::VARCHAR) IN (
        SELECT (kind, game, seed, replace(params, ', "plain-python": true', ''))
        FROM _stored.configs() WHERE contains(params, '"plain-python"')
    )
"""
"""The configurations that seat a policy or weights of which there is a later version, or none.

A solve by an earlier revision has none once it is beaten.
A version does not count if a run has asked for it by its printed name, or if it is `lasting`: it
comes with Parlour, or the later one does not continue it. Games that a plug-in's compiled code
played are superseded too, once its Python has had to play them.
"""


def fill_tables(connection: Connection, workspace: Workspace, catalog: Catalog) -> None:
    """Fills a database that has only its schema. Hold the workspace's lock."""
    connection.execute("BEGIN")
    versions = {}
    if workspace.exists and workspace.results.exists():  # Else Arrow need not be loaded.
        versions = _add_results(connection, workspace, catalog)
    _add_rows(connection, "runs", [run.model_dump(mode="json") for run in read_runs(workspace)])
    _add_facts(connection, catalog, versions)
    connection.execute("COMMIT")


def as_pattern(folder: Path) -> str:
    """A folder's path as DuckDB must be given it, since it reads paths as globs.

    No glob of its can match a backslash, but one that matches nothing is then tried as it stands.
    """
    return str(folder) if "\\" in str(folder) else glob.escape(str(folder))


def _add_results(connection: Connection, workspace: Workspace, catalog: Catalog) -> dict[str, int]:
    """Adds every kind of result, and gives the version of each solution and training."""
    from parlour.warehouse.files import HISTOGRAM_TOTALS, files_of_games, read_records
    from parlour.warehouse.files import solutions_not_continued

    for kind in reversed(RECORD_KINDS):
        query = HISTOGRAM_TOTALS if kind.in_blocks else kind.distinct_sql("given")
        _add_copy(connection, kind.name, [read_records(workspace, kind)], query)
    for game in catalog.simulated:
        files = files_of_games(workspace, game.kind)
        _add_link(connection, workspace, f"{game.name}_played", game.kind.columns, files)
    _add_rows(connection, "lasting", [{"version": v} for v in solutions_not_continued(workspace)])
    shown = (kind for kind in BUNDLE_KINDS if kind.copied)
    return dict(each for kind in shown for each in _add_bundles(connection, workspace, kind))


def _add_bundles(
    connection: Connection, workspace: Workspace, kind: BundleKind
) -> list[tuple[str, int]]:
    """Adds each configuration's latest, and gives its id and version."""
    from parlour.warehouse.files import latest_bundles, read_bundle

    bundles = {
        bundle: tables
        for bundle in latest_bundles(workspace, kind).values()
        if (tables := read_bundle(workspace, kind, bundle, kind.copied))
    }
    for name in kind.copied:
        copies = [tables[name] for tables in bundles.values()]
        _add_copy(connection, f"{kind.name}_{name}", copies, "FROM given")
    for name in kind.linked:
        files = [bundle.file_of(name) for bundle in bundles]
        _add_link(connection, workspace, f"{kind.name}_{name}", kind.tables[name], files)
    return [(bundle.config_id, bundle.version) for bundle in bundles]


def _add_copy(connection: Connection, name: str, tables: Sequence[pa.Table], query: str) -> None:
    """Gives `_stored.<name>()` the rows of a query over the tables, which it calls `given`."""
    import pyarrow as pa

    if any(tables):
        connection.register("given", pa.concat_tables(tables))
        connection.execute(f"INSERT INTO _stored.{name}_rows BY NAME {query}")
        connection.unregister("given")


def _add_link(
    connection: Connection, workspace: Workspace, name: str, columns: Columns, files: Sequence[Path]
) -> None:
    """Has `_stored.<name>()` read files: under the variable `workspace`, else where they are."""
    if files:
        names = ", ".join(literal(file.relative_to(workspace.root)) for file in files)
        root = f"coalesce(getvariable('workspace'), {literal(as_pattern(workspace.root))})"
        paths = f"list_transform([{names}], lambda name: {root} || '/' || name)"
        read = f"read_parquet({paths}, hive_partitioning = false, union_by_name = true)"
        rows = f"{no_rows(columns)} UNION ALL BY NAME FROM {read}"
        query = f"SELECT {', '.join(map(identifier, columns))} FROM ({rows})"
        connection.execute(f"CREATE OR REPLACE MACRO _stored.{name}() AS TABLE {query}")


def _add_rows(connection: Connection, name: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        structs = f"from_json({literal(json.dumps(rows))}, {literal(json.dumps([FACTS[name]]))})"
        connection.execute(f"INSERT INTO _stored.{name} SELECT row.* FROM unnest({structs}) t(row)")


def _add_facts(connection: Connection, catalog: Catalog, versions: Mapping[str, int]) -> None:
    """Adds how much of each configuration is stored, which code is today's, and what is lost."""
    amounts = [{"config_id": key, "amount": version} for key, version in versions.items()]
    _add_rows(connection, "amounts", amounts)
    connection.execute("""
        INSERT INTO _stored.amounts
        SELECT config_id, max(games) FROM (
            SELECT config_id, metric, sum(games) AS games FROM _stored.histograms() GROUP BY ALL
        ) GROUP BY ALL
        UNION ALL SELECT config_id, games FROM _stored.exploits()
    """)
    revisions = [
        {"kind": "simulate", "game": game.name, "today": game.revision, "has_exact": game.has_exact}
        for game in catalog.simulated
    ]
    revisions += [
        {"kind": kind, "game": game.name, "today": game.revision}
        for game in catalog.simulated
        for kind in ("exploit", "playtest", "playtest_skill")
    ]
    revisions += [
        {"kind": "train", "game": g.name, "today": g.learning_revision} for g in catalog.simulated
    ]
    _add_rows(connection, "revisions", revisions)
    shipped = (version.rpartition(":")[0] for game in catalog.simulated for version in game.shipped)
    _add_rows(connection, "lasting", [{"version": version} for version in shipped])
    _add_solves(connection, catalog)
    outdated = [{"plugin_ids": outdated_plugins(connection)}]
    _add_rows(connection, "outdated_plugins", outdated)
    connection.execute(f"INSERT INTO _stored.superseded {_SUPERSEDED}")
    connection.execute(f"INSERT INTO _stored.losses {LOSSES_SQL}")


def _add_solves(connection: Connection, catalog: Catalog) -> None:
    """Notes the solves that are current, and those that would be but for a better one."""
    configs = named_rows(connection, "FROM _stored.configs() WHERE kind = 'solve'")
    summaries = connection.sql("SELECT config_id, nash_conv FROM _stored.solutions_summary()")
    nash_convs = dict(summaries.fetchall())
    groups = playable_solves(configs, catalog.solve_revisions).values()
    best = {config_id for own in groups for config_id in best_first(own, nash_convs)[:1]}
    current = best | {each for own in groups for each, is_todays in own.items() if is_todays}
    rows = [{"config_id": each, "is_best": each in best} for each in sorted(current)]
    _add_rows(connection, "current_solves", rows)
    beaten = {each for own in groups for each in own} - current
    connection.execute(f"SET VARIABLE beaten_solves = {literal(' '.join(beaten))}")
