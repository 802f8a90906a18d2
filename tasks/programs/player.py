"""Seats a program: for each move it is sent a line of JSON, and answers with a line."""

from __future__ import annotations

import os
import shlex
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from json.encoder import encode_basestring
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator
from pydantic_core import to_json

from parlour.base import quoted, write_whole
from parlour.games.agents import Chooser, GameContext, GameFault, StateStrategy
from parlour.games.compiler import Parameter, Player
from parlour.games.contract import GameState
from parlour.tasks.plugins import DataFile, Plugin, folder_with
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
            command = [*_command_for(file), *shlex.split(arguments)]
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
    """Gives one line. Only its own keys have a space after them, for bots that merely search it."""
    try:
        view = to_json(state.view(seat)).decode()
    except Exception as error:
        what = f"gives no view that can be sent as JSON: {type(error).__name__}: {error}"
        raise GameFault(what).with_traceback(error.__traceback__) from error
    listed = ", ".join(map(encode_basestring, moves))
    return (
        f'{{"game_index": {context.game_index}, "seat": {state.seat_in_view(seat)}, '
        f'"view": {view}, "moves": [{listed}], "luck": {context.luck(turn)}}}'
    )


def _command_for(file: Path) -> list[str]:
    """Reads a #! line as the system would. A script that was saved on Windows runs from a copy.

    That has no byte order mark, which Node refuses, and no carriage returns, which a shell does.
    """
    with file.open("rb") as stream:
        if not (line := SHEBANG.match(stream.readline(1024))):
            return [str(file)]
    if line[0].startswith(BOM_UTF8) or line[0].endswith(b"\r"):
        text = file.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        write_whole(file := file.with_name(f"unix-{file.name}"), text)
    return [*os.fsdecode(line[1]).strip().split(None, 1), str(file)]
