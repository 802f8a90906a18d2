"""What a run has seen of the plug-ins under one set of rules, at all the tables that seat them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from parlour.base import WorkFailed, spoken_time
from parlour.tasks import Printed
from parlour.tasks.players import Fault

_MOST_LOST_SECONDS = 600
"""Of the workers' time, that one plug-in's faults may cost a run."""
_MORE_FOR_EACH_GAME = 0.001
"""So that a rare fault puts nobody out of a long run."""


class Conduct:
    def __init__(self) -> None:
        self.logged = Counter[str]()
        """By name, the characters that each has printed."""
        self.games = Counter[str]()
        """By name, the games that each has played."""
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
        most = {name: _MOST_LOST_SECONDS + _MORE_FOR_EACH_GAME * self.games[name] for name in names}
        return next((name for name in names if self._lost_seconds.get(name, 0) > most[name]), None)

    def refusal_of(self, name: str) -> WorkFailed:
        return WorkFailed(
            f"{name} has cost over {spoken_time(_MOST_LOST_SECONDS)} by its faults, so it plays no "
            "more in this run. A hang costs its time_limit, and a program is started again after "
            "any fault. Its log lists them."
        )
