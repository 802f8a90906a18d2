"""The lab's addresses. Each reads its request, calls a function, and names a template."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from parlour.base import unknown
from parlour.results import run_facts
from parlour.tasks.keys import whole_number
from parlour.web.core import NotFound, Visit, route
from parlour.web.lab import configurations, queries, results, runs, simulations

Result = TypeVar("Result")


def home(visit: Visit) -> Response:
    return visit.page("lab/home.html", home=runs.read_home(visit.site.workspace))


def all_runs(visit: Visit) -> Response:
    return visit.page("lab/runs.html", runs=runs.all_runs(visit.site.workspace))


def run(visit: Visit) -> Response:
    found = runs.find_run(visit.site.workspace, visit.path["run"])
    shown = _Snapshot(visit).read(runs.read_results_of, found.run_id)
    return visit.page("lab/run.html", run=found, facts=run_facts(found), shown=shown)


def all_results(visit: Visit) -> Response:
    return visit.page("lab/results.html", games=_Snapshot(visit).read(results.stored_subjects))


def game_results(visit: Visit) -> Response:
    snapshot, name = _Snapshot(visit), visit.path["game"]
    games = snapshot.read(results.stored_subjects)
    if name not in games:
        raise NotFound(unknown("game with results", name, games))
    game = games[name]
    view = visit.path.get("view", next(iter(game.views)))
    if view not in game.views:
        raise NotFound(unknown(f"kind of result of {name}", view, game.views))
    if view != "games":
        shown = snapshot.read(results.read_drawn, name, view)
        return visit.page("lab/section.html", game=game, view=view, shown=shown)
    asked = simulations.Asked.of(visit.query)
    overview = snapshot.read(simulations.read_overview, name)
    chart = snapshot.read(simulations.read_chart, name, asked.plot_keys)
    rows = simulations.page_of_rows(overview, asked)
    values = {"overview": overview, "chart": chart, "rows": rows, "asked": asked}
    return visit.page("lab/games.html", 200, game=game, view=view, **values)


def configuration(visit: Visit) -> Response:
    shown = _Snapshot(visit).read(configurations.read_configuration, visit.path["id"])
    return visit.page("lab/configuration.html", shown=shown)


def replay(visit: Visit) -> Response:
    site, prefix = visit.site, visit.path["id"]
    number = whole_number("game", visit.query.get("game", 0), 0)
    play = partial(configurations.replay, site.workspace, prefix, number, site.offers.plugin_ids)
    steps = visit.awaited(("replay", prefix, number), "Playing the game again", lambda _: play())
    last = len(steps) - 1
    step = min(whole_number("step", visit.query.get("step", 1), 0), last)
    values = {"config_id": prefix, "number": number, "steps": steps, "step": step, "last": last}
    return visit.page("lab/replay.html", 200, **values)


def sql(visit: Visit) -> Response:
    workspace, query = visit.site.workspace, visit.query.get("q", "").replace("\r\n", "\n")
    answer = queries.answer(workspace, query) if query.strip() else None
    values = {"views": queries.read_views(workspace), "cookbook": queries.cookbook()}
    return visit.page("lab/sql.html", 200, query=query, answer=answer, **values)


def download(visit: Visit) -> Response:
    folder, form = TemporaryDirectory(), visit.query.get("format", "csv")
    with ExitStack() as stack:
        stack.callback(folder.cleanup)
        file = queries.save(visit.site.workspace, visit.query.get("q", ""), form, Path(folder.name))
        return FileResponse(
            file, filename=file.name, background=BackgroundTask(stack.pop_all().close)
        )


class _Snapshot:
    """The warehouse as a visit finds it. What is read from it is kept until it changes."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self._version = visit, results.snapshot_version(visit.site.workspace)

    def read(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Calls a function of the workspace and these arguments, unless its result is kept."""
        workspace, key = self._visit.site.workspace, (self._version, function, repr(arguments))
        return self._visit.awaited(
            key, "Reading the results", lambda _: function(workspace, *arguments), patience=3
        )


ROUTES = [
    route("/", home),
    route("/runs", all_runs),
    route("/runs/{run}", run),
    route("/results", all_results),
    route("/results/{game}", game_results),
    route("/results/{game}/{view}", game_results),
    route("/configurations/{id}", configuration),
    route("/configurations/{id}/replay", replay),
    route("/sql", sql),
    route("/sql/download", download),
]
