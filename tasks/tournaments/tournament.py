"""The goal of ranking strategies under one set of rules: compile, solve, play, and then rate."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from parlour.base import BadInput, circle_in_words, counted
from parlour.tasks import AnyRequest, Ended, Goal, RunContext, Skipped, Steps, Upcoming
from parlour.tasks.players import as_vetted, known_to_depart, trials_of
from parlour.tasks.simulation import GamesBudget, GamesRequest, SimulationJob, judged_at
from parlour.tasks.simulation import policies_first, seated
from parlour.tasks.tournaments.compiling import CompileJob, CompileRequest, Verdict
from parlour.tasks.tournaments.mixed_tables import Sides
from parlour.tasks.tournaments.rating import rate
from parlour.tasks.tournaments.result_rows import Rated
from parlour.tasks.tournaments.seating import Seating, Tables, names_at

_Requests = Mapping[Sides, GamesRequest]
_MOST_GROWTH = 16
"""Of the deals, from one rating to the next."""


class Tournament(Goal):
    """Under a `precision` it plays and rates by turns, up to the games that its budget allows."""

    results_view = "standings"

    def __init__(
        self,
        seating: Seating,
        budget: GamesBudget,
        precision: float | None,
        left_out: Mapping[str, str],
    ) -> None:
        """`left_out` has the reason for each file or strategy that could not enter."""
        self._precision, self._most_deals, self._left_out = (
            precision,
            budget.games or 0,
            {**left_out},
        )
        self._budget = self._up_to(judged_at(1), budget) if precision else budget
        self.compiles: dict[int, CompileRequest] = {}
        """By entrant, for those that this machine has not tried yet."""
        entrants = list(seating.entrants)
        for number, entrant in enumerate(entrants):
            trials = trials_of(seating.game, seating.rules, entrant)
            if (departs := known_to_depart(trials)) is None:
                table = seating.among_itself(entrant)
                self.compiles[number] = CompileRequest(table, GamesBudget(), trials)
            entrants[number] = as_vetted(entrant, departs=bool(departs))
        self._seating = replace(seating, entrants=entrants)
        self.requests = list(self.requests_of(self._seating).values())
        self._has_played = self._has_deals_left = False

    def steps(self, run: RunContext) -> Steps[None]:
        run.warnings += map(_left_out_in_words, self._left_out.items())
        more = [self._more_deals] if self._precision else []
        waiting = [each for each in self.requests if each.configuration.may_wait]
        self.upcoming = [*map(Upcoming.of, self.requests if self.compiles else waiting), *more]
        # The tables that need no policy are played in the meantime, so they are looked at first.
        known = _with_games((r for r in self.requests if not r.configuration.may_wait), run)
        solves = policies_first(self.requests, run)
        ended = yield [*self.compiles.values(), *next(solves)]
        seating, refused = self.after_compiling(ended)
        self._leave_out(refused, run)
        self.upcoming = [*map(Upcoming.of, waiting), *more]
        if seating:
            yield from solves
            requests = self._seated(seating, run).values()
            known |= _with_games((r for r in requests if r.configuration.may_wait), run)
            self.upcoming = more
            yield from self._rank(seating, known, run)
        self.upcoming = self.upcoming if seating else ()

    def requests_of(self, seating: Seating) -> _Requests:
        tables = seating.tables.items()
        return {sides: GamesRequest(each, self._budget, is_listed=False) for sides, each in tables}

    def after_compiling(self, ended: Sequence[Ended]) -> tuple[Seating | None, dict[str, str]]:
        """Gives those who may play, marked by their trials, and why each of the others may not."""
        entrants, refused = list(self._seating.entrants), {}
        for number, (job, error) in zip(self.compiles, ended, strict=False):
            assert isinstance(job, CompileJob)
            verdict = job.verdict or Verdict(refusal=error)
            entrants[number] = as_vetted(entrants[number], departs=verdict.departs)
            if verdict.refusal:
                refused[number] = verdict.refusal
        if not self.compiles:
            return self._seating, {}
        seating = replace(self._seating, entrants=entrants).without(refused)
        return seating, {entrants[number].name: why for number, why in refused.items()}

    def _rank(self, entered: Seating, known: Collection[str], run: RunContext) -> Steps[None]:
        has_begun_late, deals, rated = run.is_time_up, None, None
        while played := (yield from self._play(entered, run)):
            entered, tables = played
            left_out = [_shortened(name) for name in self._left_out]
            rated, is_sound = rate(entered, tables, run.stored, left_out)
            deals = self._deals_needed(rated, run, is_sound=is_sound) if rated else None
            if deals is None or run.is_time_up:
                break
            self._budget, deals, rated = self._up_to(deals, self._budget), None, None
        self.upcoming = self.upcoming if deals else ()
        if not rated:
            return
        names = names_at(rated.tables)
        newcomers = set(names.values()) - set(known)
        is_cut_short = bool(deals or self._has_deals_left or (has_begun_late and newcomers))
        for kind, rows in rated.rows(run.run_id, is_cut_short=is_cut_short).items():
            run.rows[kind] += rows
        self.result_id = rated.tournament_id
        self.race = None if is_cut_short else rated.race(newcomers)
        if circle := [names[n] for n in rated.standings.circle]:
            run.warnings.append(circle_in_words(circle))

    def _play(self, entered: Seating, run: RunContext) -> Steps[tuple[Seating, Tables] | None]:
        """Plays the tables, and gives the entrants whose games have not failed, with their tables.

        Mixed tables are drawn up again without an entrant that fails, so that they stay balanced.
        """
        ended: dict[str, Ended] = {}
        seating: Seating | None = entered
        while seating:
            requests = self._seated(seating, run)
            new: list[AnyRequest] = [each for each in requests.values() if each.key not in ended]
            ended |= zip((each.key for each in new), (yield new), strict=True)
            own = {sides: ended[each.key] for sides, each in requests.items()}
            self._has_played |= any(each.job.games_played for each in own.values())
            self._has_deals_left = any(each.job.left and not each.error for each in own.values())
            tables = {sides: each.configuration for sides, each in requests.items()}
            names = names_at({**seating.tables, **tables})
            if not (failed := _at_fault(seating, names, own)):
                return seating, tables
            self._leave_out({names[number]: "" for number in failed}, run)
            seating = seating.without(failed)
        return None

    def _seated(self, seating: Seating, run: RunContext) -> _Requests:
        requests = {}
        for sides, request in self.requests_of(seating).items():
            with suppress(Skipped):  # The others are rated without it.
                requests[sides] = seated(request, run.stored)
        names = names_at({sides: each.configuration for sides, each in requests.items()})
        for name in (name for name, times in Counter(names.values()).items() if times > 1):
            raise BadInput(f"{name} is entered twice: by that name, and as the latest version.")
        return requests

    def _leave_out(self, reasons: Mapping[str, str], run: RunContext) -> None:
        self._left_out |= reasons
        run.warnings += map(_left_out_in_words, reasons.items())

    @property
    def _more_deals(self) -> Upcoming:
        label = f"more deals, until every rating is within {self._precision:g}"
        games = len(self.requests) * (self._most_deals - (self._budget.games or 0))
        return Upcoming(self._seating.game, label, games, len(self.requests))

    def _deals_needed(self, rated: Rated, run: RunContext, *, is_sound: bool) -> int | None:
        """Gives the deals to go on to, if a `precision` calls for more and the budget has them."""
        if not self._precision:
            return None
        margin = rated.standings.margin
        if margin <= self._precision and is_sound:
            self.met_target = f"a precision of {self._precision:g}" if self._has_played else None
            return None
        reached = max(rated.deals, self._budget.games or 0)
        if reached < self._most_deals:
            growth = min(_MOST_GROWTH, (margin / self._precision) ** 2) if is_sound else 2
            return judged_at(max(reached + 1, int(growth * rated.deals)))
        run.warnings.append(
            f"{rated.title} has ended at {counted(rated.deals, 'deal')}, short of its precision "
            f"of {self._precision:g}: its widest interval is ±{margin:.2g}. Raise games to go on."
        )
        return None

    def _up_to(self, deals: int, budget: GamesBudget) -> GamesBudget:
        deals = min(deals, self._most_deals)
        return replace(budget, games=deals, keep_games=deals)


class TablesWithoutSolves(Goal):
    """Plays those of a tournament's tables that need not wait for its solves and trainings."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self.requests = [each for each in tournament.requests if not each.configuration.may_wait]

    def steps(self, run: RunContext) -> Steps[None]:
        ended = yield list(self._tournament.compiles.values())
        seating, _ = self._tournament.after_compiling(ended)
        requests = self._tournament.requests_of(seating).values() if seating else ()
        yield [seated(each, run.stored) for each in requests if not each.configuration.may_wait]


