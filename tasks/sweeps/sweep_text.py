"""Writes what a sweep asks for as TOML, for its runs' records, with no address to notify."""

import numbers
import re
from collections.abc import Mapping
from typing import Any

import tomlkit

from parlour.base import without_secrets
from parlour.tasks.keys import is_list, plain_name
from parlour.tasks.sweeps.kinds import BLOCK_KINDS
from parlour.tasks.sweeps.notifying import without_addresses

_ADDRESS_IN_COMMENT = re.compile(r"(#.*?(?:://|\bnotify\W*=)).*", re.IGNORECASE)


def text_of_file(text: str) -> str:
    """Gives a sweep file's text as it was written, less `notify` and any address in a comment."""
    if "notify" in text.lower():
        document = tomlkit.parse(text)
        for key in [key for key in document if plain_name(key) == "notify"]:
            del document[key]
        text = document.as_string()
    return without_secrets(_ADDRESS_IN_COMMENT.sub(r"\1...", text))


def text_of_document(document: Mapping[str, Any]) -> str:
    """Gives the file that stands for a sweep from Python, or for a command's keys."""
    plain = _as_toml(without_addresses(document))
    blocks = {k: [v] for k, v in plain.items() if k in BLOCK_KINDS and isinstance(v, dict)}
    return tomlkit.dumps(plain | blocks)


def _as_toml(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_toml(each) for key, each in value.items() if each is not None}
    if is_list(value):
        return list(map(_as_toml, value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value if isinstance(value, bool) else str(value)
