"""Measures leads among simulated results: exactly if it can, and else deal for deal."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from parlour.base import Z, percentage
from parlour.games.contract import Figure
from parlour.tasks import Lead, estimate, exact_value

_MOST_ROWS = 1_000_000
"""The kept games that are read at one time, however many are stored."""
_FEWEST_DEALS = 100


class Sample(NamedTuple):
    """What is known of a figure's metric, for one table under one set of rules."""

    histogram: Mapping[int, int]
    exact: Mapping[int, float]
    """The chance of each value. Empty unless it has been worked out."""
    seeds: Mapping[int, tuple[str, int]]
    """Each seed's `config_id`, and its number of games."""

    @property
    def games(self) -> int:
        return sum(self.histogram.values())

    def value(self, figure: Figure) -> float:
        """Gives the figure, which is exact if it can be."""
        if self.exact:
            return exact_value(figure, self.exact)
        return estimate(figure, self.histogram).value


Matchup = Sequence[tuple[Sample, Sample]]
"""Pairs of results. Its lead is that of the first of a pair over the second, on average."""


class Term(NamedTuple):
    """One configuration's part in a matchup's difference on each deal of a seed."""

    matchup: int
    seed: int
    config_id: str
    weight: float


ReadDifferences = Callable[[Sequence[Term], int], Sequence[tuple[int, int, float, float]]]
"""Adds up the terms on each deal below a number that all of them have kept.

For each matchup it gives its number, those deals, their mean, and their squared deviations' sum.
"""


def leads_in(
    figure: Figure,
    matchups: Sequence[Matchup],
    read: ReadDifferences,
    is_enough: Callable[[Lead], bool] = lambda _: False,
) -> list[Lead]:
    """Gives each matchup's lead. No games are read for one that `is_enough` without pairing."""
    leads = [_unpaired(figure, each) for each in matchups]
    terms = [
        term
        for number, lead in enumerate(leads)
        if not lead.is_exact and not is_enough(lead)
        for term in _terms(figure, number, matchups[number])
    ]
    for number, deals, mean, squares in read(terms, _MOST_ROWS // len(terms)) if terms else ():
        if deals >= _FEWEST_DEALS:
            paired = _paired(figure, matchups[number], deals, mean, squares)
            leads[number] = min(*paired, leads[number], key=lambda each: each.error)
    return leads


def _unpaired(figure: Figure, matchup: Matchup) -> Lead:
    """Takes a pair as independent, since shared deals only make a lead surer.

    The pairs share their deals too, so their errors are not taken to cancel out.
    """
    by = fmean(-figure.badness(a.value(figure) - b.value(figure)) for a, b in matchup)
    if not (played := [each.games for each in _samples(matchup) if not each.exact]):
        return Lead.exact(by)
    errors = ([0 if each.exact else _error(figure, each) for each in pair] for pair in matchup)
    return Lead(by, fmean(math.hypot(*pair) for pair in errors), min(played))


def _paired(
    figure: Figure, matchup: Matchup, deals: int, mean: float, squares: float
) -> tuple[Lead, Lead]:
    """Gives the lead over all games, and that over the deals that were read.

    Those deals show how much the difference varies. The deals that were shared but not read may
    hide a rare large one, so three made-up deals differ as widely as the results do. Games that
    were not shared add their own error in full.
    """
    samples = _samples(matchup)
    variance = (squares + figure.step**2) / (deals - 1)  # Above 0, even if all deals agree.
    seeds = _shared_seeds(matchup)
    shared = max(deals, sum(min(each.seeds[seed][1] for each in samples) for seed in seeds))
    scores = [figure.score(value) for each in samples for value in each.histogram]
    unseen = 3 * (max(scores) - min(scores)) ** 2 * (1 / deals - 1 / shared)
    unshared = sum(_error(figure, s) * math.sqrt(max(s.games / shared - 1, 0)) for s in samples)
    error = math.sqrt((variance + unseen) / shared) + unshared / len(matchup)
    played = [[estimate(figure, each.histogram).value for each in pair] for pair in matchup]
    by = fmean(-figure.badness(one - other) for one, other in played)
    return Lead(by, error, shared), Lead(mean, math.sqrt(variance / deals), deals)


def _terms(figure: Figure, number: int, matchup: Matchup) -> Iterator[Term]:
    weight = -figure.badness(1 / len(matchup))
    for seed in sorted(_shared_seeds(matchup)):
        for one, other in matchup:
            yield Term(number, seed, one.seeds[seed][0], weight)
            yield Term(number, seed, other.seeds[seed][0], -weight)


def _samples(matchup: Matchup) -> list[Sample]:
    return [each for pair in matchup for each in pair]


def _shared_seeds(matchup: Matchup) -> set[int]:
    return set.intersection(*(set(each.seeds) for each in _samples(matchup)))


def _error(figure: Figure, sample: Sample) -> float:
    games, scores = sample.games, [(figure.score(v), n) for v, n in sample.histogram.items()]
    if figure.within:
        found = percentage(sum(n for score, n in scores if score), games)
        return (found.high - found.low) / (2 * Z)
    mean = math.fsum(score * n for score, n in scores) / games
    squares = math.fsum(n * (score - mean) ** 2 for score, n in scores)
    return math.sqrt((squares + figure.step**2) / max(games - 1, 1) / games)
