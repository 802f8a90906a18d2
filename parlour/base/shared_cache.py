"""Has one process make a file of the cache, for all those on its machine and in its cluster.

A cluster's workers need not share a disk, so their Dask scheduler holds a copy for them.
"""

import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from parlour.base.user_cache import cache_folder, read_cached, write_cached

_LONGEST_WAIT = 20
"""For the process that is making the same, which may be frozen or gone."""
_SLOWEST_ANSWER = 5


class Peers:
    """The other workers of the cluster, if this thread is doing a Dask task."""

    def fetch(self, name: str) -> bytes | None:
        """Gives what another has made or is making. The first to ask gets None, and makes it."""
        key = f"parlour/{name}"
        with suppress(Exception):  # With no scheduler, or a silent one, each makes its own.
            claim = {"locks": [key], "num_locks": 1, "id": uuid.uuid4().hex, "timeout": 0}
            if not _ask_scheduler("multi_lock_acquire", **claim):
                _ask_scheduler("event_wait", name=key, timeout=_LONGEST_WAIT)
                content: bytes | None = _ask_scheduler("get_metadata", keys=[key], default=None)
                return content
        return None

    def offer(self, name: str, content: bytes | None) -> None:
        """Ends the others' wait, even if it could not be made."""
        key = f"parlour/{name}"
        with suppress(Exception):
            if content:
                _ask_scheduler("set_metadata", keys=[key], value=content)
            _ask_scheduler("event_set", name=key)


_peers = Peers()


def reach_peers_through(peers: Peers) -> None:
    """Is for a worker's child process, which has no link of its own to the scheduler."""
    global _peers
    _peers = peers


@contextmanager
def made_once(name: str) -> Iterator[None]:
    """Surrounds code that reads a name with `read_cached`, or else makes it and writes it."""
    with ExitStack() as stack:
        if read_cached(name) is None:
            from filelock import FileLock

            with suppress(OSError):  # As a `Timeout` is.
                stack.enter_context(FileLock(cache_folder() / f"{name}.lock", _LONGEST_WAIT))
            if read_cached(name) is None:
                if content := _peers.fetch(name):
                    write_cached(name, content)
                else:
                    stack.callback(lambda: _peers.offer(name, read_cached(name)))
        yield


def _ask_scheduler(operation: str, **arguments: Any) -> Any:
    """Uses the worker's own connection, as a `Client` on each would weigh on a large cluster."""
    dask = sys.modules["distributed"]
    worker, wait = dask.get_worker(), _SLOWEST_ANSWER + arguments.get("timeout", 0)
    send = getattr(worker.scheduler, operation)
    return dask.utils.sync(worker.loop, send, callback_timeout=wait, **arguments)
