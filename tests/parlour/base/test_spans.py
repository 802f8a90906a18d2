from collections import Counter

import pyarrow as pa
from hypothesis import given, settings, strategies as st

from parlour.base.spans import grid_blocks, union, without
from parlour.warehouse.connection import over_tables
from parlour.warehouse.files import histogram_blocks
from parlour.warehouse.files.histogram_blocks import HISTOGRAM_TOTALS

spans = st.lists(st.builds(lambda a, n: range(a, a + n), st.integers(0, 200), st.integers(1, 90)))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)


def numbers(ranges):
    return [number for span in ranges for number in span]


@seeded
@given(spans, spans)
def test_spans_behave_as_sets(some, others):
    assert numbers(union(some)) == sorted(set(numbers(some)))
    left = without(union(some), union(others))
    assert numbers(left) == sorted(set(numbers(some)) - set(numbers(others)))


@seeded
@given(spans)
def test_blocks_lie_on_the_grid_and_cover_the_spans(some):
    blocks = list(grid_blocks(some))
    assert numbers(blocks) == numbers(some)
    assert all(len(block).bit_count() == 1 and block.start % len(block) == 0 for block in blocks)


@seeded
@given(spans.filter(bool))
def test_each_game_counts_once_however_blocks_overlap_and_after_merging(some):
    table = pa.Table.from_pylist(
        [
            {"config_id": config_id, "first_game": block.start, "block_size": len(block)}
            | {"metric": "m", "value": value, "games": games}
            for config_id in "ab"
            for block in grid_blocks(some)
            for value, games in Counter(game % 7 for game in block).items()
        ]
    )
    expected = Counter(game % 7 for game in numbers(union(some)))
    merged = histogram_blocks.in_fewest_blocks(table)
    for stored in (table, merged, pa.concat_tables([table, merged])):
        with over_tables(given=stored) as connection:
            query = f"SELECT value, games FROM ({HISTOGRAM_TOTALS}) WHERE config_id = 'b'"
            assert dict(connection.sql(query).fetchall()) == expected
    assert set(merged["first_game"].to_pylist()) == {b.start for b in grid_blocks(union(some))}