def _with_games(requests: Iterable[AnyRequest], run: RunContext) -> set[str]:
    """The entrants who sit first at a table that has stored games."""
    tables = [each.configuration for each in requests]
    stored = zip(tables, run.stored.games(tables), strict=True)
    return {table.seats[0].name for table, games in stored if games.counted}


def _at_fault(
    seating: Seating, names: Mapping[int, str], ended: Mapping[Sides, Ended]
) -> list[int]:
    """Gives the entrants without whom every table has its games.

    They are those whom a failure names. Where none is named, it is whoever lacks the most tables.
    """
    jobs = (each.job for each in ended.values() if isinstance(each.job, SimulationJob))
    named = {job.at_fault for job in jobs}
    out = [number for number, name in sorted(names.items()) if name in named]
    played = {sides for sides, each in ended.items() if each.job.amount and not each.error}
    unplayed = [sides for sides in seating.tables if sides not in played]
    while lacking := Counter(n for sides in unplayed if set(out).isdisjoint(sides) for n in sides):
        entrants = seating.entrants
        out.append(max(lacking, key=lambda n: (lacking[n], bool(entrants[n].plugin), -n)))
    return out


def _left_out_in_words(entry: tuple[str, str]) -> str:
    name, reason = entry
    why = f": {reason}" if reason else ", as its games failed."
    return f"{name} is left out of the standings{why}"


def _shortened(name: str) -> str:
    """Takes off a file's folders, which mean nothing to those who are handed the standings."""
    return name if "@" in name else PurePath(name).name
