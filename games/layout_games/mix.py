"""Strategies for games that are played from their layout: each move's chance at each infoset."""

from __future__ import annotations

import difflib
import inspect
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted
from parlour.games.compiler import Rule, Strategy, about_of
from parlour.games.layout_games.policy_files import InfosetKey, PolicyRows, read_policy_file

SOLVE_KEYS = ("algorithm", "iterations", "target", "gain_target", "seed")
"""Those that `solved` may be given, to name a solve."""


class Mix(Strategy):
    """Plays by `function(infoset, moves)`, which gives a dict of each move's chance.

    It is plain Python, and is asked once for each infoset. A move that is left out has no chance.
    Further arguments, with defaults, are parameters.
    """

    def __init__(self, function: Callable[..., Mapping[str, float]], *, about: str = "") -> None:
        if not callable(function) or len(inspect.signature(function).parameters) < 2:
            raise BadInput("Mix takes a function of an infoset and its moves.")
        super().__init__({}, about=about or about_of(function))
        self._function = function
        from_the_moves: Any = partial(function, "")
        from_the_moves.__name__ = getattr(function, "__name__", "the function")
        self.parameters = dict(Rule(from_the_moves).parameters)

    @staticmethod
    def from_file(file: str | Path, *, about: str = "") -> Mix:
        """Plays by a table with the columns `infoset`, `action` and `probability`.

        The name is taken from the folder of the calling file.
        """
        path = Path(sys._getframe(1).f_globals.get("__file__", "")).parent / file
        rows, places = read_policy_file(path)
        return TableMix(rows, about or f"Plays by the table in {path.name}.", places)

    def _chances(
        self, player: int, infoset: str, moves: Sequence[str], values: Mapping[str, Any]
    ) -> Mapping[str, float] | None:
        return self._function(infoset, list(moves), **values)


class TableMix(Mix):
    def __init__(self, rows: PolicyRows, about: str, places: Mapping[InfosetKey, str] = {}) -> None:
        Strategy.__init__(self, {}, about=about)
        self._rows, self._places = rows, places

    def refuse_stray_rows(self, infosets: Collection[tuple[int, str]]) -> None:
        """Raises `BadInput` if the file has all these infosets, by player and name, and another.

        A file that lacks one may be for another game, and is refused when it is played.
        """
        if any(self._chances(player, name, (), {}) is None for player, name in infosets):
            return
        known = {*infosets, *((None, name) for _, name in infosets)}
        for player, name in (key for key in self._places if key not in known):
            owner = "these rules have" if player is None else f"player {player} has"
            near = difflib.get_close_matches(name, {n for p, n in known if p == player}, n=1)
            raise BadInput(
                f"{self._places[player, name]}: {owner} no infoset {quoted(name)}."
                + "".join(f" Did you mean {quoted(each)}?" for each in near)
            )

    def _chances(
        self, player: int, infoset: str, moves: Sequence[str], values: Mapping[str, Any]
    ) -> Mapping[str, float] | None:
        return self._rows.get((player, infoset), self._rows.get((None, infoset)))


def _evenly(infoset: str, moves: Sequence[str]) -> dict[str, float]:
    """Makes each legal move equally often."""
    return dict.fromkeys(moves, 1 / len(moves))


SOLVED = TableMix({}, "Plays the best stored solve, or one that is named: solved(iterations=100).")
SOLVED.takes_policy_tables = True
STRATEGIES = {"random": Mix(_evenly), "solved": SOLVED}
