"""Puts counts, times, sizes and values into words."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from decimal import Decimal


def spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun: `1 card`, `2 cards`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def spoken_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def spelled(value: object) -> str:
    """A value as it is typed on the command line."""
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def in_figures(count: int) -> str:
    return f"{count:,}" if count < 10**24 else f"{Decimal(count):.1e}"


def in_bytes(count: int) -> str:
    for power, unit in enumerate(("MB", "GB", "TB", "PB", "EB"), 2):
        if count < 999.5 * 1000**power:
            return f"{count / 1000**power:.3g} {unit}"
    return f"{Decimal(count):.1e} bytes"


def ordinal(number: int) -> str:
    """`1st`, `12th`, `22nd`."""
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def circle_in_words(names: Sequence[str]) -> str:
    beaten = ", which beats ".join([*names[1:], names[0]])
    return f"the results go in a circle, which a rating hides: {names[0]} beats {beaten}."
