"""Takes a sweep's goals from step to step, and makes a job of each request that is not yet met."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from parlour.base import BadInput, without_collecting, worded
from parlour.flows.planning.entries import Entries, Place
from parlour.flows.planning.stored import StoredInWorkspace
from parlour.tasks import AnyRequest, Ended, Goal, Job, RunContext, Skipped, Steps, Upcoming
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace, new_run_id


@dataclass(frozen=True, eq=False)
class Planned:
    request: AnyRequest
    job: Job
    before: int
    """The games or iterations that were stored."""
    after: Sequence[Job]
    """The jobs that it has waited for."""


@dataclass(eq=False, slots=True)
class _Walk:
    """One goal on its way through its steps."""

    goal: Goal
    number: int
    steps: Steps[None]
    asks: Sequence[_Ask] = ()
    """Those of the step that it is at."""
    unended: int = 0
    asked: int = 0
    """Its requests so far."""
    after: list[Job] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class _Ask:
    """One goal's wait for one request."""

    walk: _Walk
    request: AnyRequest
    place: Place
    ended: Ended | None = None


class Plan:
    """Making it changes nothing in the workspace, so it also serves a dry run.

    Requests with one key have one job at a time. They share it if one budget meets them all, and
    those that it leaves unmet get the next.
    """

    @without_collecting()
    def __init__(self, sweep: Sweep, workspace: Workspace) -> None:
        self.sweep, self.workspace, self.stored = sweep, workspace, StoredInWorkspace(workspace)
        known = defaultdict(list)
        for request in (request for goal in sweep.goals for request in goal.requests):
            known[request.task].append(request)
        self.context = RunContext(new_run_id(), self.stored, known)
        self.prefect_url: str | None = None
        """The page of the flow run that carries the plan out, if one does."""
        self.entries = Entries()
        self.planned: list[Planned] = []
        """Every job that had work to do, so far."""
        self.errors: list[str] = []
        """Those of goals. The jobs' own are not among them."""
        self.skipped = Counter[str]()
        self._open: dict[str, Planned] = {}
        """By key, as are the next two."""
        self._asks: dict[str, list[_Ask]] = {}
        self._failed: dict[str, tuple[Planned, str]] = {}
        self._unplaced: list[_Ask] = []
        self._ready = [_Walk(g, n, g.steps(self.context)) for n, g in enumerate(sweep.goals)]
        self._has_begun = False
        self.first = self._go_on()
        """The jobs to begin with. With none, every goal has been through all its steps."""
        self.context.awaited |= self._joined_and_endless()

    @property
    def is_over(self) -> bool:
        return not self._open

    @property
    def upcoming(self) -> list[Upcoming]:
        return [each for goal in self.sweep.goals for each in goal.upcoming]

    def after(self, ended: Mapping[Planned, str | None]) -> list[Planned]:
        """Takes jobs that have ended, with their errors, and gives those that can now begin."""
        self.stored.forget()
        self._has_begun = True
        for planned, error in ended.items():
            self._end(planned, error)
        return self._go_on()

    def _joined_and_endless(self) -> dict[str, AnyRequest]:
        """The unlimited solves and trainings that a goal has joined, and must go on from."""
        return {
            key: own.request
            for key, own in self._open.items()
            if own.request.budget.is_endless and own.request.task in ("solve", "train")
            if any(ask.walk.goal.upcoming for ask in self._asks[key])
        }

    def _go_on(self) -> list[Planned]:
        known = len(self.planned)
        while self._ready or self._unplaced:
            ready, self._ready = self._ready, []
            for walk in ready:
                self._step(walk)
            asks, self._unplaced = self._unplaced, []
            self._place(asks)
        return self.planned[known:]

    def _step(self, walk: _Walk) -> None:
        """Takes a goal to its next step that asks for anything."""
        ended = [ask.ended for ask in walk.asks if ask.ended]
        try:
            requests = walk.steps.send(ended) if walk.asks else next(walk.steps)
            while not requests:
                requests = walk.steps.send([])
        except StopIteration:
            walk.asks = ()
        except OSError:
            raise
        except Exception as error:
            if isinstance(error, BadInput) and not self._has_begun:
                raise
            self._give_up(walk.goal, error)
        else:
            walk.asks = [
                _Ask(walk, request, (request.is_prerequisite, walk.number, turn))
                for turn, request in enumerate(requests, walk.asked)
            ]
            walk.unended, walk.asked = len(requests), walk.asked + len(requests)
            walk.after = [each.job for each in ended if each.job.seconds] or walk.after
            self._unplaced += walk.asks

    def _give_up(self, goal: Goal, error: Exception) -> None:
        goal.upcoming = ()
        if isinstance(error, Skipped):
            self.skipped[str(error)] += 1
        else:
            name = next((f"{request.name}: " for request in goal.requests), "")
            self.errors.append(f"{name}{worded(error)}")

    def _place(self, asks: Iterable[_Ask]) -> None:
        """Has each wait for the open job of its key, which is made if there is none."""
        new: dict[str, AnyRequest] = {}
        for ask in asks:
            key = ask.request.key
            if failed := self._failed.get(key):  # It is not tried again in the same run.
                self._settle(ask, *failed)
                continue
            self._asks.setdefault(key, []).append(ask)
            if planned := self._open.get(key):
                self._enter(ask, planned)
            else:
                new[key] = (new[key].joined(ask.request) or new[key]) if key in new else ask.request
        by_kind = defaultdict(list)
        for request in new.values():
            by_kind[type(request)].append(request)
        for kind, requests in by_kind.items():
            for request, job in zip(requests, kind.jobs(requests, self.stored), strict=True):
                self._begin(request, job)

    def _begin(self, request: AnyRequest, job: Job) -> None:
        asks = self._asks[request.key]
        after = list({each: None for ask in asks for each in ask.walk.after})
        planned = self._open[request.key] = Planned(request, job, job.amount, after)
        is_met = job.finished
        for ask in asks:
            if not (is_met and ask.request.is_prerequisite):
                self._enter(ask, planned)
        if is_met:
            self._end(planned, None)
        else:
            self.planned.append(planned)

    def _end(self, planned: Planned, error: str | None) -> None:
        request = planned.request
        del self._open[request.key]
        if error:
            self._failed[request.key] = planned, error
        for ask in self._asks.pop(request.key):
            if error or ask.request is request or request.joined(ask.request) == request:
                self._settle(ask, planned, error)
            else:
                self._unplaced.append(ask)

    def _settle(self, ask: _Ask, planned: Planned, error: str | None) -> None:
        ask.ended = Ended(planned.job, error)
        if error:  # So that even a trial's game that failed can be replayed.
            self.entries.add(ask.request, ask.place, planned.job, planned.before)
        ask.walk.unended -= 1
        if not ask.walk.unended:
            self._ready.append(ask.walk)

    def _enter(self, ask: _Ask, planned: Planned) -> None:
        if ask.request.is_recorded:
            self.entries.add(ask.request, ask.place, planned.job, planned.before)
