"""The ordinary ways of writing names, numbers, durations and lists."""

import math
import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from parlour.base import BadInput, quoted

LARGEST = 2**62
_NUMBER = re.compile(
    r"(?P<digits>[+-]?([1-9]\d{0,2}([, \u00a0\u202f]\d{3})+|\d+(_\d+)*|(?=\.\d))"
    r"(\.\d*)?(e[+-]?\d{1,3})?) ?(?P<scale>[kmb]?)"
)
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_SECONDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 86400),
}


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts the place in front of any complaint from inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}" if place else str(error)) from None


def plain_name(value: object) -> str:
    """Respells a name. `Liar's Dice`, `liars-dice` and ` LIARS_DICE ` are all `liars_dice`."""
    return re.sub(r"[\s_-]+", "_", re.sub("['’]", "", str(value).strip().lower()))


def by_name(table: Mapping[str, Any]) -> dict[str, Any]:
    """Respells a table's keys. A key that is None, as from Python, is left to its default."""
    named: dict[str, Any] = {}
    for key, value in table.items():
        if value is None:
            continue
        if plain_name(key) in named:
            raise BadInput(f"the key {quoted(plain_name(key))} is given twice.")
        named[plain_name(key)] = value
    return named


def parse_number(value: object) -> Decimal | None:
    """Reads `1e4`, `10_000`, `10,000` and `10k`, exactly. None if it is no number."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        return None
    match = _NUMBER.fullmatch(str(value).strip().lower())
    if not match:
        return None
    return Decimal(re.sub(r"[,_\s]", "", match["digits"])) * _SCALES[match["scale"]]


def whole_number(key: str, value: object, least: int, most: int = LARGEST) -> int:
    if type(value) is int and least <= value <= most:  # As is each of a long range of seeds.
        return value
    amount = parse_number(value)
    if amount is None or amount != amount.to_integral_value() or not least <= amount <= most:
        too_large = amount is not None and amount > most
        limits = f"from {least} to {most:,}" if most < LARGEST or too_large else f"from {least} up"
        raise BadInput(f"{key} must be a whole number {limits}, got {quoted(value)}.")
    return int(amount)


def positive_number(key: str, value: object) -> float:
    amount = parse_number(value)
    if amount is None or not 0 < float(amount) < LARGEST:
        raise BadInput(f"{key} must be a number above 0, got {quoted(value)}.")
    return float(amount)


def duration(key: str, value: object) -> float:
    """Seconds, from `8h`, `1h30m` or `90 minutes`. A bare number could be any unit."""
    text = str(value).lower()
    part = r"\s*(\d{1,9}(?:\.\d+)?)\s*([a-z]+)\s*"
    parts = re.findall(part, text) if re.fullmatch(f"({part})+", text) else []
    if all(unit in _SECONDS for _, unit in parts):
        seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in parts)
        if seconds > 0:
            return seconds
    raise BadInput(
        f'{key} must be a time with its unit, such as "8h", "1h30m" or "45s", got {quoted(value)}.'
    )


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def axis(key: str, value: Any) -> Sequence[Any]:
    """A key's distinct values: those of a list, of a range such as `2..5`, or just the one."""
    ends = isinstance(value, str) and re.fullmatch(r"\s*(-?\d{1,15})\.\.(-?\d{1,15})\s*", value)
    if ends:
        value = range(int(ends[1]), int(ends[2]) + 1)
    if not is_list(value):
        return [value]
    values = value if isinstance(value, range) else list({repr(v): v for v in value}.values())
    if not values:
        raise BadInput(f"{key} is an empty list. Give it at least one value.")
    return values


def without_noise(value: float) -> float:
    """Takes the error of arithmetic off a short decimal: 0.1 * 3 is 0.3, and 0.1 * 3 - 0.3 is 0.

    A number that is not within a trillionth of one with ten digits, such as a third, is unchanged.
    """
    short = float(f"{value:.10g}")
    if short == value:
        return value + 0.0
    if abs(value) < 1e-13:
        return 0.0
    return short if math.isclose(short, value, rel_tol=1e-12) else value
