"""What a worker keeps from one piece of work to the next, so that it crosses the network once.

The coordinator has it dropped at the end. Should the coordinator die, it goes after a while unused.
"""

import threading
import time
from functools import cache
from typing import Any

_IDLE_SECONDS = 1800
_kept: dict[str, Any] = {}
_used_at: dict[str, float] = {}


class NotKept(Exception):
    """The worker lacks something that it was thought to have."""


def keep(key: str, value: Any, *, expires: bool = True) -> None:
    _kept[key] = value
    if expires:
        _used_at[key] = time.monotonic()
        _start_tidying()


def kept(key: str) -> Any:
    if (value := _kept.get(key)) is None:
        raise NotKept(key)
    if key in _used_at:
        _used_at[key] = time.monotonic()
    return value


def take(key: str) -> Any:
    """Removes what is kept and gives it, or None. So no two threads can work on it at once."""
    _used_at.pop(key, None)
    return _kept.pop(key, None)


def drop(*keys: str) -> None:
    for key in keys:
        take(key)


@cache
def _start_tidying() -> None:
    def keep_tidying() -> None:
        while True:
            time.sleep(_IDLE_SECONDS / 30)
            oldest = time.monotonic() - _IDLE_SECONDS
            drop(*(key for key, used_at in _used_at.copy().items() if used_at < oldest))

    threading.Thread(target=keep_tidying, name="parlour-tidying", daemon=True).start()
