"""Works out what a run has changed, against what earlier runs of its sweep noted.

Each subject, such as a race or a solve, has a state. A note is stored only when that changes, and
has a text only if there were earlier results for it to be news against.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, NamedTuple

from parlour.base import digest, ordinal
from parlour.flows.planning import Entry, Plan
from parlour.games.contract import simulation_of
from parlour.results import catalog_of, figure_column, read_results
from parlour.tasks import RISK, Job, Race, Rows, Solution
from parlour.tasks.keys import titled
from parlour.tasks.simulation import Term, race_key, races_among
from parlour.tasks.solving.contract import SolveBudget
from parlour.warehouse import NEWS
from parlour.warehouse.files import read_records
from parlour.warehouse.snapshot import publish
from parlour.warehouse.views import differences_sql

_TIGHTER = 0.9
"""A NashConv is news once it is this share of the one that was last noted."""
_MOST_NAMED = 3
_FAILED = "failed"


class Note(NamedTuple):
    subject: str
    state: str = ""
    value: float | None = None
    text: str | None = None


def news_of(plan: Plan, failures: Mapping[Job, str]) -> Rows:
    """Call it once all of a run's results are stored."""
    entries = list(plan.entries)
    if not failures and all(each.amount == each.before for each in entries):
        return []
    plan.stored.forget()
    with plan.workspace.locked():
        rows = read_records(plan.workspace, NEWS).sort_by("noted_at").to_pylist()
    earlier = {row["subject"]: Note(*(row[name] for name in Note._fields)) for row in rows}
    races = _races(plan, entries, failures)
    risk = RISK / max(1, sum(len(race.names) for race in races))
    notes = [*_of_failures(entries, failures, earlier)]
    for race in races:
        subject = digest(plan.sweep.name, race.key)
        notes += of_race(race, earlier.get(subject, Note(subject)), risk)
    notes += [*_of_targets(plan, entries), *_of_solves(plan, entries, earlier)]
    shared = {"run_id": plan.context.run_id, "noted_at": datetime.now(UTC)}
    return [{**shared, "position": n, **note._asdict()} for n, note in enumerate(notes)]


def of_race(race: Race, earlier: Note, risk: float) -> Iterator[Note]:
    """A race's state is the name of the one that is shown to lead it, if any is."""
    (best, second), is_first = race.names[:2], len(race.newcomers) == len(race.names)
    unbeaten = race.unbeaten(risk)
    # A lead that was once shown stays so, until another comes first or a newcomer comes near.
    is_kept = earlier.state == best and not set(unbeaten) & set(race.newcomers)
    leader = best if is_kept or not unbeaten else ""
    if race.newcomers and not is_first:
        places = [f"{n} ({ordinal(race.names.index(n) + 1)})" for n in race.newcomers[:_MOST_NAMED]]
        places += [f"and {len(rest)} more"] if (rest := race.newcomers[_MOST_NAMED:]) else []
        text = f"{race.title}: new among {len(race.names)}: {', '.join(places)}."
        yield Note(digest(earlier.subject, "newcomers"), text=text)
    if leader == earlier.state:
        return
    lead = f"It is ahead of {second} by {race.lead_in_words}."
    was_here = earlier.state in race.names
    if leader and was_here:
        what = f"{leader} has taken the lead from {earlier.state}. {lead}"
    elif leader:
        what = f"{leader} now has a clear lead. {lead}"
    else:
        near = unbeaten[0] if earlier.state == best else best
        what = f"{earlier.state} no longer has a clear lead: it is not shown to be ahead of {near}."
    is_news = not is_first and (leader or was_here)
    yield Note(earlier.subject, leader, text=f"{race.title}: {what}" if is_news else None)


