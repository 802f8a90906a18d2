"""Writes a table to a file, and reads a game back from one: to go on with, or to review."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.advice import OnProgress, Review, WorkspacePolicies, reviewed
from parlour.base import BadInput, Location, read_users_text, spelled
from parlour.games.contract import CarriedGame, Decision, RecordFormat, Rules, advising_of
from parlour.games.contract import game_named, simulation_of
from parlour.play.seating import table_taken_up
from parlour.play.table import GameTable
from parlour.tasks.keys import game_file_in, game_name, located, plain_name, rules_for

_SAVED = ".json"


def usual_file(table: GameTable) -> Path:
    """Names a game's file after its seed: a record if the game has them, and else a saved table."""
    ending = ".txt" if table.record_format else _SAVED
    game = table.state.game if isinstance(table.state.game, CarriedGame) else table.source["game"]
    return Path(f"{plain_name(game)}-{table.source['keys']['seed']}{ending}")


def text_to_save(table: GameTable, file: Path) -> str:
    """Gives a table as JSON, or as its record if the game has them and the file is no `.json`."""
    if table.record_format and file.suffix.lower() != _SAVED:
        return table.record()
    return json.dumps(table.saved()) + "\n"


def table_in_file(written: str | None, file: Path, workspace: Location | None) -> GameTable:
    """Takes up the table that a file has saved, which must be of the game that is named, if any."""
    text = read_users_text(file)
    with located(str(file)):
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError):
            raise BadInput(
                "it is no saved game. `parlour play --save FILE.json` makes one."
            ) from None
        if written and isinstance(saved, dict) and _is_same_file(written, saved.get("game")):
            saved["game"] = written
        table = table_taken_up(saved, workspace)
        if written and game_name(written) != table.state.game:
            raise BadInput(f"it is a game of {table.source['game']}, and not of {written}.")
    return table


def _is_same_file(*games: object) -> bool:
    """Whether games are named by files of one name, as when a file has been moved."""
    names = {file and file[0].name for file in map(game_file_in, games)}
    return len(names) == 1 and None not in names


def review_of_files(
    written: str,
    files: Sequence[Path],
    keys: Mapping[str, Any],
    workspace: Location | None,
    progress: OnProgress | None = None,
) -> Review:
    """Reviews games that a person has written down, or that a table has saved, as one.

    All are read before any is judged. A file that is named twice counts once.
    """
    files = list({os.path.realpath(file): file for file in files}.values())
    decisions, warnings = list[Decision](), list[str]()
    for file in files:
        told = list[str]()
        decisions += [
            Decision(state, move, {"file": str(file), **where} if files[1:] else where)
            for state, move, where in _decisions_in(written, file, keys, workspace, told.append)
        ]
        warnings += [f"{file}: {each}" for each in told]
    policies = WorkspacePolicies(game := game_name(written), workspace, may_wait=True)
    return replace(reviewed(advising_of(game), decisions, policies, progress), warnings=warnings)


def _decisions_in(
    written: str,
    file: Path,
    keys: Mapping[str, Any],
    workspace: Location | None,
    warn: Callable[[str], None],
) -> list[Decision]:
    game = game_name(written)
    simulation, advising = simulation_of(game), game_named(game).advising
    records = simulation.record_format()
    if not (records and advising) or file.suffix.lower() == _SAVED:
        for key in keys:
            raise BadInput(f"a saved game has its own rules, so {key} cannot be given.")
        return list(table_in_file(written, file, workspace).decisions())
    record = read_users_text(file, records.most_bytes)
    with located(str(file)):
        rules = rules_of_record(written, records, record, keys)
        return list(records.decisions(rules, record, warn))


def rules_of_record(
    written: str, records: RecordFormat[Any], record: str, keys: Mapping[str, Any]
) -> Rules:
    """Gives the rules that a record and a command state between them, which must agree."""
    stated = records.stated(record)
    for key, value in keys.items():
        if plain_name(spelled(stated.get(key, value))) != plain_name(value):
            raise BadInput(f"the game has {key}={stated[key]}, but the command has {key}={value}.")
    rules: Rules = rules_for(written, simulation_of(game_name(written)).rules, {**stated, **keys})
    return rules
