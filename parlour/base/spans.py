"""Sets of game numbers as sorted ranges, and the grid of blocks that histograms are kept on.

A block's size is a power of two and its start a multiple of its size. So two blocks either lie
apart or one holds the other, and then the fuller supersedes it; and any number of games that are
played without a gap fits in a few dozen blocks.
"""

from collections.abc import Iterable, Iterator, Sequence


def union(spans: Iterable[range]) -> list[range]:
    joined: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if joined and span.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, span.stop))
        else:
            joined.append(span)
    return joined


def without(spans: Iterable[range], removed: Sequence[range]) -> list[range]:
    """The spans less those `removed`, which must be sorted as `union` gives them."""
    left = []
    for span in spans:
        start = span.start
        for hole in removed:
            left.append(range(start, min(hole.start, span.stop)))
            start = max(start, hole.stop)
        left.append(range(start, span.stop))
    return list(filter(None, left))


def total(spans: Iterable[range]) -> int:
    return sum(map(len, spans))


def grid_blocks(spans: Iterable[range]) -> Iterator[range]:
    """The fewest blocks that make up the spans."""
    for span in spans:
        start = span.start
        while start < span.stop:
            largest_that_fits = 1 << (span.stop - start).bit_length() - 1
            # `start & -start` is the largest power of two that divides the start.
            size = min(largest_that_fits, start & -start or largest_that_fits)
            yield range(start, start + size)
            start += size
