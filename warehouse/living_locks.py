"""Locks that tell other processes that their holder lives, even on a host that cannot see the lock.

A container under Docker Desktop, or a node on some network file systems, shares its files but not
their locks. So a holder also keeps its host's name in a file beside the lock, and touches that.
"""

import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_TOUCH_EVERY, _DEAD_AFTER = 5, 60
"""In seconds."""


@contextmanager
def holding(lock: Path, timeout: float = -1) -> Iterator[None]:
    """Holds a lock. Raises `filelock.Timeout` if it is not free within `timeout` seconds."""
    heartbeat, is_over = _heartbeat_of(lock), threading.Event()

    def beat() -> None:
        with suppress(OSError):  # A full disk may have room again by the next beat.
            if _host_in(heartbeat) != platform.node():
                heartbeat.write_text(platform.node(), encoding="utf-8")
            heartbeat.touch()

    def keep_beating() -> None:
        while not is_over.wait(_TOUCH_EVERY):
            beat()

    with FileLock(lock, timeout=timeout, thread_local=False):
        beat()
        (thread := threading.Thread(target=keep_beating, daemon=True)).start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()
            heartbeat.unlink(missing_ok=True)


def is_held(lock: Path) -> bool:
    """Whether a living process holds a lock file, on this host or another."""
    try:
        with FileLock(lock, blocking=False):
            return _host_in(_heartbeat_of(lock)) != platform.node() and _is_beating(lock)
    except Timeout:
        return True
    except PermissionError:  # It is another account's.
        return _is_beating(lock)


def remove_lock(lock: Path) -> None:
    """Removes a lock that nobody holds, with the heartbeat that a killed holder has left."""
    for file in (_heartbeat_of(lock), lock):
        file.unlink(missing_ok=True)


def _heartbeat_of(lock: Path) -> Path:
    return lock.with_name(f"{lock.name}.host")


def _host_in(heartbeat: Path) -> str | None:
    with suppress(OSError):
        return heartbeat.read_text(encoding="utf-8", errors="replace")
    return None


def _is_beating(lock: Path) -> bool:
    with suppress(OSError):
        return abs(time.time() - _heartbeat_of(lock).stat().st_mtime) < _DEAD_AFTER
    return False
