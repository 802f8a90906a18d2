"""The command `advise`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import print_sheet, say, sheet_of, tell, wrapped
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.warehouse import workspace_at

if TYPE_CHECKING:
    from parlour.games.contract import Advice

_MOST_SHOWN = 12


def advise(
    game: arguments.GameName,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]...", help="The position: `parlour list GAME` has the keys."
        ),
    ] = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """List the moves of a position, best first, with their values.

    For example: parlour advise shut_the_box open=1,2,3,5,7,8 roll=8
    """
    from parlour.advice import advice_columns, advice_for

    destination = Destination(form, output, workspace_at(workspace))
    advice = advice_for(game, arguments.parse_keys(pairs), workspace)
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


def _shown_first(advice: Advice) -> list[Mapping[str, Any]]:
    """Moves that are always shown take the places of the last ones that would have been."""
    by_claim = sorted(advice.moves, key=lambda row: row["move"] not in advice.always_shown)
    shown = {row["move"] for row in by_claim[:_MOST_SHOWN]}
    return sorted(advice.moves, key=lambda row: row["move"] not in shown)
