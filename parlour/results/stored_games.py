"""The descriptions of carried games, by which their results are read without their code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache

from parlour.base import BadInput
from parlour.games import plain_games
from parlour.games.contract import CarriedGame, Game, all_games, simulation_of
from parlour.tasks.keys import game_file_in, plain_name
from parlour.warehouse import DESCRIPTIONS, Workspace


def description_rows(games: Iterable[str]) -> list[dict[str, object]]:
    """Gives the rows to store for those of these games that are carried."""
    carried = {(g, g.mark): simulation_of(g) for g in games if isinstance(g, CarriedGame)}
    return [
        {
            "game": name,
            "description": own.description.model_dump_json(),
            "used_at": datetime.now(UTC),
        }
        for (name, _), own in carried.items()
        if isinstance(own, plain_games.PlainSimulation)
    ]


def stored_games(workspace: Workspace) -> Mapping[str, Game]:
    """Gives the carried games that have been run in a workspace. They cannot be played."""
    if not (workspace.exists and (workspace.results / DESCRIPTIONS.name).exists()):
        return {}
    from parlour.warehouse.files import read_records

    with workspace.locked():
        rows = read_records(workspace, DESCRIPTIONS).sort_by("used_at").to_pylist()
    texts, games = defaultdict[str, list[str]](list), {}
    for row in rows:
        texts[row["game"]].append(row["description"])
    for name in sorted(texts.keys() - all_games().keys()):
        try:
            games[name] = _described(name, tuple(dict.fromkeys(reversed(texts[name])))[::-1])
        except (ValueError, NameError, TypeError):
            workspace.warn(f"The description of the game {name} is damaged, so it has no views.")
    return games


def stored_game(workspace: Workspace, written: str) -> str | None:
    """Gives the name of the stored carried game that a user means, if any. It runs no file."""
    found = {
        name: g.simulation.written for name, g in stored_games(workspace).items() if g.simulation
    }
    if not (file := game_file_in(written)):
        return next((n for n, own in found.items() if plain_name(written) in (n, own)), None)
    path, class_name = file
    for wanted in (f"{path.name}:{class_name}", path.name):
        for name in (name for name, own in found.items() if own == wanted):
            return name
    if several := [own for own in found.values() if own.partition(":")[0] == path.name]:
        raise BadInput(f"{path.name} has several games. Those stored are: {', '.join(several)}.")
    raise BadInput(f"no games of {written} are stored. First run: parlour simulate {written}")


@lru_cache(maxsize=256)
def _described(name: str, texts: tuple[str, ...]) -> Game:
    if not re.fullmatch(plain_games.NAME, name):
        raise ValueError(name)
    descriptions = list(map(plain_games.Description.model_validate_json, texts))
    return plain_games.described_game(name, descriptions)
