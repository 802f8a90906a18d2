"""The goal of ranking strategies under one set of rules: solve, play, and then rate."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from parlour.base import BadInput, circle_in_words, counted
from parlour.games.contract import Figure
from parlour.tasks import DealScores, Goal, RunContext, Skipped, Steps, Upcoming, is_interval_sound
from parlour.tasks.simulation import GamesRequest, judged_at, policies_first, seated
from parlour.tasks.tournaments.exact_ratings import exact_standings
from parlour.tasks.tournaments.result_rows import Rated, Tables, names_at
from parlour.tasks.tournaments.shared_deals import rate_by_figure
from parlour.tasks.tournaments.standings import BATCHES, Batches

_Requests = Mapping[tuple[int, ...], GamesRequest]
_MOST_GROWTH = 16
"""Of the deals, from one rating to the next."""


class Tournament(Goal):
    """Under a `precision` it plays and rates by turns, up to the games that its tables ask for."""

    results_view = "standings"

    def __init__(self, figure: Figure, tables: _Requests, precision: float | None = None) -> None:
        self._figure, self._precision = figure, precision
        self._most_deals = next(iter(tables.values())).budget.games or 0
        self._tables = self._up_to(judged_at(1), tables) if precision else tables
        self.requests = list(self._tables.values())
        self._has_played = self._has_deals_left = False

    def steps(self, run: RunContext) -> Steps[None]:
        more = [self._more_deals] if self._precision else []
        self.upcoming = [Upcoming.of(r) for r in self.requests if r.configuration.may_wait] + more
        # The tables that need no policy are played in the meantime, so they are looked at first.
        ready = (r for r in self._tables.values() if not r.configuration.may_wait)
        known = _with_games(ready, run)
        yield from policies_first(self.requests, run)
        requests = {}
        for sides, request in self._tables.items():
            with suppress(Skipped):  # The others are rated without it.
                requests[sides] = seated(request, run.stored)
        waited = (own for s, own in requests.items() if self._tables[s].configuration.may_wait)
        known |= _with_games(waited, run)
        names = names_at({sides: each.configuration for sides, each in requests.items()})
        for name in (name for name, times in Counter(names.values()).items() if times > 1):
            raise BadInput(f"{name} is entered twice: by that name, and as the latest version.")
        newcomers = set(names.values()) - known
        has_begun_late = run.is_time_up and bool(newcomers)
        self.upcoming = more
        while True:
            rated, warnings, deals = yield from self._play_and_rate(requests, run)
            if deals is None or run.is_time_up:
                break
            requests = self._up_to(deals, requests)
        self.upcoming = more if deals else ()
        run.warnings += warnings
        if rated:
            is_cut_short = bool(deals) or self._has_deals_left or has_begun_late
            for kind, rows in rated.rows(run.run_id, is_cut_short=is_cut_short).items():
                run.rows[kind] += rows
            self.result_id = rated.tournament_id
            self.race = None if is_cut_short else rated.race(newcomers)
            if circle := [names_at(rated.tables)[n] for n in rated.standings.circle]:
                run.warnings.append(circle_in_words(circle))

    @property
    def _more_deals(self) -> Upcoming:
        label = f"more deals, until every rating is within {self._precision:g}"
        games = len(self.requests) * (self._most_deals - (self.requests[0].budget.games or 0))
        return Upcoming(self.requests[0].configuration.game, label, games, len(self.requests))

    def _play_and_rate(
        self, requests: _Requests, run: RunContext
    ) -> Steps[tuple[Rated | None, list[str], int | None]]:
        """Gives any ratings, the warnings on them, and the deals to go on to if more are needed."""
        ended = dict(zip(requests, (yield list(requests.values())), strict=True))
        self._has_played |= any(each.job.games_played for each in ended.values())
        self._has_deals_left = any(each.job.left and not each.error for each in ended.values())
        tables = {sides: each.configuration for sides, each in {**self._tables, **requests}.items()}
        played = {sides for sides, each in ended.items() if each.job.amount and not each.error}
        left, warnings = _without_failures(tables, played)
        scores = run.stored.deal_scores(self._figure, left, BATCHES) if left else None
        if not (scores and len(scores.deals)):
            return None, warnings, None
        rated = _rated(self._figure, left, scores)
        if exact := exact_standings(self._figure, left, run.stored):
            rated = replace(rated, standings=exact)
        if not self._precision:
            return rated, warnings, None
        margin = rated.standings.margin
        is_sound = exact or all(is_interval_sound(self._figure, each) for each in scores.histograms)
        if margin <= self._precision and is_sound:
            self.met_target = f"a precision of {self._precision:g}" if self._has_played else None
            return rated, warnings, None
        reached = max(rated.deals, *(each.budget.games or 0 for each in requests.values()))
        if reached < self._most_deals:
            growth = min(_MOST_GROWTH, (margin / self._precision) ** 2) if is_sound else 2
            return rated, warnings, judged_at(max(reached + 1, int(growth * rated.deals)))
        short = (
            f"{rated.title} has ended at {counted(rated.deals, 'deal')}, short of its precision "
            f"of {self._precision:g}: its widest interval is ±{margin:.2g}. Raise games to go on."
        )
        return rated, [*warnings, short], None

    def _up_to(self, deals: int, requests: _Requests) -> dict[tuple[int, ...], GamesRequest]:
        deals = min(deals, self._most_deals)
        return {
            sides: each.with_budget(replace(each.budget, games=deals, keep_games=deals))
            for sides, each in requests.items()
        }


def _with_games(requests: Iterable[GamesRequest], run: RunContext) -> set[str]:
    """The entrants who sit first at a table that has stored games."""
    tables = [each.configuration for each in requests]
    stored = zip(tables, run.stored.games(tables), strict=True)
    return {table.seats[0].name for table, games in stored if games.counted}


def _without_failures(
    tables: Tables, played: Collection[tuple[int, ...]]
) -> tuple[Tables, list[str]]:
    """The tables among the entrants of whom all were played, numbered anew, and any warnings."""
    names, warnings = names_at(tables), []
    plugged = {sides[0] for sides, each in tables.items() if each.seats[0].plugin}
    while lacking := Counter(n for sides in tables if sides not in played for n in sides):
        worst = max(lacking, key=lambda entrant: (lacking[entrant], entrant in plugged))
        warnings.append(f"{names[worst]} is left out of the standings, as its games failed.")
        tables = {sides: each for sides, each in tables.items() if worst not in sides}
    left = sorted({entrant for sides in tables for entrant in sides})
    renumbered = {tuple(map(left.index, sides)): each for sides, each in tables.items()}
    return renumbered if len(left) > 1 else {}, warnings


def _rated(figure: Figure, tables: Tables, scores: DealScores) -> Rated:
    from parlour.tasks.tournaments.rivals import rate_by_payoff  # SciPy is slow to load.
    from parlour.tasks.tournaments.rivals import rate_rivals

    sides, entrants = np.array(list(tables))[scores.tables].T, len(names_at(tables))
    batches, places = Batches(*np.zeros((2, *[entrants] * len(sides), BATCHES))), scores.batches
    batches.deals[*sides, places], batches.totals[*sides, places] = scores.deals, scores.totals
    count = int(batches.deals.sum(axis=-1).max())
    if len(sides) == 1:
        return Rated(figure, tables, rate_by_figure(figure, batches, scores.histograms), count)
    swapped = (*sides[::-1], places)
    batches.deals[swapped] = scores.deals
    batches.totals[swapped] = (0 if figure.is_payoff else scores.deals) - scores.totals
    rate = rate_by_payoff if figure.is_payoff else rate_rivals
    return Rated(figure, tables, rate(batches), count)
