"""Follows a real game at the terminal: asks what has happened, and shows the advice."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import typer

from parlour.base import Location, WorkFailed, say
from parlour.cli.screen import Left, ask, show
from parlour.cli.terminal_games import offer_afterwards
from parlour.games.contract import Line
from parlour.play import RealTable, RecordFile
from parlour.tasks.keys import read_position
from parlour.warehouse import Workspace

_PLAYERS = "Type the names in their order of play, such as: Ann, Me, Bob. Or type their number."
_AT_THE_END = "Type undo if that was a slip, or Enter to go on"


def follow_real_game(
    written: str,
    keys: Mapping[str, Any],
    workspace: Workspace,
    *,
    save: Path | None,
    resume: Path | None,
) -> None:
    """Follows a game to its end, and then offers a review. Its record is saved after every line."""
    if save:
        workspace.check_output(save)
    file = RecordFile(written, save)
    try:
        if resume:
            table = RealTable.resumed(written, resume, keys, workspace.root)
        else:
            table = _seated(written, keys, workspace.root)
        show("Type what happens, or undo, help or quit. Every line is saved.", "aside")
        first = table.game.record
        try:
            _follow(table, file)
        finally:
            if file.made or table.game.record != first:
                _save_at_last(table.game.record, file)
        offer_afterwards(table.review, None)
    except Left:
        return
    except KeyboardInterrupt:
        raise typer.Exit(130) from None


def _seated(written: str, keys: Mapping[str, Any], workspace: Location | None) -> RealTable:
    usual = str(read_position(written, keys)[1].seat_count)

    def begun(players: str) -> RealTable:
        return RealTable.begun(written, players or usual, keys, workspace)

    show(_PLAYERS)
    return ask(f"Who plays? (Enter for {usual})", begun, _PLAYERS, keeps_case=True)


def _follow(table: RealTable, file: RecordFile) -> None:
    game, has_failed = table.game, False

    def read(text: str) -> list[Line]:
        return game.undo() if text.lower() in ("undo", "u", "oops") else game.enter(text)

    def hint() -> str:
        advice = table.advice()
        return advice.sentence if advice else "Advice comes on your turn, once you have your dice."

    _tell(game.opening)
    while True:
        if advice := table.advice():
            show(f"  {advice.sentence}", "good")
        if prompt := game.prompt():
            lines = ask(prompt.question, read, prompt.guide, {"hint": hint}, keeps_case=True)
        elif not (lines := ask(_AT_THE_END, lambda text: read(text) if text else [], _AT_THE_END)):
            return
        try:
            file.keep(game.record)
        except WorkFailed as error:
            if not has_failed:
                show(f"  {error} It will be printed when you leave.", "bad")
            has_failed = True
        _tell(lines)


def _tell(lines: Iterable[Line]) -> None:
    for line in lines:
        show(*line)


def _save_at_last(record: str, file: RecordFile) -> None:
    """Saves what Ctrl-C may have come between, and says where the game is."""
    try:
        file.keep(record)
    except WorkFailed as error:
        say(f"\n{error} Here is its record:\n\n{record}")
    else:
        show(f"\nThe game is saved in {file.made}, for `parlour review` or `advise --resume`.")
