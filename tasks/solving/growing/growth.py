"""A growing solve as a worker holds it, and as it rests in a checkpoint."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from parlour.tasks.solving.contract import Check, pack, unpack, with_check
from parlour.tasks.solving.growing.bets import Bets
from parlour.tasks.solving.growing.checkpoints import TreeFacts, facts_in
from parlour.tasks.solving.growing.defence import Defence, Proved
from parlour.tasks.solving.growing.edges import EDGE
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY, judging_gap
from parlour.tasks.solving.growing.regret_updates import Tables
from parlour.tasks.solving.growing.rounding import Rounded

_TYPES: dict[str, Any] = {
    "edges": EDGE,
    "regrets": np.float32,
    "average": np.float32,
    "best_edges": EDGE,
    "best_parts": np.uint16,
    "best_is_played": np.bool_,
}
_ReadArray = Callable[[str], NDArray[Any]]


@dataclass
class Growth:
    """Apart from the seconds, a pure function of the rules and `iterations`, while memory lasts."""

    defences: list[Defence] = field(default_factory=lambda: [Defence(0), Defence(1)])
    iterations: int = 0
    seconds: float = 0.0
    trail: list[Check] = field(default_factory=list)
    """The recorded checks, and then the latest."""
    is_full: bool = False
    """Whether a tree lacked the memory to grow, at the latest check."""
    other_concedes: float = 0.0
    """What the other tree concedes, if this holds only one."""

    @property
    def nash_conv(self) -> float:
        return max(0.0, sum(defence.concedes for defence in self.defences) + self.other_concedes)

    @property
    def cells(self) -> int:
        return sum(defence.cells for defence in self.defences)

    def step(self, bets: Bets, singles: Bets, most_cells: float) -> None:
        """Makes one iteration, and any check that is then due."""
        began = time.thread_time()
        self.iterations += 1
        for defence in self.defences:
            defence.iterate(singles, self.iterations)
        if self.iterations % judging_gap(self.iterations) == 0:
            nash_conv = self.nash_conv
            have_room = [
                each.check_and_grow(bets, singles, self.iterations, nash_conv, most_cells / 2)
                for each in self.defences
            ]
            self.is_full = not all(have_room)
        self.seconds += time.thread_time() - began
        if self.iterations % CHECK_EVERY == 0:
            check = Check(self.iterations, self.nash_conv, None, self.seconds)
            self.trail = with_check(self.trail, check)

    def as_checkpoint(self) -> dict[str, pa.Table]:
        facts, pieces = [], []
        for each in self.defences:
            assert each.best
            held = (each.edges, *each.tables, each.best.edges, *each.best.policy)
            arrays = dict(zip(_TYPES, held, strict=True))
            lengths = {name: len(array) for name, array in arrays.items()}
            own = (each.best.concedes, lengths, each.rests_until)
            told = TreeFacts(self.iterations, self.seconds, self.trail, *own)
            facts.append(json.dumps(told))
            pieces += [
                pa.table({"lane": [each.defender], "field": [name], "data": [data]})
                for name, array in arrays.items()
                for data in pack(array)
            ]
        return {"lanes": pa.table({"facts": facts}), "pieces": pa.concat_tables(pieces)}

    @classmethod
    def from_checkpoint(cls, tables: Mapping[str, pa.Table]) -> Self:
        """Takes that of both trees, or of one."""
        defences = []
        for defender, (facts, array) in _trees_in(tables).items():
            regrets = Tables(array("regrets"), array("average"))
            best = _proved(facts, array)
            defences.append(Defence(defender, array("edges"), regrets, best, facts.rests_until))
        return cls(defences, facts.iterations, facts.seconds, facts.trail)


def proved_in(tables: Mapping[str, pa.Table]) -> list[Proved]:
    return [_proved(*tree) for tree in _trees_in(tables).values()]


def _proved(facts: TreeFacts, array: _ReadArray) -> Proved:
    policy = Rounded(array("best_parts"), array("best_is_played"))
    return Proved(facts.concedes, array("best_edges"), policy)


def _trees_in(tables: Mapping[str, pa.Table]) -> dict[int, tuple[TreeFacts, _ReadArray]]:
    """By defender."""
    pieces = tables["pieces"]
    places = list(zip(pieces["lane"].to_pylist(), pieces["field"].to_pylist(), strict=True))

    def array(defender: int, facts: TreeFacts, name: str) -> NDArray[Any]:
        own = (n for n, place in enumerate(places) if place == (defender, name))
        return unpack((pieces["data"][n].as_py() for n in own), facts.lengths[name], _TYPES[name])

    trees = zip(sorted({defender for defender, _ in places}), facts_in(tables), strict=True)
    return {defender: (facts, partial(array, defender, facts)) for defender, facts in trees}
