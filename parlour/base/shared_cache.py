"""Has one process make a file of the cache, for all those on its machine and in its cluster.

A cluster's workers need not share a disk, so their Dask scheduler holds a copy for them.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from parlour.base.user_cache import cache_folder, read_cached, write_cached

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_SHARED_FILES = "parlour-cache"
"""Where they are in the scheduler's metadata. A run puts a token there, and at its end clears all.

Nothing is shared without the token. By it, a killed worker's claim holds up no later run.
"""
_RUN = "run"
_LONGEST_WAIT = 20
"""For the process that is making the same, which may be frozen or gone."""
_SLOWEST_ANSWER = 5
_parent: "Connection | None" = None


class Errand(NamedTuple):
    """A dealing with the scheduler, which a worker's child process leaves to the worker."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def run(self) -> Any:
        if _parent:
            _parent.send(self)
            return _parent.recv()
        with suppress(Exception):  # With no scheduler, or a silent one, each makes its own.
            return self.function(*self.arguments)


def send_errands_to(parent: "Connection") -> None:
    """Has this process's errands sent to its parent, which runs each and sends the result back."""
    global _parent
    _parent = parent


@contextmanager
def made_once(name: str) -> Iterator[None]:
    """Surrounds code that reads a name with `read_cached`, or else makes it and writes it."""
    with ExitStack() as stack:
        if read_cached(name) is None:
            from filelock import FileLock

            with suppress(OSError):  # As a `Timeout` is.
                stack.enter_context(FileLock(cache_folder() / f"{name}.lock", _LONGEST_WAIT))
            if read_cached(name) is None:
                content, claim = Errand(_fetch, (name,)).run() or (None, None)
                if content:
                    write_cached(name, content)
                else:
                    stack.callback(lambda: Errand(_offer, (name, read_cached(name), claim)).run())
        yield


async def set_sharing(client: Any, *, is_on: bool) -> None:
    """Has the scheduler of a Dask client begin to hold files for its workers, or drop them all."""
    with suppress(Exception):
        await client.set_metadata(_SHARED_FILES, {_RUN: uuid4().hex} if is_on else {})


def _fetch(name: str) -> tuple[bytes | None, str | None]:
    """Gives what another worker has made or is making, or else a claim that makes others wait."""
    if (content := _held(name)) is not None or not (run := _held(_RUN)):
        return content, None
    lock = {"locks": [f"{run}/{name}"], "num_locks": 1, "id": (claim := uuid4().hex)}
    is_claimed = _ask_scheduler("multi_lock_acquire", **lock, timeout=_LONGEST_WAIT)
    if (content := _held(name)) is not None and is_claimed:
        _ask_scheduler("multi_lock_release", id=claim)
    return content, claim if is_claimed and content is None else None


def _offer(name: str, content: bytes | None, claim: str | None) -> None:
    """Empty bytes tell the others that it could not be made, so that none waits for another."""
    if _held(_RUN):
        _ask_scheduler("set_metadata", keys=[_SHARED_FILES, name], value=content or b"")
    if claim:
        _ask_scheduler("multi_lock_release", id=claim)


def _held(name: str) -> Any:
    return _ask_scheduler("get_metadata", keys=[_SHARED_FILES, name], default=None)


def _ask_scheduler(operation: str, **arguments: Any) -> Any:
    """Uses the worker's own connection, as a `Client` on each would weigh on a large cluster."""
    dask = sys.modules["distributed"]
    worker, wait = dask.get_worker(), _SLOWEST_ANSWER + arguments.get("timeout", 0)
    send = getattr(worker.scheduler, operation)
    return dask.utils.sync(worker.loop, send, callback_timeout=wait, **arguments)
