"""What a run has seen of the plug-ins under one set of rules, at all the tables that seat them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from parlour.base import WorkFailed, spoken_time
from parlour.tasks import Printed
from parlour.tasks.players import Fault

_MOST_LOST_SECONDS = 600
"""Of the workers' time, that one plug-in's hangs and crashes may cost a run."""


class Conduct:
    def __init__(self) -> None:
        self.logged = Counter[str]()
        """By name, the characters that each has printed."""
        self._lost_seconds: dict[str, float] = {}

    def note_printed(self, printed: Mapping[str, str]) -> list[Printed]:
        self.logged.update({name: len(text) for name, text in printed.items()})
        return [Printed(*each) for each in printed.items()]

    def note_faults(self, faults: Iterable[Fault]) -> list[Fault]:
        """Gives those that are the first of their plug-in."""
        firsts = []
        for fault in faults:
            firsts += [fault] * (fault.name not in self._lost_seconds)
            self._lost_seconds[fault.name] = self._lost_seconds.get(fault.name, 0) + fault.seconds
        return firsts

    def staller_among(self, names: Sequence[str]) -> str | None:
        """Gives any of these that would hold up the run for hours."""
        return next((n for n in names if self._lost_seconds.get(n, 0) > _MOST_LOST_SECONDS), None)

    def refusal_of(self, name: str) -> WorkFailed:
        return WorkFailed(
            f"{name} has cost over {spoken_time(_MOST_LOST_SECONDS)} by hanging or crashing, so it "
            "plays no more in this run. A lower time_limit makes a hang cost less."
        )
