"""Ranks simulated strategies from their histograms: side by side, or as rivals at one table."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from parlour.base import Z, digest, heading_of, with_margin
from parlour.games.contract import Figure, simulation_of
from parlour.tasks import Configuration, Lead, Race, estimate, table_label
from parlour.tasks.keys import titled

Histogram = Mapping[int, int]


class Side(NamedTuple):
    """A strategy at a table of rivals."""

    name: str
    seats: int
    games: int
    """Those in which the figure names one of its seats."""


def sides_at(figure: Figure, seats: Sequence[str], histogram: Histogram) -> list[Side]:
    """A table's strategies, best first. Empty unless the figure's metric is a seat's number."""
    if figure.within != (0, 0):
        return []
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


def races_among(
    played: Sequence[Configuration],
    histograms: Mapping[tuple[str, str], Histogram],
    new_ids: Collection[str],
) -> Iterator[Race]:
    """One for each mixed table of rivals, and for each set of rules that several others played."""
    by_rules = defaultdict(list)
    for each in played:
        simulation = simulation_of(each.game)
        figure = simulation.compared_figure if simulation.rivals else simulation.main_figure
        if not (histogram := histograms.get((each.config_id, figure.metric))):
            continue
        if not simulation.rivals:
            by_rules[digest(each.game, each.options, each.seed)].append((each, histogram))
        elif (sides := sides_at(figure, [seat.name for seat in each.seats], histogram))[1:]:
            yield _at_one_table(each, sides, sum(histogram.values()), each.config_id in new_ids)
    for key, own in by_rules.items():
        if own[1:]:
            yield _side_by_side(key, dict(own), new_ids)


def _at_one_table(table: Configuration, sides: Sequence[Side], games: int, is_new: bool) -> Race:
    leads = [lead_at_table(sides[0], other, games) for other in sides[1:]]
    names = [side.name for side in sides]
    return Race(
        key=table.config_id,
        title=", ".join(titled(table.game, table.label)),
        names=names,
        leads=leads,
        lead_in_words=f"{with_margin(leads[0].by, Z * leads[0].error)} games in 100, seat for seat",
        newcomers=names if is_new else (),
    )


def _side_by_side(
    key: str, histograms: Mapping[Configuration, Histogram], new_ids: Collection[str]
) -> Race:
    """Takes them as independent. They share their deals, which only makes a lead surer."""
    first = next(iter(histograms))
    figure = simulation_of(first.game).main_figure
    found = {each: estimate(figure, histogram) for each, histogram in histograms.items()}
    best, *others = ranked = sorted(found, key=lambda each: figure.badness(found[each].value))
    leads = [
        Lead(
            abs(found[best].value - found[other].value),
            math.hypot(found[best].margin, found[other].margin) / Z,
            min(sum(histograms[each].values()) for each in (best, other)),
        )
        for other in others
    ]
    names = {each: table_label(seat.name for seat in each.seats) for each in ranked}
    lead = with_margin(leads[0].by, Z * leads[0].error)
    return Race(
        key=key,
        title=", ".join(filter(None, titled(first.game, first.rules_label))),
        names=list(names.values()),
        leads=leads,
        lead_in_words=f"{lead} in {heading_of(figure.name)}",
        newcomers=[name for each, name in names.items() if each.config_id in new_ids],
    )


def _places(name: str, seats: Sequence[str]) -> list[int]:
    return [place for place, seated in enumerate(seats) if seated == name]
