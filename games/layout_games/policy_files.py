"""Reads a policy from a table, as `parlour sql` exports it or a spreadsheet saves it."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from parlour.base import BadInput, quoted, read_users_text

InfosetKey = tuple[int | None, str]
"""The player, if the table says, and the infoset."""
PolicyRows = Mapping[InfosetKey, Mapping[str, float]]
"""Each action's chance."""

_COLUMNS = ("infoset", "action", "probability")
_ROUNDING = 0.0101
"""How far from 1 an infoset's chances may add up to: three of 0.33 will do."""
_STRAY_QUOTE = 'has a stray quote. Remove it, or write it as "" in a cell with quotes round it.'


class PolicyFile(NamedTuple):
    rows: PolicyRows
    places: Mapping[InfosetKey, str]
    """Where each infoset is first named, as `policy.csv, line 7`."""


def read_policy_file(file: Path) -> PolicyFile:
    rows: dict[InfosetKey, dict[str, float]] = {}
    places: dict[InfosetKey, str] = {}
    for place, row in _named_cells(file):
        key = _player(row.get("player", ""), place), row["infoset"]
        places.setdefault(key, place)
        at = f"{place}: at the infoset {quoted(row['infoset'])}"
        chance = _number(row["probability"], at)
        if rows.setdefault(key, {}).setdefault(row["action"], chance) != chance:
            raise BadInput(f"{at}, {quoted(row['action'])} has two chances. Give one policy.")
    return PolicyFile({key: _rescaled(chances) for key, chances in rows.items()}, places)


def _named_cells(file: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under the header, with its place. Whatever stands above the header is skipped."""
    text = read_users_text(file)
    header = re.search(r"(?im)^(?=.*infoset)(?=.*probability)(?=.*[,;\t|]).*", text)
    above = text[: header.start() if header else 0]
    # A spreadsheet parts its cells by semicolons where the decimal mark is a comma.
    sniffer, delimiter = csv.Sniffer(), ","
    sniffer.preferred = []  # Or a comma in a column's name would win over the semicolons.
    with suppress(csv.Error):
        delimiter = sniffer.sniff(header[0] if header else text.split("\n")[0], ",;\t|").delimiter
    lines = _lines(file.name, text.removeprefix(above), above.count("\n"), delimiter)
    names = [name.lower() for name in next(lines, ("", list[str]()))[1]]
    for name in (name for name in _COLUMNS if names.count(name) != 1):
        raise BadInput(f"{file.name} needs one column named {name}, in its header.")
    for place, cells in lines:
        row = dict(zip(names, cells + [""] * len(names), strict=False))
        if any("\n" in row.get(name, "") for name in (*_COLUMNS, "player")):
            raise BadInput(f"{place} {_STRAY_QUOTE}")
        if any(cells[len(names) :]):
            raise BadInput(f"{place} has too many cells. Put quotes round a cell with a comma.")
        if not row["infoset"]:
            raise BadInput(f"{place} names no infoset. Give it in every row.")
        yield place, row


def _lines(name: str, text: str, skipped: int, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    """The rows that are not empty, each with the line on which it begins."""
    unpadded = re.sub(rf'(?m)" +(?=[{delimiter}]|$)', '"', text)
    reader = csv.reader(
        io.StringIO(unpadded), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    place = f"{name}, line {skipped + 1}"
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield place, [_cell(each) for each in cells]
            place = f"{name}, line {skipped + reader.line_num + 1}"
    except csv.Error:
        raise BadInput(f"{place} {_STRAY_QUOTE}") from None


def _cell(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking a cell for a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", text.strip())


def _player(text: str, place: str) -> int | None:
    if whole := re.fullmatch(r"(\d{1,9})([.,]0*)?", text):
        return int(whole[1])
    if text:
        raise BadInput(f"{place}: the player {quoted(text)} is no whole number. The first is 0.")
    return None


def _number(text: str, place: str) -> float:
    """Reads `0.25`, `0,25`, `25%` or `1/4`."""
    above, slash, below = text.replace(",", ".").removesuffix("%").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        number = float(above) / float(below) if slash else float(above)
        if math.isfinite(number):
            return number / (100 if "%" in text else 1)
    raise BadInput(f"{place}, the probability {quoted(text)} is no number.")


def _rescaled(chances: Mapping[str, float]) -> Mapping[str, float]:
    total = sum(chances.values())
    is_rounded = 1e-12 < abs(total - 1) <= _ROUNDING
    return {move: each / total for move, each in chances.items()} if is_rounded else chances
