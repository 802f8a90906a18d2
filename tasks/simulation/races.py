"""Ranks simulated strategies: side by side, or as rivals at one table."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from parlour.base import digest, heading_of
from parlour.games.contract import Figure, simulation_of
from parlour.tasks import Configuration, Lead, Race, table_label
from parlour.tasks.keys import titled
from parlour.tasks.simulation.matchups import ReadDifferences, Sample, leads_in

Histogram = Mapping[int, int]
_NO_RISK = 1e-7
"""A lead that lasts at this risk does so in the largest sweep, and needs no pairing."""


class Side(NamedTuple):
    """A strategy at a table of rivals."""

    name: str
    seats: int
    games: int
    """The number of games that count for this strategy, such as those that it won."""


def sides_at(figure: Figure, seats: Sequence[str], histogram: Histogram) -> list[Side]:
    """Gives a table's strategies, best first, from the histogram of the figure's `seat_metric`."""
    sides = [
        Side(name, seats.count(name), sum(histogram.get(n, 0) for n in _places(name, seats)))
        for name in dict.fromkeys(seats)
    ]
    return sorted(sides, key=lambda side: figure.badness(side.games / side.seats))


def lead_at_table(best: Side, other: Side, games: int) -> Lead:
    """In percentage points for each seat. One made-up game keeps the error above 0."""
    gap = (best.games / best.seats - other.games / other.seats) / games
    spread = (best.games / best.seats**2 + other.games / other.seats**2) / games - gap**2
    return Lead(100 * abs(gap), 100 * math.sqrt((spread + 1 / games) / games), games)


def race_key(table: Configuration) -> str:
    """Gives the key of the race that a table is in. Rivals race at their own table."""
    if simulation_of(table.game).rivals:
        return table.config_id
    return digest(table.game, table.options, table.seed)


def races_among(
    played: Sequence[Configuration],
    histograms: Mapping[tuple[str, str], Histogram],
    exact: Mapping[tuple[str, str], Mapping[int, float]],
    reader_for: Callable[[str], ReadDifferences],
    new_ids: Collection[str],
) -> Iterator[Race]:
    """One for each mixed table of rivals, and for each set of rules that several others played.

    `histograms` and `exact` are by configuration and metric, and `reader_for` takes a game.
    """
    by_game: dict[str, dict[str, dict[Configuration, Sample]]] = defaultdict(dict)
    for each in played:
        simulation = simulation_of(each.game)
        if simulation.rivals:
            yield from _at_one_table(each, histograms, each.config_id in new_ids)
        elif histogram := histograms.get(key := (each.config_id, simulation.main_figure.metric)):
            seeds = {each.seed: (each.config_id, sum(histogram.values()))}
            own = by_game[each.game].setdefault(race_key(each), {})
            own[each] = Sample(histogram, exact.get(key, {}), seeds)
    for game, by_rules in by_game.items():
        contested = {key: own for key, own in by_rules.items() if len(own) > 1}
        yield from _side_by_side(game, contested, reader_for(game), new_ids)


def _at_one_table(
    table: Configuration, histograms: Mapping[tuple[str, str], Histogram], is_new: bool
) -> Iterator[Race]:
    figure = simulation_of(table.game).seat_figure
    histogram = figure and histograms.get((table.config_id, figure.seat_metric))
    if not (figure and histogram and len({seat.name for seat in table.seats}) > 1):
        return
    sides = sides_at(figure, [seat.name for seat in table.seats], histogram)
    leads = [lead_at_table(sides[0], other, sum(histogram.values())) for other in sides[1:]]
    names = [side.name for side in sides]
    yield Race(
        key=race_key(table),
        title=", ".join(titled(table.game, table.label, table.options)),
        names=names,
        leads=leads,
        lead_in_words=f"{leads[0].in_words} games in 100, seat for seat",
        newcomers=names if is_new else (),
    )


def _side_by_side(
    game: str,
    by_rules: Mapping[str, Mapping[Configuration, Sample]],
    read: ReadDifferences,
    new_ids: Collection[str],
) -> Iterator[Race]:
    figure = simulation_of(game).main_figure
    ranked = {
        key: sorted(own.items(), key=lambda each: figure.badness(each[1].value(figure)))
        for key, own in by_rules.items()
    }
    matchups = [[(own[0][1], other)] for own in ranked.values() for _, other in own[1:]]
    found = iter(leads_in(figure, matchups, read, lambda lead: lead.is_lasting(_NO_RISK)))
    for key, own in ranked.items():
        leads, first = list(islice(found, len(own) - 1)), own[0][0]
        names = {each: table_label(seat.name for seat in each.seats) for each, _ in own}
        yield Race(
            key=key,
            title=", ".join(filter(None, titled(game, first.rules_label, first.options))),
            names=list(names.values()),
            leads=leads,
            lead_in_words=f"{leads[0].in_words} in {heading_of(figure.name)}",
            newcomers=[name for each, name in names.items() if each.config_id in new_ids],
        )


def _places(name: str, seats: Sequence[str]) -> list[int]:
    return [place for place, seated in enumerate(seats) if seated == name]
