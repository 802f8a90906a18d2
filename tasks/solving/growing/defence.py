"""One player's policy, and the tree on which it is trained against the other player.

Each player has such a tree. The attacker soon gets every move that gains anything, and the defender
only those that gain most, on trial. So the defender keeps to lines that have been tested, and the
tree stays far smaller than one that both players share.
"""

from dataclasses import dataclass, field
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.tasks.solving.growing.best_response import Responder, respond
from parlour.tasks.solving.growing.bets import Bets
from parlour.tasks.solving.growing.edges import ENDS, TRIAL_PACE, Edges, stack_for
from parlour.tasks.solving.growing.growth_limits import judging_gap, most_edges
from parlour.tasks.solving.growing.regret_updates import Step, Tables, update
from parlour.tasks.solving.growing.reshaping import bare_start, most_edges_of_a_defence, move_rows
from parlour.tasks.solving.growing.reshaping import with_edges_added
from parlour.tasks.solving.growing.rounding import Rounded, rounded_policy

_ATTACKER_GROWTH, _DEFENDER_GROWTH = 0.2, 0.27
"""The edges that a check may add for each, as shares of the tree."""
_LATE_GROWTH, _LEAST_LATE_EDGES = 80, 1000
"""The defender's share is also at most the first over the iteration, which keeps it to the best
moves, but not if that is fewer edges than the second."""
_FEWEST_ADDED = 400
"""A smaller tree grows as if it had this many edges."""
_ATTACKER_LEAST_CHANCE, _DEFENDER_LEAST_CHANCE = 0.02, 0.01
_LEAST_WORTH = 1e-12
_DEFENDER_BAR = 1500
"""The defender's moves must be worth this over the cube of the iteration. Each new one unsettles
the policy for a while, so adding all that seem to gain anything keeps it from converging."""
_SETBACK = 0.25
"""A check that is worse than the best by this share of the NashConv begins a rest from growing."""
_REST, _GROWTH_BETWEEN_RESTS = 0.5, 0.1
"""How long a rest lasts, and how long the defender then grows at least, as shares of the past."""
_MOST_DROPPED = 0.005
"""The share of an infoset under which a move is left out of the policy. It falls with NashConv."""
_QUICKENING = 10
"""What a check multiplies the pace of a move on trial by, up to 1."""
_EXPLORE_EVERY = 4
_AVERAGE_POWER = 12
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
    rests_until: int = 0
    """The iteration from which the defender may add moves again."""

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
        self, bets: Bets, singles: Bets, iteration: int, nash_conv: float, most_cells: float
    ) -> bool:
        """Judges the average strategy, and adds the moves that gain most. False if short of room.

        `nash_conv` is that of both trees' best policies before this check.
        """
        edges, stack = self.edges, stack_for(bets)
        least = min(_MOST_DROPPED, nash_conv / 4)
        policy = rounded_policy(singles, edges, self.tables.average, least)
        worth = np.zeros((2, len(edges), bets.tallies), np.float32)
        attacker = Responder(1 - self.defender, True, _ATTACKER_LEAST_CHANCE, worth[0])
        concedes = respond(bets, edges, policy, stack, attacker)
        if concedes < self.concedes:
            self.best = Proved(concedes, edges.copy(), policy)
        may_rest = iteration >= self.rests_until * (1 + _GROWTH_BETWEEN_RESTS)
        if may_rest and concedes > self.concedes + _SETBACK * nash_conv:
            self.rests_until = int(iteration * (1 + _REST))

        size, each = max(len(edges), _FEWEST_ADDED), most_edges_of_a_defence(bets)
        added, has_room = np.zeros(worth[1].shape, np.bool_), True
        if iteration >= self.rests_until and len(edges) < most_edges(iteration, bets.widest):
            defender = Responder(self.defender, False, _DEFENDER_LEAST_CHANCE, worth[1])
            respond(bets, edges, policy, stack, defender)
            wanted = _moves_wanted(worth[1], size, each, iteration)
            room = (most_cells / _ROOM_FOR_ATTACK - self.cells) / bets.widest / each
            added, has_room = _worthiest(worth[1], min(wanted, room)), wanted <= room
        room = ((most_cells - self.cells) / bets.widest - each * np.count_nonzero(added)) / 2
        added |= _worthiest(worth[0], min(_ATTACKER_GROWTH * size, room))
        self._set_paces(bets, policy)
        self._add(singles, added, _fading(iteration))
        return has_room

    def _set_paces(self, bets: Bets, policy: Rounded) -> None:
        """Quickens the moves on trial, and puts those that the defender does not play back on it.

        The attacker learns nothing below such a move, so what it seems to gain cannot be trusted.
        """
        edges = self.edges
        movers = bets.positions["mover"][edges["position"][edges["parent"]]]
        is_idle = (movers == self.defender) & ~policy.is_played & (edges["count"] != ENDS)
        edges["pace"] = np.where(is_idle, TRIAL_PACE, np.minimum(edges["pace"] * _QUICKENING, 1))

    def _add(self, bets: Bets, added: NDArray[np.bool_], fading: float) -> None:
        self.edges, old_rows, cells = with_edges_added(bets, self.edges, added, self.defender)
        for table, scale in zip(self.tables, (1.0, fading), strict=True):
            table.resize(cells, refcheck=False)  # In place, so that no second copy is needed.
            move_rows(self.edges, old_rows, table, scale)


def _moves_wanted(worth: NDArray[np.float32], size: int, edges_each: int, iteration: int) -> float:
    """Gives how many moves the defender would add to a tree of this size, given the memory."""
    late = max(_LATE_GROWTH * size / iteration, _LEAST_LATE_EDGES)
    worthy = np.count_nonzero(worth > max(_LEAST_WORTH, _DEFENDER_BAR / iteration**3))
    return min(min(_DEFENDER_GROWTH * size, late) / edges_each, int(worthy))


def _fading(iteration: int) -> float:
    """What the average so far is multiplied by. Whole powers have the same bits on every CPU."""
    return float(iteration**_AVERAGE_POWER / (iteration + judging_gap(iteration)) ** _AVERAGE_POWER)


def _worthiest(worth: NDArray[np.float32], count: float) -> NDArray[np.bool_]:
    """Marks up to `count` places with the highest worth. Of equals, the first come first."""
    places = np.flatnonzero(worth > _LEAST_WORTH)
    order = np.argsort(-worth.ravel()[places], kind="stable")
    marked = np.zeros(worth.shape, np.bool_)
    marked.ravel()[places[order[: max(0, int(count))]]] = True
    return marked
