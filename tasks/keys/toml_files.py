"""Reads a TOML file that a user has written, and names the line of a mistake."""

import re
import tomllib
from pathlib import Path
from typing import Any

from parlour.base import BadInput, decoded, quoted

_LARGEST_FILE = 1_000_000


def read_toml(file: Path, kind: str) -> dict[str, Any]:
    return parse_toml(read_text(file, kind))


def read_text(file: Path, kind: str) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}.") from None
    if len(data) > _LARGEST_FILE:
        advice = " Lists multiply out, so few are needed." * (kind == "sweep")
        raise BadInput(f"a {kind} file may be at most 1 MB.{advice}")
    return decoded(data)


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("not valid TOML: its lists are nested too deeply.") from None
    except ValueError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else text.rstrip().rpartition("\n")[2]
        raise BadInput(
            f"not valid TOML: {error}: {quoted(_censored(line))}.{_hint(line)}"
        ) from None


def _censored(line: str) -> str:
    """Leaves out the rest of a line from where it may hold a password or a token."""
    return re.sub(r"(://|\bnotify\W*=).*", r"\1...", line.strip(), count=1, flags=re.IGNORECASE)


def _hint(line: str) -> str:
    if line.strip().startswith("strategy."):
        return ' Parameters go inside: strategy = { name = "simple", reach = [2, 3] }.'
    if re.search("[“”‘’]", line):
        return ' Use straight quotes (") in place of curly ones.'
    if "\u00a0" in line:
        return " Use ordinary spaces in place of non-breaking ones."
    if re.search(r"=\s*[\w.,-]*[A-Za-z,]", line):
        return ' Text, and numbers such as "10k" or "10,000", go in quotes.'
    return ""
