"""Merging and removing result files. Hold the workspace's lock."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from parlour.warehouse import _bundles, _core_views, _games, _histograms, _records
from parlour.warehouse._catalog import Catalog
from parlour.warehouse._connection import connect
from parlour.warehouse._workspace import Workspace


def tidy(workspace: Workspace, catalog: Catalog) -> None:
    workspace.clear_abandoned()
    for kind in _games.kinds(workspace):
        _games.tidy(workspace, kind)
    for kind in _bundles.kinds(workspace):
        _bundles.tidy(workspace, kind)
    for source in [*_core_views.SOURCES, *catalog.sources]:
        if source.form == "records" and _records.is_crowded(workspace, source.kind):
            is_blocks = source.kind == _histograms.KIND
            merge = _histograms.in_fewest_blocks if is_blocks else _distinct
            _records.rewrite(workspace, source.kind, merge)


def drop(workspace: Workspace, config_ids: Collection[str], *, games_only: bool) -> None:
    """Removes configurations with all their results, or only their games kept one by one."""

    def others(table: pa.Table) -> pa.Table:
        return table.filter(pc.invert(pc.is_in(table["config_id"], pa.array(list(config_ids)))))

    _games.drop(workspace, config_ids)
    if not games_only:
        for kind in _bundles.kinds(workspace):
            _bundles.drop(workspace, kind, config_ids)
        for kind in ("histograms", "exact", "solve_targets", "run_configs", "configs"):
            _records.rewrite(workspace, kind, others)


def _distinct(table: pa.Table) -> pa.Table:
    with connect(given=table) as connection:
        return connection.sql("SELECT DISTINCT * FROM given").to_arrow_table()
