"""Keeps track of which of a Dask cluster's workers are able to do our work."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from parlour.flows.execution.pools.dask_client import on_loop_of
from parlour.flows.execution.pools.quota import usable_share
from parlour.flows.execution.pools.scheduler_link import SchedulerLink
from parlour.flows.execution.pools.turnover import Turnover
from parlour.tasks import WorkerMemory, code_stamp

OTHER_CODE, SILENT, PAUSED, UNREACHABLE = "other code", "silent", "paused", "unreachable"
_WARNINGS = {
    OTHER_CODE: "is refused: its code, games or Numba differ from those here. "
    "Install the same versions on it.",
    SILENT: "does not answer. Its chunks go to the others until it does.",
    PAUSED: "is paused by Dask, being short of memory. Its chunks go to the others until it "
    "resumes. Raise its --memory-limit.",
    UNREACHABLE: "gets no work, as the scheduler cannot connect to it. Open its port, or give it "
    "a --contact-address.",
}
_SILENT_AFTER = 8.0
_ASK_AGAIN_AFTER = 5.0


@dataclass
class _Worker:
    facts: Mapping[str, Any]
    """As the scheduler last gave them."""
    heard_at: float = field(default_factory=time.monotonic)
    has_our_code: bool | None = None
    question: Future[bool | None] | None = None
    asked_at: float = -_ASK_AGAIN_AFTER
    failed_questions: int = 0
    """In a row."""
    trouble: str | None = None


class WorkerRoll:
    """Asks each newcomer for its code, without waiting for it, and names each that is no use."""

    def __init__(
        self, link: SchedulerLink, note: Callable[[str], None], warn: Callable[[str], None]
    ) -> None:
        self._link, self._note, self._warn = link, note, warn
        self.turnover = Turnover(note)
        self._excused_at = -math.inf
        self._workers: dict[str, _Worker] = {}

    def __len__(self) -> int:
        return len(self._workers)

    @property
    def able(self) -> dict[str, Mapping[str, Any]]:
        """The facts of the workers that may be given work, by address."""
        return {
            address: each.facts
            for address, each in self._workers.items()
            if each.has_our_code and not each.trouble and each.facts["status"] == "running"
        }

    @property
    def troubles(self) -> dict[str, str]:
        return {address: each.trouble for address, each in self._workers.items() if each.trouble}

    @property
    def is_any_finishing(self) -> bool:
        """Whether a paused worker is still at work, as it may be that work that fills it."""
        paused = (each.facts for each in self._workers.values() if each.trouble == PAUSED)
        return any(facts["metrics"].get("task_counts", {}).get("executing") for facts in paused)

    def update(self, listed: Mapping[str, Mapping[str, Any]]) -> None:
        """Takes the scheduler's list. One that has left it is a newcomer if it comes back."""
        now = time.monotonic()
        self._workers = {a: self._workers.get(a) or _Worker(facts) for a, facts in listed.items()}
        latest = max((facts["last_seen"] for facts in listed.values()), default=0)
        # Dask's heartbeats slow down as a cluster grows, and wait while a worker's many tasks end.
        threads = max((facts["nthreads"] for facts in listed.values()), default=0)
        patience = max(_SILENT_AFTER, len(listed) / 25, threads / 25)
        for address, worker in self._workers.items():
            if listed[address]["last_seen"] != worker.facts["last_seen"]:
                worker.heard_at = now
            worker.facts = listed[address]
            self._vet(address, worker)
            silence = max(now - worker.heard_at, latest - worker.facts["last_seen"])
            is_silent = min(silence, now - self._excused_at) > patience
            self._set_trouble(address, _trouble_of(worker, is_silent=is_silent))
        self.turnover.update({address: self.name_of(address) for address in listed})

    def excuse_silence(self) -> None:
        """For while the scheduler is silent, and so hears from none of them."""
        self._excused_at = time.monotonic()

    def recheck(self) -> None:
        """Asks them all again, as one may have come back on its port with other code."""
        for worker in self._workers.values():
            if worker.has_our_code is not False:
                worker.has_our_code, worker.question = None, None
                worker.asked_at, worker.failed_questions = -_ASK_AGAIN_AFTER, 0

    def name_the_unanswered(self) -> None:
        """Warns of those that a short run has not waited long enough for to call silent."""
        for address, worker in self._workers.items():
            if worker.question and time.monotonic() - worker.heard_at > _SILENT_AFTER / 4:
                self._set_trouble(address, worker.trouble or SILENT)

    def name_of(self, address: str) -> str:
        name = self._workers[address].facts["name"]
        return address if name == address else f"{name} ({address})"

    def _set_trouble(self, address: str, trouble: str | None) -> None:
        before = self._workers[address].trouble
        if trouble and trouble != before:
            self._warn(f"The worker {self.name_of(address)} {_WARNINGS[trouble]}")
        elif before == SILENT and not trouble:
            self._note(f"The worker {self.name_of(address)} answers again.")
        self._workers[address].trouble = trouble

    def _vet(self, address: str, worker: _Worker) -> None:
        if worker.question and worker.question.done():
            worker.has_our_code, worker.question = worker.question.result(), None
            has_failed = worker.has_our_code is None
            worker.failed_questions = worker.failed_questions + 1 if has_failed else 0
        is_due = time.monotonic() - worker.asked_at > _ASK_AGAIN_AFTER
        if not worker.has_our_code and not worker.question and is_due:
            worker.asked_at = time.monotonic()
            worker.question = on_loop_of(
                self._link.client, self._has_our_code(address, code_stamp())
            )

    async def _has_our_code(self, address: str, stamp: str) -> bool | None:
        """None if the worker cannot be reached."""
        try:
            answers = await self._link.client.run(code_stamp, workers=[address], on_error="return")
        except Exception:
            return None
        return None if isinstance(answers[address], OSError) else bool(answers[address] == stamp)


def least_memory(workers: Iterable[Mapping[str, Any]]) -> WorkerMemory | None:
    """The smallest worker's memory, since any may be given the work. None if none has a limit."""
    least = min(filter(None, (worker["memory_limit"] for worker in workers)), default=None)
    return WorkerMemory(least, usable_share()) if least else None


def _trouble_of(worker: _Worker, *, is_silent: bool) -> str | None:
    if worker.has_our_code is False:
        return OTHER_CODE
    if is_silent:
        return SILENT
    if worker.failed_questions > 1:  # One may fail because the worker is leaving.
        return UNREACHABLE
    return PAUSED if worker.facts["status"] == "paused" else None
