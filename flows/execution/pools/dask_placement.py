"""Decides which Dask workers may do a piece of work, by what they keep for it."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress

from parlour.base import set_sharing
from parlour.flows.execution.pools.dask_client import on_loop_of
from parlour.flows.execution.pools.data_deliveries import Deliveries
from parlour.flows.execution.pools.scheduler_link import SchedulerLink
from parlour.tasks import Work, WorkerData, drop

_WAIT_FOR_DROPS = 2


class Placement:
    def __init__(self, link: SchedulerLink) -> None:
        self._link = link
        self._keepers: dict[str, str] = {}
        self._deliveries: dict[str, Deliveries] = {}
        self._drops: list[Future[None]] = []
        self._set_sharing(is_on=True)

    def workers_for(self, work: Work, able: Mapping[str, int]) -> list[str]:
        """Some of the able workers, whose threads are given. None while data is on its way."""
        if work.state_key:
            return [self._keeper_of(work.state_key, able, may_move=work.may_move)]
        holders = [set(self._deliveries_of(data).holders_among(able)) for data in work.data]
        return [address for address in able if all(address in each for each in holders)]

    def forget_deliveries(self) -> None:
        self._deliveries.clear()

    def release(self, key: str) -> None:
        holders = list(self._deliveries.pop(key).by_worker) if key in self._deliveries else []
        holders += filter(None, [self._keepers.pop(key, None)])
        self._drops = [each for each in self._drops if not each.done()]
        self._drops += [on_loop_of(self._link.client, self._drop(key, each)) for each in holders]

    def wait_for_drops(self) -> None:
        """Also has the scheduler drop the compiled code that it has held for the workers."""
        self._drops.append(self._set_sharing(is_on=False))
        wait(self._drops, 0 if self._link.is_silent else _WAIT_FOR_DROPS)

    def _set_sharing(self, *, is_on: bool) -> Future[None]:
        return on_loop_of(self._link.client, set_sharing(self._link.client, is_on=is_on))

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

    def _deliveries_of(self, data: WorkerData) -> Deliveries:
        if data.key not in self._deliveries:
            self._deliveries[data.key] = Deliveries(self._link, data)
        return self._deliveries[data.key]

    async def _drop(self, key: str, address: str) -> None:
        with suppress(Exception):  # The worker may be gone.
            await self._link.client.run(drop, key, workers=[address])
