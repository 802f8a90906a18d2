"""Seats a program: for each move it is sent a line of JSON, and answers with a line."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from parlour.base import quoted
from parlour.games.agents import Chooser, GameContext, GameFault, StateStrategy
from parlour.games.compiler import Parameter, Player
from parlour.games.contract import GameState
from parlour.tasks.plugins import Plugin
from parlour.tasks.plugins.data_files import DataFile, folder_with
from parlour.tasks.programs.process import SHEBANG, ProgramProcess, running


def _as_command_line(written: object) -> str:
    try:
        return shlex.join(shlex.split(str(written)))
    except ValueError:
        raise ValueError(f"args has an unclosed quote, got {quoted(written)}") from None


class Program(StateStrategy):
    """Plays any game by an executable. It runs among copies of the files that travel with it."""

    def __init__(self, plugin_id: str, file: str, data: Sequence[DataFile]) -> None:
        arguments = Parameter(Annotated[str, BeforeValidator(_as_command_line)], "")
        super().__init__("A program.", {"args": arguments})
        self._plugin_id, self._file, self._data = plugin_id, file, data

    def chooser(self, values: Mapping[str, Any]) -> Chooser:
        process, game = None, None

        def choose(state: GameState, moves: Sequence[str], context: GameContext, turn: int) -> str:
            nonlocal process, game
            seat = state.mover or 0
            if process is None or process.has_ended:
                process = self._process_for(state, seat, values["args"])
            if context is not game:
                process.begin_game(running.limits)
                game = context
            return process.move(_request(state, seat, moves, context, turn), moves)

        return choose

    def _process_for(self, state: GameState, seat: int, arguments: str) -> ProgramProcess:
        told = {"PARLOUR_GAME": state.game, "PARLOUR_RULES": state.rules.model_dump_json()}

        def start() -> ProgramProcess:
            file = folder_with(self._plugin_id, self._data, links=False) / self._file
            command = [*_interpreter_of(file), str(file), *shlex.split(arguments)]
            return ProgramProcess(command, file.parent, {**os.environ, **told}, running.limits)

        return running.process((self._plugin_id, arguments, seat, *told.values()), start)


def program_of(plugin: Plugin) -> Program:
    return _program(plugin.plugin_id, plugin.file, plugin.data)


_program = lru_cache(maxsize=256)(Program)


def has_program(players: Iterable[Player]) -> bool:
    """Tells whether any of them thinks in a process of its own, whose CPU time is not ours."""
    return any(isinstance(each.strategy, Program) for each in players)


def _request(
    state: GameState, seat: int, moves: Sequence[str], context: GameContext, turn: int
) -> str:
    try:
        request = {
            "game_index": context.game_index,
            "seat": state.seat_in_view(seat),
            "view": state.view(seat),
            "moves": moves,
            "luck": context.luck(turn),
        }
        return _encode(request)
    except Exception as error:
        what = f"gives no view that can be sent as JSON: {type(error).__name__}: {error}"
        raise GameFault(what).with_traceback(error.__traceback__) from error


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _interpreter_of(file: Path) -> list[str]:
    """Reads a #! line as the system would, but also if it was saved on Windows."""
    with file.open("rb") as stream:
        line = SHEBANG.match(stream.readline(1024))
    return os.fsdecode(line[1]).strip().split(None, 1) if line else []
