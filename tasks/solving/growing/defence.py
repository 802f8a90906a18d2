"""One player's policy, and the tree on which it is trained against the other player.

Each player has such a tree. The attacker soon gets every move that gains anything, and the defender
only a few at a time. So the defender keeps to lines that have been tested, and the tree stays far
smaller than one that both players share.
"""

from dataclasses import dataclass, field
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.tasks.solving.growing.best_response import Responder, respond
from parlour.tasks.solving.growing.bets import Bets
from parlour.tasks.solving.growing.edges import Edges, stack_for
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY, most_edges
from parlour.tasks.solving.growing.regret_updates import Step, Tables, update
from parlour.tasks.solving.growing.reshaping import bare_start, move_rows, with_edges_added
from parlour.tasks.solving.growing.rounding import Rounded, rounded_policy

_ATTACKER_GROWTH, _DEFENDER_GROWTH = 0.1, 0.015
"""The moves that a check may add, as shares of the tree."""
_FEWEST_ADDED = 200
"""A smaller tree grows as if it had this many edges."""
_ATTACKER_LEAST_CHANCE, _DEFENDER_LEAST_CHANCE = 0.02, 0.003
_LEAST_WORTH = 1e-12
_EXPLORE_EVERY = 4
_AVERAGE_POWER = 20
"""Iteration t weighs about t to this power in the average, as earlier ones had a smaller tree."""
_ROOM_FOR_ATTACK = 1.1


class Proved(NamedTuple):
    """A policy, and the most that the other player can expect against it."""

    concedes: float
    edges: Edges
    policy: Rounded


def _no_cells() -> NDArray[np.float32]:
    return np.zeros(0, np.float32)


@dataclass
class Defence:
    defender: int
    edges: Edges = field(default_factory=bare_start)
    tables: Tables = field(default_factory=lambda: Tables(_no_cells(), _no_cells()))
    best: Proved | None = None

    @property
    def cells(self) -> int:
        return len(self.tables.regrets)

    @property
    def concedes(self) -> float:
        return self.best.concedes if self.best else inf

    def iterate(self, singles: Bets, iteration: int) -> None:
        if not self.cells:
            openings = np.diff(singles.raises_from[: singles.tallies + 1]) > 0
            self._add(singles, openings[None, :], 0.0)
        stack, growth = stack_for(singles), iteration * sqrt(iteration)
        for player in (0, 1):
            step = Step(player, growth / (growth + 1), iteration % _EXPLORE_EVERY == 0)
            update(singles, self.edges, self.tables, stack, step)

    def check_and_grow(
        self, bets: Bets, singles: Bets, iteration: int, least: float, most_cells: float
    ) -> bool:
        """Judges the average strategy, and adds the moves that gain most. False if short of room.

        Moves that have less than the share `least` of their infoset are left out of the policy.
        """
        edges, stack = self.edges, stack_for(bets)
        policy = rounded_policy(singles, edges, self.tables.average, least)
        worth = np.zeros((2, len(edges), bets.tallies), np.float32)
        attacker = Responder(1 - self.defender, True, _ATTACKER_LEAST_CHANCE, worth[0])
        concedes = respond(bets, edges, policy, stack, attacker)
        if concedes < self.concedes:
            self.best = Proved(concedes, edges.copy(), policy)

        size = max(len(edges), _FEWEST_ADDED)
        room = (most_cells - self.cells) / (2 * bets.widest)
        added = _worthiest(worth[0], int(min(_ATTACKER_GROWTH * size, room)))
        has_room = self.cells * _ROOM_FOR_ATTACK < most_cells
        if has_room and len(edges) < most_edges(iteration):
            defender = Responder(self.defender, False, _DEFENDER_LEAST_CHANCE, worth[1])
            respond(bets, edges, policy, stack, defender)
            added |= _worthiest(worth[1], int(_DEFENDER_GROWTH * size))
        self._add(singles, added, (iteration / (iteration + CHECK_EVERY)) ** _AVERAGE_POWER)
        return has_room

    def _add(self, bets: Bets, added: NDArray[np.bool_], fading: float) -> None:
        self.edges, old_rows, cells = with_edges_added(bets, self.edges, added)
        for table, scale in zip(self.tables, (1.0, fading), strict=True):
            table.resize(cells, refcheck=False)  # In place, so that no second copy is needed.
            move_rows(self.edges, old_rows, table, scale)


def _worthiest(worth: NDArray[np.float32], count: int) -> NDArray[np.bool_]:
    """Marks up to `count` places with the highest worth. Of equals, the first come first."""
    places = np.flatnonzero(worth > _LEAST_WORTH)
    order = np.argsort(-worth.ravel()[places], kind="stable")
    marked = np.zeros(worth.shape, np.bool_)
    marked.ravel()[places[order[: max(0, count)]]] = True
    return marked