def _races(plan: Plan, entries: Sequence[Entry], failures: Mapping[Job, str]) -> list[Race]:
    """Gives the run's races, but none in which an entrant is short of its budget."""
    listed = [e for e in entries if e.is_listed and e.configuration.kind == "simulate"]
    played = [each.configuration for each in listed]
    histograms = plan.stored.histograms([each.config_id for each in played])
    new_ids = {each.configuration.config_id for each in listed if not each.before}
    own = {goal.race.key: goal.race for goal in plan.sweep.goals if goal.race}
    exact = plan.stored.exact([c.config_id for c in played if simulation_of(c.game).has_exact])
    # The snapshot lags behind a run that has not let go of the workspace.
    renew_snapshot = cache(partial(publish, plan.workspace, catalog_of(plan.workspace)))

    def read(game: str, terms: Sequence[Term], deals: int) -> list[Any]:
        renew_snapshot()
        query = differences_sql(game, figure_column(simulation_of(game).main_figure), terms, deals)
        return read_results(plan.workspace, lambda db: db.sql(query).fetchall())

    among = races_among(played, histograms, exact, lambda game: partial(read, game), new_ids)
    entrants = (each for each in listed if each.amount or not each.error_among(failures))
    short = {race_key(each.configuration) for each in entrants if each.is_short}
    return [*own.values(), *(race for race in among if race.key not in short)]


def _of_failures(
    entries: Sequence[Entry], failures: Mapping[Job, str], earlier: Mapping[str, Note]
) -> Iterator[Note]:
    is_first = not any(each.before for each in entries)
    for entry in entries:
        subject, error = digest(_FAILED, entry.configuration.config_id), entry.error_among(failures)
        had_failed = earlier.get(subject, Note(subject)).state == _FAILED
        if error and not had_failed:
            text = f"{_name_of(entry)}: a new failure. {error.splitlines()[0]}"
            yield Note(subject, _FAILED, text=None if is_first else text)
        elif had_failed and not error and entry.amount > entry.before:
            yield Note(subject, text=f"{_name_of(entry)}: it no longer fails.")


def _of_targets(plan: Plan, entries: Sequence[Entry]) -> Iterator[Note]:
    met = [
        (_name_of(entry), job.met_target) for entry in entries if entry.before for job in entry.jobs
    ]
    met += [
        (goal.race.title, goal.met_target)
        for goal in plan.sweep.goals
        if goal.race and len(goal.race.newcomers) < len(goal.race.names)
    ]
    for name, target in met:
        if target:
            yield Note(digest(name, target), text=f"{name}: it has reached {target}.")


def _of_solves(plan: Plan, entries: Sequence[Entry], earlier: Mapping[str, Note]) -> Iterator[Note]:
    grown = [e for e in entries if e.configuration.kind == "solve" and e.amount > e.before]
    solutions = plan.stored.solutions([each.configuration for each in grown]) if grown else {}
    for entry in grown:
        subject = entry.configuration.config_id
        if (solution := solutions.get(subject)) is None:
            continue
        noted = earlier.get(subject, Note(subject)).value if entry.before else None
        now, target = max(solution.nash_conv, 0), _target_met(entry, solution)
        what = None
        if target and entry.before:
            what = f"it has met its target of {target:g}. Its NashConv is {now:.2g}."
        elif noted is not None and now < _TIGHTER * noted:
            what = f"its proof has tightened: the NashConv has gone from {noted:.2g} to {now:.2g}."
        if what or noted is None:
            yield Note(subject, value=now, text=what and f"{_name_of(entry)}: {what}")


def _target_met(entry: Entry, solution: Solution) -> float | None:
    """The strictest that this run asked for, if it is met."""
    budgets: list[SolveBudget] = [request.budget for request in entry.requests]
    budget = min(budgets, key=lambda each: each.gain_target or each.target or float("inf"))
    is_met = budget.is_met(solution.nash_conv, solution.total_gain)
    return (budget.gain_target or budget.target) if is_met else None


def _name_of(entry: Entry) -> str:
    own = entry.configuration
    return ", ".join(filter(None, titled(own.game, own.label, own.options)))
