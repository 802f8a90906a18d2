"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import os
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from typing import IO

from parlour.base.addresses import without_secrets

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDEST_PROSE = 100
LOG_LIMIT = 100_000
"""The most characters that an entrant's log takes in one run, in place of the terminal."""
_IN_ASCII = str.maketrans({"─": "-", "±": "+/-", "×": "x", "−": "-", "…": "..."})


def plain(text: str) -> str:
    """Spells out the characters by which users' text could command a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable(text: str, stream: IO[str]) -> str:
    """`plain`, and for a stream that is not Unicode, with our own signs in ASCII."""
    is_unicode = (getattr(stream, "encoding", None) or "utf").lower().startswith("utf")
    return plain(text) if is_unicode else plain(text).translate(_IN_ASCII)


def wrapped(text: str) -> str:
    """Fits prose to the terminal, or to a width that reads well. Each line keeps its indent."""
    is_known = sys.stdout.isatty() or "COLUMNS" in os.environ
    columns = shutil.get_terminal_size().columns - 1 if is_known else WIDEST_PROSE

    def fitted(line: str) -> str:
        indent = line[: len(line) - len(line.lstrip())]
        width = max(20, min(WIDEST_PROSE, columns))
        return textwrap.fill(
            line, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
        )

    return "\n".join(map(fitted, text.split("\n")))


def say(text: str = "") -> None:
    print(printable(text, sys.stdout), flush=True)


def tell(text: str) -> None:
    text = without_secrets(text, keep_links=True)
    with suppress(OSError):  # A closed terminal is no reason to lose a night's work.
        print(printable(text, sys.stderr), file=sys.stderr, flush=True)
