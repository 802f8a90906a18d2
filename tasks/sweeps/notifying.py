"""Who is told when a run of a sweep ends. The addresses hold secrets, so no error quotes one."""

import itertools
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from parlour.base import BadInput, without_secrets
from parlour.tasks.keys import by_name, is_list, parse_toml, plain_name, read_text

NOTIFY_KEYS = ("notify", "notify_on")
_ONLY_FAILURES = {"always": False, "failure": True, "failures": True}
_SETTING = re.compile(r"""^[ \t]*["']?notify(.on)?["']?[ \t]*=""", re.IGNORECASE | re.MULTILINE)
_MOST_LINES = 100
"""Of one setting."""


@dataclass(frozen=True)
class Notifying:
    addresses: tuple[str, ...] = field(default=(), repr=False)
    """Each text may hold several."""
    only_failures: bool = False


def notifying_in(document: Mapping[str, Any]) -> Notifying:
    """Reads a sweep's top-level keys, which have been respelled."""
    given = document.get("notify", ())
    addresses = tuple(given) if is_list(given) else (given,)
    if not all(isinstance(each, str) for each in addresses):
        raise BadInput('notify must be an address in quotes, such as "ntfys://TOPIC", or a list.')
    when = plain_name(document.get("notify_on", "always"))
    if when not in _ONLY_FAILURES:
        raise BadInput('notify_on must be "always" or "failure".')
    return Notifying(addresses, _ONLY_FAILURES[when])


def salvaged_notifying(source: Path | Mapping[str, Any]) -> Notifying | None:
    """That of a sweep which may be wrong in any other way. None if it cannot be made out."""
    with suppress(BadInput):
        keys = by_name(_settings_in(source) if isinstance(source, Path) else source)
        notifying = notifying_in({"notify": keys.get("notify", ())})
        with suppress(BadInput):
            notifying = notifying_in(keys)
        return notifying if notifying.addresses else None
    return None


def _settings_in(file: Path) -> dict[str, Any]:
    """Reads `notify` and `notify_on` each by itself, whatever the lines around them hold."""
    text = read_text(file, "sweep")
    settings: dict[str, Any] = {}
    for start in itertools.islice(_SETTING.finditer(text), len(NOTIFY_KEYS)):
        lines = text[start.start() :].split("\n")[:_MOST_LINES]
        for count in range(1, len(lines) + 1):
            with suppress(BadInput):
                settings |= parse_toml("\n".join(lines[:count]))
                break
    return settings


def without_addresses(document: Mapping[str, Any]) -> dict[str, Any]:
    """A sweep as it may be stored, even if `notify` is misspelt or has been put inside a block."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, str):
            return without_secrets(value)
        if isinstance(value, list | tuple):
            return [cleaned(each) for each in value]
        return without_addresses(value) if isinstance(value, Mapping) else value

    kept = (key for key in document if plain_name(key) != "notify")
    return {cleaned(key): cleaned(document[key]) for key in kept}
