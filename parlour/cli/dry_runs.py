"""Shows what a sweep would do, and how long that may take."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from parlour.base import MOST_ROWS, counted, print_sheet, sheet_of, spoken_time, without_collecting

if TYPE_CHECKING:
    from parlour.cli.output import Destination
    from parlour.flows.execution.pools import ClusterChoice
    from parlour.flows.planning import Plan


class _Line(NamedTuple):
    unit: str
    game: str
    configuration: str
    stored: int
    to_do: int | None
    cpu_seconds: float | None = None


@without_collecting()
def show_plan(plan: Plan, destination: Destination, cluster: ClusterChoice) -> None:
    lines = _lines(plan)
    if not destination.is_for_reading:
        destination.show_rows("", _Line._fields, lines)
    totals = [counted(len(lines), "configuration")]
    for unit in sorted({line.unit for line in lines}):
        own = [line for line in lines if line.unit == unit]
        if destination.is_for_reading:
            _print(plan.sweep.name, own)
        lefts = [line.to_do for line in own]
        to_do = "unlimited" if None in lefts else f"{sum(filter(None, lefts)):,}"
        totals.append(f"{sum(line.stored for line in own):,} {unit} stored, {to_do} to do")
    destination.say("; ".join(totals) + ".")
    if any(line.cpu_seconds for line in lines):
        destination.say(_time_in_words(lines, cluster, plan.sweep.stop_after))


def _lines(plan: Plan) -> list[_Line]:
    from parlour.results import read_results, seconds_a_unit

    jobs = [(entry.requests[0], job, entry.before) for entry in plan.entries for job in entry.jobs]
    jobs += [(each.request, each.job, 0) for each in plan.first if not each.request.is_recorded]
    read = partial(seconds_a_unit, planned=[request.configuration for request, _, _ in jobs])
    rates = read_results(plan.workspace, read) if plan.workspace.exists else {}
    lines = []
    for request, job, stored in jobs:
        own, left = request.configuration, job.left
        rate = rates.get(own.config_id)
        seconds = left * rate if left and rate else None
        lines.append(_Line(job.unit, own.game, request.label, stored, left, seconds))
    return lines + [_Line("games", each.game, each.label, 0, each.games) for each in plan.upcoming]


def _print(title: str, lines: Sequence[_Line]) -> None:
    columns = ["game", "configuration", f"{lines[0].unit} stored", "to do", "CPU time"]
    shown = len(columns) - (not any(line.cpu_seconds for line in lines))
    rows = [
        (
            *line[1:4],
            "unlimited" if line.to_do is None else line.to_do,
            line.cpu_seconds and spoken_time(max(1, line.cpu_seconds)),
        )[:shown]
        for line in lines[:MOST_ROWS]
    ]
    print_sheet(sheet_of(title, columns[:shown], rows), left_out=len(lines) - len(rows))


def _time_in_words(lines: Sequence[_Line], cluster: ClusterChoice, stop_after: float | None) -> str:
    from parlour.flows.execution.pools import local_workers

    seconds = sum(line.cpu_seconds or 0 for line in lines)
    text = f"At stored rates, that is about {spoken_time(max(1, seconds))} of CPU time"
    if cluster.is_local and (workers := local_workers(cluster.workers)) > 1:
        longest_solve = max((e.cpu_seconds or 0) * (e.unit != "games") for e in lines)
        text += f", or {spoken_time(max(1, seconds / workers, longest_solve))} on {workers} workers"
    if unknown := sum(line.to_do != 0 and not line.cpu_seconds for line in lines):
        text += f", not counting {unknown:,} with no rate or no end"
    ending = f" stop_after ends it at {spoken_time(stop_after)}." if stop_after else ""
    return f"{text}. A target that is met early shortens it.{ending}"
