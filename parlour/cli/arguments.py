"""The arguments that several commands share."""

import os
import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from parlour.base import BadInput, quoted


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"
    markdown = "markdown"
    parquet = "parquet"
    xlsx = "xlsx"


WorkspaceFolder = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Where results are kept. Else PARLOUR_WORKSPACE, else ./results."
    ),
]
StopAfter = Annotated[
    str | None, typer.Option(metavar="TIME", help="End cleanly after this long, such as 8h.")
]
SweepName = Annotated[str, typer.Argument(metavar="SWEEP", help="A file, or a built-in sweep.")]
GameName = Annotated[str, typer.Argument(metavar="GAME", help="`parlour list` shows the games.")]
Keys = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[KEY=VALUE]...", help="A block's keys. Commas make an axis: players=2,3"
    ),
]
Options = Annotated[
    list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="The game's options.")
]
FormatChoice = Annotated[
    Format | None,
    typer.Option("--format", case_sensitive=False, help="Else by --output's ending, else a table."),
]
Output = Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file.")]

Policies = Annotated[
    bool, typer.Option("--policies", help="Also print how each solve plays, in words.")
]
_SINGLE = ("games", "keep_games", "iterations", "trials")


def choose_workspace(workspace: Path | None) -> None:
    """Takes a `--workspace` that was given before the command's name."""
    if workspace:
        os.environ["PARLOUR_WORKSPACE"] = str(workspace)


def parse_keys(pairs: Sequence[str] | None) -> dict[str, Any]:
    from parlour.tasks.keys import plain_name

    keys: dict[str, Any] = {}
    for pair in pairs or ():
        written, equals, value = pair.partition("=")
        key = plain_name(written)
        if not equals or not key:
            raise BadInput(f"expected key=value, with no spaces around the =, got {quoted(pair)}.")
        if key in keys:
            raise BadInput(f"{key} is given twice. For several values, write {key}=a,b.")
        keys[key] = value if key in _SINGLE else _values(key, value)
    return keys


def _values(key: str, text: str) -> Any:
    if re.fullmatch(r"\d{1,3}(,0\d\d)+(,\d{3})*", text):
        raise BadInput(f"{key}={text} could be one number or several. Leave out the commas.")
    values = listed(text)
    return values[0] if len(values) == 1 else values


def listed(text: str) -> list[str]:
    """Splits at commas. Those of simple(reach=4,hold_pairs=false) do not count."""
    parts = re.split(r",(?![^(]*\))", _unwrapped(text))
    return [_unwrapped(part) for part in parts if part.strip()]


def _unwrapped(text: str) -> str:
    """Takes off brackets or quotes that enclose all of it. Any others may be part of a name."""
    whole = re.fullmatch(r"""\[(.*)\]|"([^"]*)"|'([^']*)'""", text.strip(), re.DOTALL)
    return whole[whole.lastindex or 0] if whole else text.strip()
