"""Sends a message through Apprise. An address holds secrets, so only its service is ever named."""

import logging
import os
import re
from collections.abc import Sequence
from contextvars import ContextVar, copy_context
from typing import Any, NamedTuple

from parlour.base import counted
from parlour.tasks.sweeps import Notifying

VARIABLE = "PARLOUR_NOTIFY"
_TRIES = 3
_PAUSE = 2.0
"""The seconds between tries."""
_PATIENCE = 15.0
_BETWEEN_ADDRESSES = re.compile(r"[\s,;]+(?=[a-z][a-z0-9+]*://)", re.IGNORECASE)
_LOGGERS = ("apprise", "urllib3.connection", "urllib3.connectionpool", "urllib3.poolmanager")
"""Those that quote an address, or its path."""
_is_sending = ContextVar("is_sending", default=False)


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
    """Tries all addresses at once, and waits no longer than `patience` seconds for any.

    Apprise makes the further tries, since only it knows which of an address's targets are left.
    """
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_is_of_other_work)
    # Apprise's threads inherit the context, so even one that outlasts the wait logs nothing.
    context = copy_context()
    context.run(_is_sending.set, True)
    return context.run(_deliveries, message, addresses, patience)


def _is_of_other_work(_record: logging.LogRecord) -> bool:
    return not _is_sending.get()


def _deliveries(message: Message, addresses: Sequence[str], patience: float) -> list[Delivery]:
    from apprise import Apprise, AppriseResultStatus

    services = [_service_at(address, patience) for address in addresses]
    kind = "failure" if message.is_bad else "success"
    sender = Apprise([service for service in services if service is not None])
    results = iter(
        sender.notify(message.body, message.title, kind, body_format="text", timeout=patience)
    )
    deliveries = []
    for number, service in enumerate(services, 1):
        name, trouble = "", "Apprise knows no such address, or a part of it is missing"
        if service is not None:
            name, result = f" ({service.service_name})", next(results)
            if result.status == AppriseResultStatus.TIMEOUT:
                trouble = f"it did not answer within {patience:g} s, though it may yet deliver it"
            else:
                tries = counted(len(result.attempts), "try", "tries")
                trouble = "" if result else f"it or one of its targets failed, in {tries}"
        deliveries.append(Delivery(f"address {number}{name}", trouble or None))
    return deliveries


def _service_at(address: str, patience: float) -> Any:
    from apprise import Apprise, AppriseAsset, OverflowMode

    asset = AppriseAsset(
        app_id="Parlour", default_service_retry=_TRIES - 1, default_service_wait=_PAUSE
    )
    service = Apprise.instantiate(address, asset)
    if service is not None:
        # A slow service may have taken the message, so its try must outlast the time for another.
        service.socket_connect_timeout = service.socket_read_timeout = patience + 1
        if "overflow=" not in address.lower():
            service.overflow_mode = OverflowMode.TRUNCATE
    return service
