"""The errors that users are meant to read, and the wording that they share."""

import difflib
import json
from collections.abc import Iterable

from parlour.base.addresses import without_secrets


class _ForUsers(Exception):
    """An error whose message is printed, logged, stored and sent, and so holds no secret."""

    def __init__(self, message: object = "") -> None:
        super().__init__(without_secrets(str(message)))


class BadInput(_ForUsers, ValueError):
    """What was asked for cannot be done as written. Nothing has been changed."""


class WorkFailed(_ForUsers, RuntimeError):
    """Work was started and could not be finished. What was finished is stored."""


class RunCancelled(WorkFailed):
    """A run was told to stop. What was finished is stored."""


def quoted(value: object) -> str:
    """A user's value as a message shows it: as TOML spells it, and cut short if it is long."""
    text = without_secrets(json.dumps(value, ensure_ascii=False, default=str, skipkeys=True))
    return text if len(text) <= 80 else f"{text[:77]}..."


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    """The error for a name that is not among those known, with the near miss if there is one."""
    choices = list(known)
    near = difflib.get_close_matches(str(name).lower(), choices, n=1)
    hint = f" Did you mean {quoted(near[0])}?" if near else ""
    allowed = f" Allowed: {', '.join(choices)}." if choices else " There are none."
    return BadInput(f"unknown {what} {quoted(name)}.{hint}{allowed}")
