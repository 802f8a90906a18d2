"""A sweep: the goals of its blocks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from parlour.base import without_collecting
from parlour.tasks import AnyRequest, Block, Goal, refuse_too_many
from parlour.tasks.keys import located
from parlour.tasks.sweeps.notifying import Notifying


@dataclass(frozen=True)
class Sweep:
    """Its goals keep what they find, so it is for one run."""

    name: str
    goals: Sequence[Goal]
    stop_after: float | None = None
    """Seconds."""
    is_brief: bool = False
    """Whether a run prints only the rows that its findings are about."""
    kinds: Sequence[str] = ()
    """The keys of its kinds of block."""
    source: str | Mapping[str, Any] | None = None
    """What it was read from, as `run_sweep` would take it, but with no address to notify."""
    notifying: Notifying = field(default_factory=Notifying)
    text: str | None = None
    """What it asks for as TOML, with no address to notify."""
    folder: Path = Path()
    """Where its plug-ins are looked for."""

    @property
    def requests(self) -> list[AnyRequest]:
        """What its goals are known to ask for: one for each configuration, joined where it can."""
        found: dict[str, AnyRequest] = {}
        for request in (request for goal in self.goals for request in goal.requests):
            earlier = found.get(request.key)
            found[request.key] = (earlier.joined(request) or earlier) if earlier else request
        return list(found.values())

    @property
    def is_endless(self) -> bool:
        return any(request.budget.is_endless for goal in self.goals for request in goal.requests)


@without_collecting()
def goals_of(blocks: Sequence[tuple[str, Block]]) -> list[Goal]:
    """The goals of some blocks, each of which comes with its place for messages."""
    count = 0
    for place, block in blocks:
        count += block.count
        with located(place):
            refuse_too_many(count)
    goals: list[Goal] = []
    earlier: dict[str, AnyRequest] = {}
    for place, block in blocks:
        with located(place):
            for goal in block.goals():
                goals.append(goal)
                for request in goal.requests:
                    request.check_beside(earlier.setdefault(request.key, request))
    return goals
