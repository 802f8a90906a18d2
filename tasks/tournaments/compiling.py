"""The work of compiling an entrant and trying it on a few games, for the workers to share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from parlour.base import BadInput, digest
from parlour.tasks import Configuration, Job, Pace, Printed, Request, Stored, Work, WorkerData
from parlour.tasks.players import Observer, Trial, departs, fetch_data
from parlour.tasks.simulation import GamesBudget


class Verdict(NamedTuple):
    departs: bool = False
    """Whether its compiled code plays otherwise than its Python."""
    refusal: str | None = None
    """Why it may not play at all."""


class CompileJob(Job):
    unit = "plug-ins"
    verdict: Verdict | None = None

    def __init__(
        self, request: "CompileRequest", read_data: Callable[[], Sequence[WorkerData]]
    ) -> None:
        self.config_id, self.label = request.configuration.config_id, request.label
        self._request, self._read_data, self._is_out = request, read_data, False

    @property
    def finished(self) -> bool:
        return self.verdict is not None

    @property
    def left(self) -> int:
        return int(not self.finished)

    @property
    def progress(self) -> float:
        return float(self.finished)

    def next_work(self, pace: Pace) -> Work | None:
        if self._is_out:
            return None
        self._is_out, request = True, self._request
        return Work(_try, (request.configuration, request.trials), data=self._read_data())

    def accept(self, work: Work, result: tuple[Verdict, Mapping[str, str]]) -> Sequence[Printed]:
        self.verdict, printed = result
        return [Printed(*each) for each in printed.items()]

    def wind_down(self) -> None:
        """Goes on, since an entrant that has not been tried can have no games."""


@dataclass(frozen=True)
class CompileRequest(Request[GamesBudget]):
    """Its configuration has the entrant in every seat."""

    trials: Sequence[Trial]

    task = "compile"
    is_recorded = False

    @classmethod
    def jobs(cls, requests: Sequence[Self], stored: Stored) -> Iterator[CompileJob]:
        return (CompileJob(each, stored.data_reader(each.configuration)) for each in requests)

    @property
    def key(self) -> str:
        return digest(self.task, *(trial.key for trial in self.trials))

    @property
    def label(self) -> str:
        return f"compiling {self.configuration.label}"


def _try(configuration: Configuration, trials: Sequence[Trial]) -> tuple[Verdict, dict[str, str]]:
    observer = Observer.logging(configuration.seats, "a trial, before the tournament")
    fetch_data(configuration)
    try:
        return Verdict(departs(trials, observer)), observer.printed
    except BadInput as error:
        return Verdict(refusal=str(error)), observer.printed
