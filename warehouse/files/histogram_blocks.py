"""Histograms by block. Each game counts once, however the stored blocks overlap."""

from collections import defaultdict
from collections.abc import Collection

import pyarrow as pa

from parlour.base import grid_blocks, union, without
from parlour.warehouse import HISTOGRAMS, Workspace, over_tables
from parlour.warehouse.files.records import read_records

_STANDING = """
    SELECT DISTINCT config_id, first_game, block_size, metric, value, games
    FROM given SEMI JOIN (
        FROM (SELECT DISTINCT config_id, first_game, block_size FROM given)
        QUALIFY first_game + block_size > coalesce(max(first_game + block_size) OVER (
            PARTITION BY config_id ORDER BY first_game, block_size DESC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ), 0)
    ) USING (config_id, first_game, block_size)
"""
"""The rows of `given` whose block no fuller one holds. Copies of a block are equal."""

HISTOGRAM_TOTALS = f"""
    SELECT config_id, metric, value, sum(games)::BIGINT AS games FROM ({_STANDING}) GROUP BY ALL
"""

_BLOCK = ["config_id", "first_game", "block_size"]


def games_counted(workspace: Workspace) -> dict[str, list[range]]:
    """For each configuration, the game numbers that are in its histograms."""
    return _spans(read_records(workspace, HISTOGRAMS))


def histograms_of(
    workspace: Workspace, config_ids: Collection[str]
) -> dict[tuple[str, str], dict[int, int]]:
    """The histograms of some configurations, by configuration and metric."""
    found: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    if config_ids and (table := read_records(workspace, HISTOGRAMS)):
        wanted = pa.table({"config_id": list(config_ids)})
        with over_tables(given=table, wanted=wanted) as connection:
            query = f"FROM ({HISTOGRAM_TOTALS}) SEMI JOIN wanted USING (config_id)"
            for config_id, metric, value, games in connection.sql(query).fetchall():
                found[config_id, metric][value] = games
    return found


def in_fewest_blocks(table: pa.Table) -> pa.Table:
    """The same counts, with neighbouring blocks added up, so that size does not grow with games."""
    blocks = [
        {"config_id": config_id, "first_game": block.start, "block_size": len(block)}
        for config_id, spans in _spans(table).items()
        for block in grid_blocks(spans)
    ]
    with over_tables(given=table, fewest=pa.Table.from_pylist(blocks)) as connection:
        return connection.sql(f"""
            SELECT fewest.*, metric, value, sum(games)::BIGINT AS games
            FROM ({_STANDING}) ASOF JOIN fewest USING (config_id, first_game)
            GROUP BY ALL ORDER BY ALL
        """).to_arrow_table()


def blocks_lacking(ours: pa.Table, theirs: pa.Table) -> pa.Table:
    """The rows of their blocks that count any game which ours do not."""
    counted = _spans(ours)
    blocks = list(zip(*(theirs[name].to_pylist() for name in _BLOCK), strict=True))
    new = {
        (config_id, first, size)
        for config_id, first, size in set(blocks)
        if without([range(first, first + size)], counted.get(config_id, []))
    }
    return theirs.filter(pa.array([block in new for block in blocks], pa.bool_()))


def _spans(table: pa.Table) -> dict[str, list[range]]:
    distinct = table.select(_BLOCK).group_by(_BLOCK, use_threads=False).aggregate([])
    blocks = defaultdict(list)
    for config_id, first, size in zip(*(distinct[n].to_pylist() for n in _BLOCK), strict=True):
        blocks[config_id].append(range(first, first + size))
    return {config_id: union(spans) for config_id, spans in blocks.items()}
