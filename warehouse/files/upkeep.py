"""Merges and prunes result files of every kind. Hold the workspace's lock."""

import re
from collections.abc import Collection
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from parlour.warehouse import BUNDLE_KINDS, CONFIGS, PLAYED_VERSION, RECORD_KINDS, RecordKind
from parlour.warehouse import Workspace, over_tables
from parlour.warehouse.files.bundles import merge_bundles, prune_bundles
from parlour.warehouse.files.histogram_blocks import in_fewest_blocks
from parlour.warehouse.files.kept_games import merge_games, prune_games, stored_games_kinds
from parlour.warehouse.files.parquet import MERGE_AT, files_of
from parlour.warehouse.files.plugin_data import prune_plugin_data
from parlour.warehouse.files.records import read_records, rewrite_records


def merge_files(workspace: Workspace) -> None:
    workspace.clear_abandoned()
    for games in stored_games_kinds(workspace):
        merge_games(workspace, games)
    played = versions_played(workspace)
    for bundles in BUNDLE_KINDS:
        merge_bundles(workspace, bundles, played)
    for records in RECORD_KINDS:
        if len(files_of(workspace, records.name)) >= MERGE_AT:
            rewrite_records(workspace, records, partial(_merged, records))


def versions_played(workspace: Workspace) -> set[str]:
    """The `id:version:hash` of each bundle that a stored configuration's seats play."""
    params = read_records(workspace, CONFIGS)["params"].to_pylist()
    found = re.finditer(PLAYED_VERSION, "".join(filter(None, params)))
    return {each[0].strip('"') for each in found}


def prune_files(workspace: Workspace, config_ids: Collection[str], *, games_only: bool) -> None:
    """Removes configurations with all their results, or only their games kept one by one."""

    def others(table: pa.Table) -> pa.Table:
        return table.filter(pc.invert(pc.is_in(table["config_id"], pa.array(list(config_ids)))))

    for games in stored_games_kinds(workspace):
        prune_games(workspace, games, config_ids)
    if games_only:
        return
    for records in reversed(RECORD_KINDS):
        if records is CONFIGS:  # Bundles refer to it, as the kinds before this one do.
            for bundles in BUNDLE_KINDS:
                prune_bundles(workspace, bundles, config_ids)
        if records.pruned:
            rewrite_records(workspace, records, others)
    prune_plugin_data(workspace)


def _merged(kind: RecordKind, table: pa.Table) -> pa.Table:
    if kind.in_blocks:
        return in_fewest_blocks(table)
    with over_tables(given=table) as connection:
        return connection.sql(kind.distinct_sql("given")).to_arrow_table()
