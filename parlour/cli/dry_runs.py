"""Prints what a sweep would do."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from parlour.base import counted, print_sheet, say, sheet_of

if TYPE_CHECKING:
    from parlour.flows.planning import Plan


class _Line(NamedTuple):
    unit: str
    game: str
    label: str
    stored: int
    left: int | None


def show_plan(plan: Plan) -> None:
    lines = [
        _Line(job.unit, entry.configuration.game, entry.requests[0].label, entry.before, job.left)
        for entry in plan.entries
        for job in entry.jobs
    ]
    lines += [
        _Line(each.job.unit, each.request.configuration.game, each.request.label, 0, each.job.left)
        for each in plan.first
        if not each.request.is_recorded
    ]
    lines += [_Line("games", each.game, each.label, 0, each.games) for each in plan.upcoming]
    totals = [counted(len(lines), "configuration")]
    for unit in sorted({line.unit for line in lines}):
        own = [line for line in lines if line.unit == unit]
        rows = [(*line[1:4], "unlimited" if line.left is None else line.left) for line in own]
        columns = ["game", "configuration", f"{unit} stored", "to do"]
        print_sheet(sheet_of(plan.sweep.name, columns, rows))
        lefts = [line.left for line in own]
        to_do = "unlimited" if None in lefts else f"{sum(filter(None, lefts)):,}"
        totals.append(f"{sum(line.stored for line in own):,} {unit} stored, {to_do} to do")
    say("; ".join(totals) + ".")
