"""The goal of ranking strategies under one set of rules: solve, play, and then rate."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from parlour.base import circle_in_words, digest
from parlour.games.contract import Figure, simulation_of
from parlour.tasks import Configuration, DealScores, Goal, RunContext, Skipped, Steps, Upcoming
from parlour.tasks.simulation import GamesRequest, policies_first, seated
from parlour.tasks.tournaments.shared_deals import rate_by_figure
from parlour.tasks.tournaments.standings import BATCHES, Batches, Standings

_Tables = Mapping[tuple[int, ...], Configuration]


class Tournament(Goal):
    results_view = "standings"

    def __init__(self, figure: Figure, tables: Mapping[tuple[int, ...], GamesRequest]) -> None:
        """A table's key is its entrant's number. Among rivals it is two, the first seat's first."""
        self._figure, self._tables = figure, tables
        self.requests = list(tables.values())

    def steps(self, run: RunContext) -> Steps[None]:
        self.upcoming = [Upcoming.of(r) for r in self.requests if r.configuration.may_wait]
        yield from policies_first(self.requests, run)
        self.upcoming, requests = (), {}
        for sides, request in self._tables.items():
            with suppress(Skipped):  # The others are rated without it.
                requests[sides] = seated(request, run.stored)
        ended = dict(zip(requests, (yield list(requests.values())), strict=True))
        tables = {sides: each.configuration for sides, each in {**self._tables, **requests}.items()}
        played = {sides for sides, each in ended.items() if each.job.amount and not each.error}
        self._rate(_without_failures(tables, played, run), run)

    def _rate(self, tables: _Tables, run: RunContext) -> None:
        """Stores the standings, if two or more are left and they have any deal in common."""
        scores = run.stored.deal_scores(self._figure, tables, BATCHES) if tables else None
        if scores and len(scores.deals):
            standings, deals = _rated(self._figure, tables, scores)
            self.result_id = _store(run, self._figure, tables, standings, deals)
            if standings.circle:
                run.warnings.append(circle_in_words([_names(tables)[n] for n in standings.circle]))


def _without_failures(
    tables: _Tables, played: Collection[tuple[int, ...]], run: RunContext
) -> _Tables:
    """The tables among the entrants of whom all were played, numbered anew."""
    names = _names(tables)
    plugged = {sides[0] for sides, each in tables.items() if each.seats[0].plugin}
    while lacking := Counter(n for sides in tables if sides not in played for n in sides):
        worst = max(lacking, key=lambda entrant: (lacking[entrant], entrant in plugged))
        run.warnings.append(f"{names[worst]} is left out of the standings, as its games failed.")
        tables = {sides: each for sides, each in tables.items() if worst not in sides}
    left = sorted({entrant for sides in tables for entrant in sides})
    renumbered = {tuple(map(left.index, sides)): each for sides, each in tables.items()}
    return renumbered if len(left) > 1 else {}


def _rated(figure: Figure, tables: _Tables, scores: DealScores) -> tuple[Standings, int]:
    """The standings, and the number of deals that they rest on."""
    from parlour.tasks.tournaments.rivals import rate_rivals  # SciPy is slow to load.

    sides, entrants = np.array(list(tables))[scores.tables].T, len(_names(tables))
    batches, places = Batches(*np.zeros((2, *[entrants] * len(sides), BATCHES))), scores.batches
    batches.deals[*sides, places], batches.totals[*sides, places] = scores.deals, scores.totals
    count = int(batches.deals.sum(axis=-1).max())
    if len(sides) == 1:
        return rate_by_figure(figure, batches, scores.histograms), count
    swapped = (*sides[::-1], places)
    batches.deals[swapped], batches.totals[swapped] = scores.deals, scores.deals - scores.totals
    return rate_rivals(batches), count


def _store(
    run: RunContext, figure: Figure, tables: _Tables, standings: Standings, deals: int
) -> str:
    """Gives the tournament's id."""
    first, names, order = next(iter(tables.values())), _names(tables), standings.order
    is_rivals = simulation_of(first.game).rivals
    tournament_id = digest(figure.name, sorted(each.config_id for each in tables.values()))
    shared = {"tournament_id": tournament_id, "rated_at": datetime.now(UTC)}
    pairs = [
        {
            "strategy": names[a],
            "opponent": names[b],
            "score": standings.scores[a, b],
            "score_ci_low": _if_finite(standings.score_low[a, b]),
            "score_ci_high": _if_finite(standings.score_high[a, b]),
            "config_id": tables[(a, b) if is_rivals else (a,)].config_id,
        }
        for a, b in itertools.permutations(order, 2)
    ]
    ranks = [
        {
            "game": first.game,
            "label": first.rules_label,
            "rank": rank,
            "strategy": names[own],
            "rating": standings.ratings[own],
            "rating_ci_low": _if_finite(standings.low[own]),
            "rating_ci_high": _if_finite(standings.high[own]),
            "metric": "elo" if is_rivals else figure.name,
            "tied_with_next": after is not None and not standings.is_told_apart[own, after],
            "circle": [names[each] for each in standings.circle] or None,
            "deals": deals,
            "seed": first.seed,
            "params": json.dumps(dict(first.options)),
        }
        for rank, (own, after) in enumerate(zip(order, [*order[1:], None], strict=True), 1)
    ]
    run.rows["head_to_head"] += [shared | row for row in pairs]
    run.rows["standings"] += [shared | row for row in ranks]
    return tournament_id


def _names(tables: _Tables) -> dict[int, str]:
    return {sides[0]: configuration.seats[0].name for sides, configuration in tables.items()}


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
