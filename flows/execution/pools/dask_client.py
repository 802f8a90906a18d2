"""Connects to a Dask cluster, however the user has named it."""

import asyncio
import logging
import threading
import warnings
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from parlour.base import BadInput, WorkFailed, quoted

if TYPE_CHECKING:
    from distributed import Client


Result = TypeVar("Result")

_WAIT_FOR_SCHEDULER = 15
_WAIT_TO_CLOSE = 1.5


def address_of(scheduler: object) -> str:
    """The address of a cluster that is given by that, by a `Client`, or as a cluster object."""
    if isinstance(scheduler, str):
        if scheduler.rpartition(":")[2].isdigit() or scheduler.startswith(("inproc:", "gateway:")):
            return scheduler
        raise BadInput(f"a scheduler's address reads tcp://HOST:PORT, got {quoted(scheduler)}.")
    of_client = getattr(getattr(scheduler, "scheduler", None), "address", None)
    address = getattr(scheduler, "scheduler_address", of_client)
    if isinstance(address, str) and "://" in address:
        return address
    raise BadInput(
        "scheduler must be an address, or a Dask Client or cluster that is open, "
        f"got {quoted(scheduler)}."
    )


@contextmanager
def connected(scheduler: Any) -> Iterator["Client"]:
    """Gives a client of our own, whose closing leaves the user's client and cluster open."""
    with quiet_dask():
        client = new_client(scheduler)
        try:
            yield client
        finally:
            close(client)


def new_client(scheduler: Any) -> "Client":
    from distributed import Client

    address, security = address_of(scheduler), getattr(scheduler, "security", None)
    try:
        return Client(
            address,
            security=security,
            timeout=_WAIT_FOR_SCHEDULER,
            set_as_default=False,
            name="parlour",
        )
    except Exception as error:
        raise WorkFailed(f"cannot reach the Dask scheduler at {address}: {error}") from None


def close(client: "Client") -> None:
    """Waits only briefly, as a silent scheduler would hold it up for minutes."""

    def close_quietly() -> None:
        with suppress(Exception):
            client.close(timeout=_WAIT_TO_CLOSE)

    closing = threading.Thread(target=close_quietly, daemon=True)
    closing.start()
    closing.join(_WAIT_TO_CLOSE)


@contextmanager
def quiet_dask() -> Iterator[None]:
    """Whatever Dask would log of a lost connection is said once, in our own words."""
    import distributed  # noqa: F401  It sets its loggers' levels.

    # A slice of a large solve carries its tables, once. There is nothing for the user to mend.
    warnings.filterwarnings("ignore", "Sending large graph", module="distributed.client")
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def on_loop_of(client: "Client", work: Coroutine[Any, Any, Result]) -> Future[Result]:
    """Starts work in the client's own event loop, where its methods can be awaited."""
    loop: Any = client.loop
    return asyncio.run_coroutine_threadsafe(work, loop.asyncio_loop)
