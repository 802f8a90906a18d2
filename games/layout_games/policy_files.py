"""Reads a policy from a table, as `parlour sql` exports it or a spreadsheet saves it."""

import csv
import io
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parlour.base import BadInput, quoted, read_users_text

PolicyRows = Mapping[tuple[int | None, str], Mapping[str, float]]
"""Each action's chance, by the player, if the table says, and the infoset."""

_COLUMNS = ("infoset", "action", "probability")
_ROUNDING = 0.0101
"""How far from 1 an infoset's chances may add up to: three of 0.33 will do."""


def read_policy_file(file: Path) -> PolicyRows:
    text = read_users_text(file)
    # A spreadsheet parts its cells by semicolons where the decimal mark is a comma.
    reader = csv.reader(
        io.StringIO(text),
        delimiter=max(",;\t", key=text.lstrip().partition("\n")[0].count),
        skipinitialspace=True,
    )
    lines = ([_cell(each) for each in row] for row in reader if "".join(row).strip())
    names = [name.lower() for name in next(lines, [])]
    for name in (name for name in _COLUMNS if names.count(name) != 1):
        raise BadInput(f"{file.name} needs one column named {name}, in its first line.")
    rows: dict[tuple[int | None, str], dict[str, float]] = {}
    for cells in lines:
        place = f"{file.name}, line {reader.line_num}"
        if any(cells[len(names) :]):
            raise BadInput(f"{place} has too many cells. Put quotes round a cell with a comma.")
        row = dict(zip(names, cells + [""] * len(names), strict=False))
        player = int(row["player"]) if row.get("player", "").isdecimal() else None
        own, place = (
            rows.setdefault((player, row["infoset"]), {}),
            f"{place}: at the infoset {quoted(row['infoset'])}",
        )
        chance = _number(row["probability"], place)
        if own.setdefault(row["action"], chance) != chance:
            raise BadInput(f"{place}, {quoted(row['action'])} has two chances. Give one policy.")
    return {key: _rescaled(chances) for key, chances in rows.items()}


def _cell(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking a cell for a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", text.strip())


def _number(text: str, place: str) -> float:
    with suppress(ValueError):
        number = float(text.replace(",", ".").removesuffix("%"))
        if math.isfinite(number):
            return number / (100 if "%" in text else 1)
    raise BadInput(f"{place}, the probability {quoted(text)} is no number.")


def _rescaled(chances: Mapping[str, float]) -> Mapping[str, float]:
    total = sum(chances.values())
    is_rounded = 1e-12 < abs(total - 1) <= _ROUNDING
    return {move: each / total for move, each in chances.items()} if is_rounded else chances
