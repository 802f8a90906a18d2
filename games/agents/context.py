"""What a player is given besides the state: the game's number, and luck for each turn."""

from __future__ import annotations

from array import array
from hashlib import blake2b, shake_128
from random import Random

from parlour.games.contract import Ints

_FIRST_BYTES = 168
"""What SHAKE gives for one round of its work."""


class GameContext:
    """One game's luck. It is a one-way hash, so it leads neither to the deal nor to other turns."""

    __slots__ = ("_cursor", "_secret", "draws", "game_index")

    def __init__(self, key: int, game_index: int, cursor: Ints | None = None) -> None:
        self.game_index, self._secret = game_index, b"%d %d" % (key, game_index)
        self._cursor = cursor
        self.draws = array("I", shake_128(self._secret).digest(_FIRST_BYTES))
        """32 bits for each of the first turns, which `random` reads in place of slower `luck`."""

    def draw_up_to(self, turn: int) -> None:
        """Lengthens `draws` to past this turn."""
        self.draws = array("I", shake_128(self._secret).digest(4 * self.draws.itemsize * turn))

    def luck(self, turn: int) -> int:
        """Gives a turn's whole number. It is under 2**53, so any language reads it from JSON."""
        hashed = blake2b(b"%b %d" % (self._secret, turn), digest_size=8).digest()
        return int.from_bytes(hashed) >> 11

    def rng(self, turn: int) -> Random:
        """Gives a new generator for a turn."""
        return Random(self.luck(turn))

    def restart_clock(self) -> None:
        """Tells a guard that a search is getting on, so its time is not held against the game."""
        if self._cursor is not None and len(self._cursor) > 1:
            self._cursor[1] += 1
