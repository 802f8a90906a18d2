"""The configurations that a run asks for, as its record and its tables list them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from parlour.tasks import AnyRequest, Configuration, Job

Place = tuple[bool, int, int]
"""Orders a run's requests: prerequisites last, and else by goal and by turn within that."""


@dataclass(eq=False, slots=True)
class Entry:
    """All that one run asks of one configuration."""

    place: Place
    before: int
    """The games or iterations that were stored."""
    requests: list[AnyRequest]
    jobs: list[Job]
    """One after the other. There are several if no one budget meets all requests."""

    @property
    def configuration(self) -> Configuration:
        return self.requests[0].configuration

    @property
    def asked(self) -> int | None:
        amounts = [request.budget.asked for request in self.requests]
        return None if None in amounts else max(filter(None, amounts), default=0)

    @property
    def amount(self) -> int:
        """What is stored now. A trial that failed has an entry, but its games are not kept."""
        return self.jobs[-1].amount if any(r.is_recorded for r in self.requests) else self.before

    @property
    def is_short(self) -> bool:
        """Whether it has a budget that can be met, and has not met it."""
        return self.jobs[-1].left != 0 and not any(r.budget.is_endless for r in self.requests)

    @property
    def pinned_versions(self) -> list[str]:
        """The policies and weights that its seats were asked to play by their printed names."""
        seats = (seat for each in self.requests for seat in each.configuration.seats if seat.pin)
        return sorted(
            {each for seat in seats for each in (*(seat.policies or ()), seat.weights) if each}
        )

    @property
    def is_listed(self) -> bool:
        return any(request.is_listed for request in self.requests)

    def error_among(self, failures: Mapping[Job, str]) -> str | None:
        return next((failures[job] for job in self.jobs if job in failures), None)


class Entries:
    """Gives the entries in the order of the sweep."""

    def __init__(self) -> None:
        self._by_id: dict[str, Entry] = {}
        self._changed: set[Entry] = set()

    def __iter__(self) -> Iterator[Entry]:
        return iter(sorted(self._by_id.values(), key=lambda entry: entry.place))

    def __len__(self) -> int:
        return len(self._by_id)

    def add(self, request: AnyRequest, place: Place, job: Job, before: int) -> None:
        entry = self._by_id.get(job.config_id)
        if entry is None:
            entry = self._by_id[job.config_id] = Entry(place, before, [request], [job])
            self._changed.add(entry)
            return
        entry.place = min(entry.place, place)
        if job not in entry.jobs:
            entry.jobs.append(job)
        if not any(
            each == request and each.is_listed >= request.is_listed for each in entry.requests
        ):
            entry.requests.append(request)
            self._changed.add(entry)

    def take_changed(self) -> set[Entry]:
        """Those that are new, or are asked more of, since the last call."""
        changed, self._changed = self._changed, set()
        return changed
