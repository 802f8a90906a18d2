"""Decides which Dask workers may do a piece of work, by what they keep for it."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from parlour.flows.execution.pools.dask_client import on_loop_of
from parlour.tasks import Work, WorkerData, drop, keep

if TYPE_CHECKING:
    from distributed import Client

_WAIT_FOR_DROPS = 2


class Placement:
    def __init__(self, client: "Client") -> None:
        self._client = client
        self._keepers: dict[str, str] = {}
        self._sources: dict[str, Any] = {}
        """For each data, Dask's future of it, from which workers fetch it among themselves."""
        self._deliveries: dict[str, dict[str, Any]] = defaultdict(dict)
        self._drops: list[Future[None]] = []

    def workers_for(self, work: Work, able: Mapping[str, int]) -> list[str]:
        """Some of the able workers, whose threads are given. None while data is on its way."""
        if work.state_key:
            return [self._keeper_of(work.state_key, able, may_move=work.may_move)]
        holders = [self._holders_of(data, able) for data in work.data]
        return [address for address in able if all(address in each for each in holders)]

    def forget_deliveries(self) -> None:
        self._deliveries.clear()

    def release(self, key: str) -> None:
        self._sources.pop(key, None)
        holders = [*self._deliveries.pop(key, ()), *filter(None, [self._keepers.pop(key, None)])]
        self._drops = [each for each in self._drops if not each.done()]
        self._drops += [on_loop_of(self._client, self._drop(key, each)) for each in holders]

    def wait_for_drops(self) -> None:
        wait(self._drops, _WAIT_FOR_DROPS)

    def _keeper_of(self, key: str, able: Mapping[str, int], *, may_move: bool) -> str:
        keeper = self._keepers.get(key)
        if keeper and keeper in able and not may_move:
            return keeper
        others = Counter(address for each, address in self._keepers.items() if each != key)
        freest = min(able, key=lambda each: ((others[each] + 1) / able[each], each != keeper))
        if freest != keeper:
            self.release(key)
            self._keepers[key] = freest
        return freest

    def _holders_of(self, data: WorkerData, able: Mapping[str, int]) -> list[str]:
        submit, deliveries = self._client.submit, self._deliveries[data.key]
        if data.key not in self._sources:
            self._sources[data.key] = submit(_as_it_is, data.value, key=_new_key("data"))
        for address in able.keys() - deliveries.keys():
            source, key = self._sources[data.key], _new_key("keep")
            deliveries[address] = submit(keep, data.key, source, key=key, workers=[address])
        # A delivery that has failed counts too. The work then says so, and fails in the end.
        return [address for address in able if deliveries[address].done()]

    async def _drop(self, key: str, address: str) -> None:
        with suppress(Exception):  # The worker may be gone.
            await self._client.run(drop, key, workers=[address])


def _as_it_is(value: Any) -> Any:
    return value


def _new_key(name: str) -> str:
    return f"{name}-{uuid.uuid4().hex}"
