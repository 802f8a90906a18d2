"""The command `tournament`."""

import re
from typing import Annotated

import typer

from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.cli.running import run_block, show_outcome
from parlour.warehouse import workspace_at

_KEY = re.compile(r"strategy=|[^=(]*=(?!.*\.py:)")
"""How a key begins. In a strategy, an = is inside parentheses or in the path of a file."""


def tournament(
    game: arguments.GameName,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STRATEGY]... [KEY=VALUE]...",
            help="From 2 to 64 of: a name, FILE:name, name(key=value). Else all the built-in ones.",
        ),
    ] = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Rank strategies on the same deals. Rivals play every pairing, with seats swapped.

    For example: parlour tournament liars_dice odds inference reader profiler dice=3
    """
    from parlour.results import ranking_sql
    from parlour.tasks.keys import game_name, with_strategy

    destination = Destination(form, output, workspace_at(workspace))
    keys = arguments.parse_keys([word for word in words or () if _KEY.match(word)])
    entrants = [n for w in words or () if not _KEY.match(w) for n in arguments.listed(w)]
    outcome = run_block("tournament", game, with_strategy(keys, entrants), workers, workspace)
    show_outcome(outcome, destination, lambda _, own: ranking_sql(game_name(game), own))
