"""Blocks of game numbers, as they are handed out and played.

A block's size is a power of two, and its start a multiple of its size. The warehouse says which
blocks are missing; halving is all that is done to them here, and that keeps them on its grid.
"""

from collections import deque
from collections.abc import Iterable


class GameRanges:
    """Blocks to play, lowest first."""

    def __init__(self, blocks: Iterable[range] = ()) -> None:
        self._blocks = deque(blocks)

    def __bool__(self) -> bool:
        return bool(self._blocks)

    @property
    def games(self) -> int:
        return sum(map(len, self._blocks))

    @property
    def first(self) -> int:
        return self._blocks[0].start

    def take_one(self, most: int) -> range:
        """Removes the first block, or as much of its start as holds at most `most` games."""
        block = self._blocks.popleft()
        while len(block) > most:
            half = len(block) // 2
            self._blocks.appendleft(block[half:])
            block = block[:half]
        return block

    def take(self, most: int, before: int) -> list[range]:
        """Removes up to `most` games, all with numbers under `before`."""
        taken = []
        while self and most > 0 and self.first < before:
            taken.append(self.take_one(min(most, before - self.first)))
            most -= len(taken[-1])
        return taken

    def take_all(self) -> list[range]:
        taken, self._blocks = list(self._blocks), deque()
        return taken

    def put_back(self, blocks: Iterable[range]) -> None:
        self._blocks = deque(sorted([*self._blocks, *blocks], key=lambda block: block.start))


def are_halves(low: range, high: range) -> bool:
    """Whether two blocks together make one."""
    return low.stop == high.start and len(low) == len(high) and low.start % (2 * len(low)) == 0
