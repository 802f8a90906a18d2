"""Merging and removing result files. Hold the workspace's lock."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from parlour.warehouse import Catalog, Workspace, connect
from parlour.warehouse.files import bundles, histogram_blocks, kept_games, records
from parlour.warehouse.views import core


def tidy(workspace: Workspace, catalog: Catalog) -> None:
    workspace.clear_abandoned()
    for kind in kept_games.kinds(workspace):
        kept_games.tidy(workspace, kind)
    for kind in bundles.kinds(workspace):
        bundles.tidy(workspace, kind)
    for source in [*core.SOURCES, *catalog.sources]:
        if source.form == "records" and records.is_crowded(workspace, source.kind):
            is_blocks = source.kind == histogram_blocks.KIND
            merge = histogram_blocks.in_fewest_blocks if is_blocks else _distinct
            records.rewrite(workspace, source.kind, merge)


def drop(workspace: Workspace, config_ids: Collection[str], *, games_only: bool) -> None:
    """Removes configurations with all their results, or only their games kept one by one."""

    def others(table: pa.Table) -> pa.Table:
        return table.filter(pc.invert(pc.is_in(table["config_id"], pa.array(list(config_ids)))))

    kept_games.drop(workspace, config_ids)
    if not games_only:
        for kind in bundles.kinds(workspace):
            bundles.drop(workspace, kind, config_ids)
        for kind in ("histograms", "exact", "solve_targets", "run_configs", "configs"):
            records.rewrite(workspace, kind, others)


def _distinct(table: pa.Table) -> pa.Table:
    with connect(given=table) as connection:
        return connection.sql("SELECT DISTINCT * FROM given").to_arrow_table()
