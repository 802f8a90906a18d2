"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import re
import sys
from contextlib import suppress

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Spells out the characters by which users' text could command a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    print(plain(text), flush=True)


def tell(text: str) -> None:
    with suppress(OSError):  # A closed terminal is no reason to lose a night's work.
        print(plain(text), file=sys.stderr, flush=True)
