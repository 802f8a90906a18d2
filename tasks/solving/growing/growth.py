"""A growing solve as a worker holds it, and as it rests in a checkpoint."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from parlour.tasks.solving.contract import Check, is_recorded, pack, unpack
from parlour.tasks.solving.growing.bets import Bets
from parlour.tasks.solving.growing.defence import Defence, Proved
from parlour.tasks.solving.growing.edges import EDGE
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY
from parlour.tasks.solving.growing.regret_updates import Tables
from parlour.tasks.solving.growing.rounding import Rounded

_MOST_DROPPED = 0.005
"""The share of an infoset under which a move is dropped. It falls with the NashConv."""
_TYPES: dict[str, Any] = {
    "edges": EDGE,
    "regrets": np.float32,
    "average": np.float32,
    "best_edges": EDGE,
    "best_parts": np.uint16,
    "best_is_played": np.bool_,
}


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

    @property
    def nash_conv(self) -> float:
        return max(0.0, sum(defence.concedes for defence in self.defences))

    @property
    def cells(self) -> int:
        return sum(defence.cells for defence in self.defences)

    def step(self, bets: Bets, singles: Bets, most_cells: float) -> None:
        """Makes one iteration, and any check that is then due."""
        began = time.thread_time()
        self.iterations += 1
        for defence in self.defences:
            defence.iterate(singles, self.iterations)
        is_checked = self.iterations % CHECK_EVERY == 0
        if is_checked:
            least = min(_MOST_DROPPED, self.nash_conv / 4)
            have_room = [
                each.check_and_grow(bets, singles, self.iterations, least, most_cells / 2)
                for each in self.defences
            ]
            self.is_full = not all(have_room)
        self.seconds += time.thread_time() - began
        if is_checked:
            recorded = [check for check in self.trail if is_recorded(check.iteration)]
            self.trail = [*recorded, Check(self.iterations, self.nash_conv, None, self.seconds)]

    def as_checkpoint(self) -> dict[str, pa.Table]:
        facts, pieces = [], []
        for each in self.defences:
            assert each.best
            held = (each.edges, *each.tables, each.best.edges, *each.best.policy)
            arrays = dict(zip(_TYPES, held, strict=True))
            lengths = {name: len(array) for name, array in arrays.items()}
            told = [self.iterations, self.seconds, self.trail, each.best.concedes, lengths]
            facts.append(json.dumps(told))
            pieces += [
                pa.table({"lane": [each.defender], "field": [name], "data": [data]})
                for name, array in arrays.items()
                for data in pack(array)
            ]
        return {"lanes": pa.table({"facts": facts}), "pieces": pa.concat_tables(pieces)}

    @classmethod
    def from_checkpoint(cls, tables: Mapping[str, pa.Table]) -> Self:
        pieces, defences = tables["pieces"], []
        places = list(zip(pieces["lane"].to_pylist(), pieces["field"].to_pylist(), strict=True))

        def array(defender: int, name: str, length: int) -> NDArray[Any]:
            own = (n for n, place in enumerate(places) if place == (defender, name))
            return unpack((pieces["data"][n].as_py() for n in own), length, _TYPES[name])

        for defender, facts in enumerate(tables["lanes"]["facts"].to_pylist()):
            iterations, seconds, trail, concedes, lengths = json.loads(facts)
            edges, regrets, average, best_edges, parts, is_played = (
                array(defender, name, lengths[name]) for name in _TYPES
            )
            best = Proved(concedes, best_edges, Rounded(parts, is_played))
            defences.append(Defence(defender, edges, Tables(regrets, average), best))
        return cls(defences, iterations, seconds, [Check(*check) for check in trail])


def cells_in(checkpoint: Mapping[str, pa.Table]) -> int:
    listed = checkpoint["lanes"]["facts"].to_pylist()
    return sum(json.loads(facts)[-1]["regrets"] for facts in listed)
