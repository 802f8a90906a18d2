"""The tables that the warehouse stores of a solve, whatever its algorithm."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from parlour.tasks.cfr.lane import Check
from parlour.tasks.cfr.positions import Floats

_ROUNDING = 1e-12
_MAY_BE_NULL = ("value_low", "value_high")


@dataclass(frozen=True, kw_only=True)
class Listed:
    """Some of one player's infosets. The last four have an entry for each of their actions."""

    player: int
    names: list[str]
    likelihood: Floats
    utility: Floats
    beliefs: Floats
    """[infoset, belief]"""
    infoset: NDArray[np.int32]
    action: pa.DictionaryArray
    probability: Floats
    gain: Floats


def solution_of(
    config_id: str, facts: Mapping[str, Any], trail: Sequence[Check], listed: Iterable[Listed]
) -> dict[str, pa.Table]:
    """The last check of the trail is the policy's, and `facts` has the rest of the summary."""
    rows = [_rows(config_id, part) for part in listed]
    policies, infosets = map(pa.concat_tables, zip(*rows, strict=True))
    last = trail[-1]._asdict()
    last["iterations"] = last.pop("iteration")
    summary = {"config_id": config_id, "players": len(facts["player_values"]), **last, **facts}
    columns = {
        name: pa.array([value], pa.float64() if name in _MAY_BE_NULL else None)
        for name, value in summary.items()
    }
    convergence = [{"config_id": config_id, **check._asdict()} for check in trail]
    return {
        "summary": pa.table(columns),
        "convergence": pa.Table.from_pylist(convergence),
        "policies": policies,
        "infosets": infosets,
    }


def _rows(config_id: str, part: Listed) -> tuple[pa.Table, pa.Table]:
    """The rows of `policies` and of `infosets`."""
    names, beliefs = pa.array(part.names), part.beliefs
    offsets = np.arange(0, beliefs.size + 1, beliefs.shape[1], dtype=np.int32)
    policies = {
        **_constants(config_id, part.player, len(part.infoset)),
        "infoset": pa.DictionaryArray.from_arrays(part.infoset, names),
        "action": part.action,
        "probability": part.probability,
        "gain": np.where(part.gain > _ROUNDING, part.gain, 0),
    }
    infosets = {
        **_constants(config_id, part.player, len(names)),
        "infoset": names,
        "likelihood": part.likelihood,
        "utility": part.utility,
        "beliefs": pa.ListArray.from_arrays(
            offsets, np.where(beliefs > _ROUNDING, beliefs, 0).ravel()
        ),
    }
    return pa.table(policies), pa.table(infosets)


def _constants(config_id: str, player: int, rows: int) -> dict[str, pa.Array]:
    return {
        "config_id": pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [config_id]),
        "player": pa.array(np.full(rows, player, np.int8)),
    }
