"""The commands `advise` and `review`."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import BadInput, print_sheet, say, sheet_of, tell, wrapped
from parlour.cli import arguments
from parlour.cli.output import Destination, with_destination
from parlour.cli.waiting import review_progress, tell_of_compiling

if TYPE_CHECKING:
    from parlour.games.contract import Advice

_MOST_SHOWN = 12


@with_destination
def advise(
    destination: Destination,
    game: arguments.GameName,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]...", help="The position: `parlour list GAME` has the keys."
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file for a real game's record.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with the real game in this record.")
    ] = None,
) -> None:
    """List the moves of a position, best first, with their values.

    For example: parlour advise shut_the_box open=1,2,3,5,7,8 roll=8

    With no hand, `parlour advise perudo` follows a real game as you type it in.
    """
    from parlour.advice import advice_columns, advice_for, can_follow

    tell_of_compiling()
    keys = arguments.parse_keys(pairs)
    may_follow = save or resume or (sys.stdin and sys.stdin.isatty())
    if may_follow and destination.is_for_reading and can_follow(game, keys):
        from parlour.cli.real_games import follow_real_game

        follow_real_game(game, keys, destination.workspace, save=save, resume=resume)
        return
    if save or resume:
        raise BadInput(
            "--save and --resume are for following a real game, which takes no position and no "
            "format. For example: parlour advise perudo --save friday.txt"
        )
    advice = advice_for(game, keys, destination.workspace.root)
    if not destination.is_for_reading:
        tell(advice.sentence)
        destination.write_table(advice_columns(advice))
        return
    if advice.moves:
        columns = advice.shown or list(advice.moves[0])
        rows = [[row[name] for name in columns] for row in _shown_first(advice)]
        print_sheet(sheet_of("", columns, rows, places=4), most_rows=_MOST_SHOWN)
        say(f"\n{wrapped(advice.method)}\n")
    say(wrapped(advice.sentence))


@with_destination
def review(
    destination: Destination,
    game: arguments.GameName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The game, saved or jotted down.")],
    more: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]... [KEY=VALUE]...", help="More games, and their options."),
    ] = None,
) -> None:
    """Go through games that `parlour play` has saved, and say what each move cost.

    A real game of Liar's Dice or Perudo may be jotted down, with a line for each step:
    "Players: A, B", "A has 2 2 4 5 6", "A 3x2", "B dudo".
    """
    from parlour.cli.terminal_games import show_review
    from parlour.play import review_of_files

    pairs = [each for each in more or () if "=" in each and not os.path.isfile(each)]  # noqa: PTH113
    files = [file, *(Path(each) for each in more or () if each not in pairs)]
    with review_progress() as progress:
        keys, workspace = arguments.parse_keys(pairs), destination.workspace.root
        found = review_of_files(game, files, keys, workspace, progress)
    if destination.is_for_reading:
        show_review(found)
    else:
        for sentence in (*found.worst, *found.summary):
            tell(sentence)
        destination.write_table(found.columns)
    sys.stdout.flush()
    for warning in found.warnings:
        tell(f"Warning: {warning}")


def _shown_first(advice: "Advice") -> list[Mapping[str, Any]]:
    """Moves that are always shown take the places of the last ones that would have been."""
    by_claim = sorted(advice.moves, key=lambda row: row["move"] not in advice.always_shown)
    shown = {row["move"] for row in by_claim[:_MOST_SHOWN]}
    return sorted(advice.moves, key=lambda row: row["move"] not in shown)
