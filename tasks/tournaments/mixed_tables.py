"""Chooses tables of different entrants that are balanced over seats and company.

Where there are too many orders to play them all, the design is cyclic: each of n - 1 first tables
is repeated n times, with every entrant moved on by one. So all sit in each seat equally often, and
two entrants meet as often as their distance comes up in the first tables.
"""

import itertools
import math
from collections.abc import Callable, Iterable
from functools import cache
from random import Random

Sides = tuple[int, ...]
"""The entrants at a table, by their numbers, from the first seat on."""

MOST_ORDERS = 120
"""Up to so many tables, every choice of entrants plays in every order."""
_MOST_STEPS = 30_000


@cache
def mixed_tables(entrants: int, seats: int, *, by_first_seat: bool = False) -> list[Sides]:
    """Gives the same tables on every machine, since stored games are found by them.

    If they are judged `by_first_seat`, each entrant's company is balanced over that seat too.
    """
    if math.perm(entrants, seats) <= MOST_ORDERS:
        return list(itertools.permutations(range(entrants), seats))
    if all(entrants % factor for factor in range(2, seats)):
        steps = (tuple(step * seat for seat in range(seats)) for step in range(1, entrants))
        return _moved_on(steps, entrants)
    if seats == 3:
        # No cyclic design is even for 10, 14, 18 and so on. So one for an entrant fewer is taken,
        # and the last entrant stands in for each player of its first tables in turn.
        last, fewer = entrants - 1, mixed_tables(entrants - 1, 3)
        joined = [(*t[:n], last, *t[n + 1 :]) for t in fewer[:last] for n in range(3)]
        return joined + fewer[last:]
    tables = _moved_on(_Search(entrants, seats).first_tables(), entrants)
    return [turned for each in tables for turned in _rotations(each)] if by_first_seat else tables


def _moved_on(first: Iterable[Sides], entrants: int) -> list[Sides]:
    return [tuple((n + by) % entrants for n in table) for table in first for by in range(entrants)]


def _rotations(table: Sides) -> list[Sides]:
    """Gives the table with each of its entrants in the first seat."""
    return [table[seat:] + table[:seat] for seat in range(len(table))]


class _Search:
    """Evens out the distances in the first tables, by making small changes that do no harm."""

    def __init__(self, entrants: int, seats: int) -> None:
        self._entrants, self._seats, self._random = entrants, seats, Random(0).random
        self._tables: list[Sides] = []
        self._shapes: set[Sides] = set()

    def first_tables(self) -> list[Sides]:
        while len(self._tables) < self._entrants - 1:
            table = tuple(
                sorted(range(self._entrants), key=lambda _: self._random())[: self._seats]
            )
            if shape := self._new_shape(table):
                self._tables.append(table)
                self._shapes.add(shape)
        self._even_out(lambda table: itertools.permutations(table, 2), self._with_a_newcomer)
        self._even_out(_neighbours, self._with_two_swapped)
        return self._tables

    def _even_out(
        self, pairs: Callable[[Sides], Iterable[Sides]], changed: Callable[[Sides], Sides]
    ) -> None:
        times = [0] * self._entrants
        """How often each distance comes up."""

        def count(table: Sides, change: int) -> int:
            """Counts a table in or out, and gives what that adds to the sum of squares."""
            growth = 0
            for a, b in pairs(table):
                growth += 2 * change * times[a - b] + 1
                times[a - b] += change
            return growth

        squares = sum(count(table, 1) for table in self._tables)
        least = sum(times) ** 2 // len(self._tables)
        for _ in range(_MOST_STEPS):
            if squares == least:
                return
            old = self._tables[place := self._below(len(self._tables))]
            new = changed(old)
            growth = count(old, -1) + count(new, 1)
            if growth <= 0 and (shape := self._new_shape(new)):
                self._shapes ^= {min(_rotations(self._gaps(old))), shape}
                self._tables[place], squares = new, squares + growth
            else:
                count(new, -1)
                count(old, 1)

    def _with_a_newcomer(self, table: Sides) -> Sides:
        seat, others = (
            self._below(self._seats),
            [n for n in range(self._entrants) if n not in table],
        )
        return (*table[:seat], others[self._below(len(others))], *table[seat + 1 :])

    def _with_two_swapped(self, table: Sides) -> Sides:
        order, a, b = list(table), self._below(self._seats), self._below(self._seats)
        order[a], order[b] = order[b], order[a]
        return tuple(order)

    def _new_shape(self, table: Sides) -> Sides | None:
        """Gives what stands for a table however it is moved on or turned, unless that is taken.

        One that turns into itself will not do either, as the same table would come up twice.
        """
        turned = set(_rotations(self._gaps(table)))
        return min(turned) if len(turned) == self._seats and not turned & self._shapes else None

    def _gaps(self, table: Sides) -> Sides:
        return tuple((b - a) % self._entrants for a, b in _neighbours(table))

    def _below(self, bound: int) -> int:
        """Python promises the same numbers in every version only of `random`."""
        return int(self._random() * bound)


def _neighbours(table: Sides) -> Iterable[Sides]:
    return zip(table, (*table[1:], table[0]), strict=True)
