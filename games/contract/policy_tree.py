"""One player's policy in a game that has default moves, told by the moves that are not those."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SLIP = 1e-15
"""The chance that is allowed a move which a policy never makes, so that beliefs exist after it."""


class PolicyTree(NamedTuple):
    """The player's moves, and the other's that lead to them. A move comes after its parent.

    Whatever chance a hand has left at a turn goes to the default move, as does all off the tree.
    """

    parents: NDArray[np.int64]
    """For each move, the one before it, or -1."""
    actions: Sequence[str]
    entries_from: NDArray[np.int64]
    """Where each move's entries begin, and the last one's end. The other's moves have none."""
    hands: NDArray[np.int64]
    """For each entry, a hand that makes the move, in rising order."""
    chances: NDArray[np.float64]

    def moves_after(self, history: Sequence[str], hands: int) -> dict[str, NDArray[np.float64]]:
        """Each hand's chance of each move that follows these, but for the default move."""
        import numpy as np

        following = np.flatnonzero(self.parents == -1)
        for action in history:
            taken = next(
                (move for move in following.tolist() if self.actions[move] == action), None
            )
            if taken is None:
                return {}
            following = np.flatnonzero(self.parents == taken)
        entries = {
            self.actions[m]: slice(*self.entries_from[m : m + 2]) for m in following.tolist()
        }
        return {
            action: np.bincount(self.hands[own], self.chances[own], hands).astype(float)
            for action, own in entries.items()
        }
