"""Sends a message through Apprise. An address holds secrets, so only its service is ever named."""

import logging
import os
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from parlour.tasks.sweeps import Notifying

VARIABLE = "PARLOUR_NOTIFY"
_PAUSES = (0.0, 1.0, 3.0)
"""The seconds before each try."""
_PATIENCE = 15.0
_BETWEEN_ADDRESSES = re.compile(r"[\s,;]+(?=[a-z][a-z0-9+]*://)", re.IGNORECASE)


class Message(NamedTuple):
    title: str
    body: str
    is_bad: bool = False


class Delivery(NamedTuple):
    name: str
    """Such as "address 2 (ntfy)"."""
    trouble: str | None


def addresses_for(notifying: Notifying) -> list[str]:
    """The sweep's, and then those of the environment."""
    texts = (*notifying.addresses, os.environ.get(VARIABLE, ""))
    parts = (part.strip(" \t\r\n,;") for text in texts for part in _BETWEEN_ADDRESSES.split(text))
    return list(dict.fromkeys(filter(None, parts)))


def send(message: Message, addresses: Sequence[str], patience: float = _PATIENCE) -> list[Delivery]:
    """Tries all addresses at once, and waits no longer than `patience` seconds for any."""
    troubles: list[str | None] = [f"it did not answer within {patience:g} s"] * len(addresses)

    def deliver(number: int, service: Any) -> None:
        troubles[number] = _trouble_in_sending(message, service)

    with _unlogged():
        services = list(map(_service_at, addresses))
        threads = [
            threading.Thread(target=deliver, args=each, daemon=True) for each in enumerate(services)
        ]
        deadline = time.monotonic() + patience
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(0.0, deadline - time.monotonic()))
    names = (f" ({service.service_name})" if service else "" for service in services)
    return [Delivery(f"address {n + 1}{name}", troubles[n]) for n, name in enumerate(names)]


def _service_at(address: str) -> Any:
    from apprise import Apprise, AppriseAsset

    return Apprise.instantiate(address, AppriseAsset(app_id="Parlour", async_mode=False))


def _trouble_in_sending(message: Message, service: Any) -> str | None:
    from apprise import Apprise

    if service is None:
        return "Apprise knows no such address, or a part of it is missing"
    for pause in _PAUSES:
        time.sleep(pause)
        kind = "failure" if message.is_bad else "success"
        with _unlogged():
            if Apprise(service).notify(message.body, message.title, kind, body_format="text"):
                return None
    return f"it could not be reached or refused the message, in {len(_PAUSES)} tries"


@contextmanager
def _unlogged() -> Iterator[None]:
    """Drops what Apprise logs meanwhile, since that can quote an address."""
    logger = logging.getLogger("apprise")

    def drop(_record: logging.LogRecord) -> bool:
        return False

    logger.addFilter(drop)
    try:
        yield
    finally:
        logger.removeFilter(drop)
