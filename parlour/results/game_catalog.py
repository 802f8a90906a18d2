"""Describes the games to the warehouse, which makes views of them."""

import json
import typing
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from parlour.games.contract import Figure, Printout, Rules, Simulation, Solving, SqlView, all_games
from parlour.games.contract import known_games, set_stored_games, solving_of
from parlour.games.layout_games import LayoutSimulation
from parlour.results.stored_games import stored_games
from parlour.tasks.solving import current_revisions, sound_revisions
from parlour.warehouse import REAL, TEXT, WHOLE, Connection, Workspace
from parlour.warehouse.snapshot import reading
from parlour.warehouse.views import SOLVE_TABLES, Catalog, FigureColumn, OptionColumn
from parlour.warehouse.views import SimulatedGame, SolvedGame, View

Result = TypeVar("Result")
_ABOUT_SOLVES = "A solve looks for a way of playing from which nobody gains by departing."
_SQL_TYPES = {bool: "BOOLEAN", int: WHOLE, float: REAL}


@dataclass(frozen=True)
class Summary:
    """A summary view, and the tables that are printed from it."""

    view: str
    printouts: Sequence[Printout]
    about: str
    """What it is of, in a line."""


def summaries(solved: Container[str]) -> list[Summary]:
    """That of the solves has the tables of these games."""
    games = known_games().items()
    played = [
        Summary(f"{n}_summary", g.simulation.printouts, g.about) for n, g in games if g.simulation
    ]
    solves = [Printout(title=title, sql=sql) for title, sql in SOLVE_TABLES.items()]
    solves += [each for n, g in games if g.solving and n in solved for each in g.solving.printouts]
    return [*played, Summary("solve_summary", solves, _ABOUT_SOLVES)]


@cache
def catalog() -> Catalog:
    """Gives that of the installed games."""
    games = all_games().items()
    return Catalog(
        simulated=[simulated_game(name, g.simulation) for name, g in games if g.simulation],
        solved=[_solved_game(name, g.solving) for name, g in games if g.solving],
        solver_revisions=current_revisions(),
        sound_solver_revisions=sound_revisions(),
    )


def catalog_of(workspace: Workspace) -> Catalog:
    """Adds the games that a workspace has descriptions of, and makes their names known."""
    set_stored_games(stored := stored_games(workspace))
    added = [simulated_game(name, g.simulation) for name, g in stored.items() if g.simulation]
    return replace(catalog(), simulated=[*catalog().simulated, *added])


def read_results(workspace: Workspace, read: Callable[[Connection], Result]) -> Result:
    """Gives what `read` finds in the warehouse, which has the views of every known game."""
    return reading(workspace, catalog_of(workspace), read)


def simulated_game(name: str, simulation: Simulation[Any]) -> SimulatedGame:
    learning = simulation.learning()
    return SimulatedGame(
        name=name,
        revision=simulation.revision,
        options=_options(simulation.rules),
        metrics=simulation.columns,
        has_exact=simulation.has_exact,
        has_counters=type(simulation).exploiting is not Simulation.exploiting
        or isinstance(simulation, LayoutSimulation),
        learning_revision=learning.revision if learning else None,
        shipped=learning.current_shipped if learning else (),
        figures=[figure_column(figure) for figure in simulation.figures],
        compared_by=simulation.compared_figure.name,
        summary=_view(f"{name}_summary", simulation.summary),
        games=_view(f"{name}_games", simulation.games_view),
    )


def _solved_game(name: str, solving: Solving[Any]) -> SolvedGame:
    views = [_view(f"{name}_{ending}", view) for ending, view in solving.views]
    options = _options(solving.rules)
    return SolvedGame(name=name, revision=solving.revision, options=options, views=views)


def _options(rules: type[Rules]) -> list[OptionColumn]:
    options = []
    for name, field in rules.model_fields.items():
        types = typing.get_args(field.annotation) or [field.annotation]
        sql_type = next((_SQL_TYPES[each] for each in _SQL_TYPES if each in types), TEXT)
        comment, unstated = field.description or name, rules.added_later().get(name)
        options.append(
            OptionColumn(name=name, sql_type=sql_type, comment=comment, unstated=unstated)
        )
    return options


def figure_column(figure: Figure) -> FigureColumn:
    return FigureColumn(
        name=figure.name,
        metric=figure.metric,
        comment=figure.comment,
        within=figure.within,
        divisor=figure.divisor,
    )


def _view(name: str, view: SqlView) -> View:
    return View(name=name, comment=view.comment, sql=view.sql, columns=view.columns)


def rules_of_solve(row: Mapping[str, Any]) -> Rules:
    """The rules in a row of `solve_summary`."""
    model, stated = solving_of(row["game"]).rules, json.loads(row["params"])
    rules: Rules = model(**{key: stated[key] for key in stated.keys() & model.model_fields.keys()})
    return rules
