"""Decides how long pieces of work are, and how many may be out as a deadline nears."""

import math
from dataclasses import dataclass

from parlour.tasks import Pace

_PIECES_A_SECOND = 25
"""With more slots than this, pieces get longer, so that the coordinator has little to do."""
_LONGEST = 40.0
"""The seconds at which they stop growing, since Ctrl-C or a kill loses each slot's piece."""
_SHORT = 4.0
"""Pieces of up to these seconds always have the next waiting, which a slot would miss."""
_STRETCH = 1.5
"""A piece can be this many times as long as was asked, as its size is rounded."""
_GRAINS = 16
"""A slot's first and last long pieces are cut to within this part of the usual length."""


@dataclass(frozen=True)
class Pacing:
    slots: int
    stop_after: float
    seconds_left: float
    """Until `stop_after`. Both may be infinite."""

    @property
    def most_out(self) -> float:
        """As many long pieces for each slot as can end by the deadline, and at least one."""
        if self._usual <= _SHORT or self.seconds_left == math.inf:
            return math.inf
        return self.slots * max(1, self.seconds_left // (_STRETCH * self._usual))

    def pace(self, *, jobs: int, ready: int, out: int, given: int) -> Pace:
        """Gives the pace for `jobs` jobs, of which `ready` want a slot.

        The run has so far `given` some pieces, of which `out` have not come back.
        """
        slots, left, seconds, grain = self.slots, self.seconds_left, self._usual, None
        if seconds <= _SHORT:  # Pieces that first wait for a slot should still end by the deadline.
            seconds = min(seconds, max(left / 5, seconds / 8))
        elif left < _STRETCH * seconds:  # Ever shorter ones would swamp the coordinator.
            seconds, grain = max(left, seconds / _GRAINS), seconds / _GRAINS
        elif given < slots:  # So would slots that ended all their pieces together.
            seconds, grain = seconds * (1 + 3 * given / slots) / 4, seconds / _GRAINS
        # Every job should get a few more turns before the deadline.
        if (turn := left * slots / (4 * jobs + 4)) < seconds:
            seconds, grain = turn, None
        # Jobs that each cut their last work small enough for every slot would swamp it as well.
        share = min(slots, max(_PIECES_A_SECOND, 4 * slots // max(1, ready)))
        return Pace(max(0.01, seconds), share, slots - out - ready + 1, grain)

    @property
    def _usual(self) -> float:
        """The seconds of a piece. A brief run has several, so that a job which starts late runs."""
        seconds = min(max(1, self.slots / _PIECES_A_SECOND), _LONGEST)
        return min(seconds, max(self.stop_after / 5, _SHORT))
