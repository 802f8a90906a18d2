"""Brings the large values that work needs to each able worker, once."""

import math
import time
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from parlour.flows.execution.pools.scheduler_link import SchedulerLink
from parlour.tasks import WorkerData, keep

_LEAST_WAIT_FOR_A_PEER = 5.0
_SLOWEST_BYTES_A_SECOND = 20e6


@dataclass
class _Delivery:
    future: Any
    """Dask's, or None once it has ended."""
    overdue_at: float


class Deliveries:
    """Sends one value to one worker, from which the others fetch it.

    Any worker that has not fetched it in good time is sent its own copy, by way of the scheduler.
    """

    def __init__(self, link: SchedulerLink, data: WorkerData) -> None:
        from dask.sizeof import sizeof

        self._link, self._data = link, data
        self._wait = _LEAST_WAIT_FOR_A_PEER + sizeof(data.value) / _SLOWEST_BYTES_A_SECOND
        self._source: Any = None
        self._source_at = ""
        self.by_worker: dict[str, _Delivery] = {}

    def holders_among(self, able: Collection[str]) -> list[str]:
        """Starts those that are due. One that has failed counts: the work then says so."""
        for address in able:
            delivery = self.by_worker.get(address)
            if delivery is None:
                self._start(address, able)
            elif delivery.future and delivery.future.done():
                delivery.future = None
            elif delivery.future and time.monotonic() > delivery.overdue_at:
                own_copy = self._submit(keep, self._data.value, address)
                self.by_worker[address] = _Delivery(own_copy, math.inf)
        return [address for address in able if self.by_worker[address].future is None]

    def _start(self, address: str, able: Collection[str]) -> None:
        if self._source_at in able:
            fetching = self._submit(keep, self._source, address)
            self.by_worker[address] = _Delivery(fetching, time.monotonic() + self._wait)
        else:
            self._source = self._submit(_keep_and_offer, self._data.value, address)
            self._source_at, self.by_worker[address] = address, _Delivery(self._source, math.inf)

    def _submit(self, function: Any, value: Any, address: str) -> Any:
        key = f"data-{uuid.uuid4().hex}"
        submit = self._link.client.submit
        return submit(function, self._data.key, value, key=key, workers=[address], priority=1)


def _keep_and_offer(key: str, value: Any) -> Any:
    keep(key, value)
    return value
