"""Reads one configuration, with its best and worst games, and plays one of them again."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from parlour.base import BadInput, WorkFailed
from parlour.games.contract import Line, known_games, simulation_of
from parlour.play import find_games, replayed
from parlour.results import read_results
from parlour.tasks import Configuration
from parlour.warehouse import Connection, Workspace, identifier, literal, named_rows
from parlour.web.core import NotFound
from parlour.web.lab.results import Drawn, drawn

_MOST_GAMES = 5


@dataclass(frozen=True)
class Shown:
    row: Mapping[str, Any]
    """Its row in `configs`."""
    title: str
    results: Drawn
    games: Mapping[str, Sequence[tuple[int, str]]]
    """The best and the worst of the games that were kept, by number, with their results."""


def read_configuration(workspace: Workspace, config_id: str) -> Shown:
    its = f"config_id = {literal(config_id)}"

    def read(connection: Connection) -> tuple[dict[str, Any], Drawn, dict[str, list[int]]]:
        found = named_rows(connection, f"FROM configs WHERE {its}")
        if not found or found[0]["game"] not in known_games():
            raise NotFound(f"no configuration of a known game has the id {config_id}.")
        [row] = found
        extremes = _extremes(connection, row["game"], its) if row["kind"] == "simulate" else {}
        return row, drawn(connection, its, {}), extremes

    row, results, extremes = read_results(workspace, read)
    games = {}
    if numbers := [number for own in extremes.values() for number in own]:
        stored = find_games(workspace, config_id, numbers)
        games = {
            name: [(number, stored.worded(stored.results[number])) for number in own]
            for name, own in extremes.items()
        }
    return Shown(row, known_games()[row["game"]].title, results, games)


def _extremes(connection: Connection, game: str, condition: str) -> dict[str, list[int]]:
    """Returns the numbers of the best and the worst kept games, by the game's main figure."""
    figure = simulation_of(game).main_figure
    score = identifier(figure.metric)
    if figure.within:
        score += " BETWEEN {} AND {}".format(*figure.within)
    kept = f"SELECT game_index FROM _stored.{identifier(f'{game}_played')}() WHERE {condition}"

    def first(*, highest: bool) -> list[int]:
        order = f"({score}) {'DESC' if highest else 'ASC'}, game_index"
        rows = connection.sql(f"{kept} ORDER BY {order} LIMIT {_MOST_GAMES}").fetchall()
        return [number for (number,) in rows]

    is_high = figure.higher_is_better
    return {"Best games": first(highest=is_high), "Worst games": first(highest=not is_high)}


def replay(
    workspace: Workspace, config_id: str, game_index: int, trusted: Set[str]
) -> list[list[Line]]:
    """Returns a stored game's lines, step by step. Only the plug-ins with trusted ids are run."""

    def refuse_others(configuration: Configuration) -> None:
        if files := [each.file for each in configuration.plugins if each.plugin_id not in trusted]:
            raise BadInput(
                f"this game needs code that is stored in the workspace: {', '.join(files)}. "
                "Give that version to `parlour serve` with --strategy or --game, or run: "
                f"parlour replay {configuration.config_id} {game_index}"
            )

    steps = []
    try:
        for lines in replayed(workspace, config_id, game_index, refuse_others):
            steps.append(lines)
    except WorkFailed as error:
        if not steps:
            raise
        steps.append([Line(f"Error: {error}", "bad")])
    return steps
