"""Who meets whom in a tournament, and at which tables."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from parlour.games.contract import Figure, Rules, simulation_of
from parlour.tasks import Configuration, SeatChoice
from parlour.tasks.players import forfeiting
from parlour.tasks.simulation import configuration_of
from parlour.tasks.tournaments.mixed_tables import Sides, mixed_tables

Tables = Mapping[Sides, Configuration]
"""A table's key is its entrant's number. Among rivals it is two or more, the first seat's first."""


@dataclass(frozen=True, kw_only=True)
class Seating:
    """The entrants of one tournament, and the way in which they are to meet."""

    game: str
    rules: Rules
    seed: int
    figure: Figure
    entrants: Sequence[SeatChoice]
    rivals: int = 0
    """In a gauntlet, how many of the last entrants are those whom the others play."""
    is_mixed: bool = False
    forfeit_after: float | None = None
    """If a fault loses only its game, the time limit, on which the results then depend."""
    words: Sequence[str] = ()
    """The keys that make it other than a plain round of pairs, for its label and its id."""

    @property
    def fewest(self) -> int:
        """The entrants that it takes to fill a table."""
        return self.rules.seat_count if self.is_mixed else 2

    @cached_property
    def tables(self) -> Tables:
        return {sides: self._table(sides) for sides in self._sides()}

    @property
    def label(self) -> str:
        return " ".join(
            filter(None, [self.among_itself(self.entrants[0]).rules_label, *self.words])
        )

    def among_itself(self, entrant: SeatChoice) -> Configuration:
        return self._configuration([entrant])

    def without(self, numbers: Collection[int]) -> Self | None:
        """Gives the tournament of the other entrants, or None if they are too few."""
        left = [n for n in range(len(self.entrants)) if n not in numbers]
        rivals = sum(map(self.is_rival, left))
        if len(left) < self.fewest or (self.rivals and rivals in (0, len(left))):
            return None
        return replace(self, entrants=[self.entrants[n] for n in left], rivals=rivals)

    def is_rival(self, number: int) -> bool:
        return number >= len(self.entrants) - self.rivals

    def _sides(self) -> list[Sides]:
        count = len(self.entrants)
        if not self.is_mixed:
            pairs = itertools.permutations(range(count), 1 + simulation_of(self.game).rivals)
            return [s for s in pairs if not self.rivals or sum(map(self.is_rival, s)) == 1]
        # A game keeps its winner, or else the payoff of its first seat alone.
        return mixed_tables(count, self.rules.seat_count, by_first_seat=not self.figure.seat_metric)

    def _table(self, sides: Sides) -> Configuration:
        seats = [self.entrants[n] for n in sides]
        if not (self.forfeit_after and any(seat.plugin for seat in seats)):
            return self._configuration(seats)
        table = self._configuration([forfeiting(seat, self.forfeit_after) for seat in seats])
        return replace(table, label=f"{table.label} on_error=forfeit")

    def _configuration(self, sides: Sequence[SeatChoice]) -> Configuration:
        seats = itertools.islice(itertools.cycle(sides), self.rules.seat_count)
        return configuration_of(self.game, self.rules, tuple(seats), self.seed, vets=False)


def is_amount(figure: Figure) -> bool:
    """Tells whether a figure is the mean of something of which more is better, and no share."""
    return figure.higher_is_better and not figure.within


def names_at(tables: Tables) -> dict[int, str]:
    """Gives each entrant's name by its number, with the mark of any policies that it plays."""
    return {n: each.seats[at].name for sides, each in tables.items() for at, n in enumerate(sides)}
