"""The tables that the warehouse stores of a solve, whatever its algorithm."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from parlour.games.trees import Floats
from parlour.tasks.solving.contract.checks import Check

_ROUNDING = 1e-12
_REAL = pa.float64()
_NULL_UNLESS_GIVEN = {
    "value_low": _REAL,
    "value_high": _REAL,
    "hand_chances": pa.list_(pa.list_(_REAL)),
    "temperature": _REAL,
    "path_nash_convs": pa.list_(_REAL),
    "path_values": pa.list_(pa.list_(_REAL)),
}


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


class ListedTurn(NamedTuple):
    """A turn, with an infoset for each of the mover's hands."""

    player: int
    names: Sequence[str]
    actions: list[str]
    likelihood: Floats
    beliefs: Floats
    """[hand, belief]"""
    chances: Floats
    """[action, hand], as is `worth`."""
    worth: Floats
    is_opening: bool


def listed_of(player: int, turns: Sequence[ListedTurn], least: float) -> Listed:
    """A player's infosets that are opening ones or have at least this likelihood."""
    own = [turn for turn in turns if turn.player == player]
    shown = [(t, np.flatnonzero(t.likelihood >= (0 if t.is_opening else least))) for t in own]
    actions = sorted({action for turn in own for action in turn.actions})
    numbers = {name: number for number, name in enumerate(actions)}
    counts = np.concatenate([np.full(len(held), len(t.actions)) for t, held in shown])
    infoset = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    named = np.concatenate([np.tile([numbers[a] for a in t.actions], len(h)) for t, h in shown])
    chances = np.concatenate([t.chances[:, held].T.ravel() for t, held in shown])
    worth = np.concatenate([t.worth[:, held].T.ravel() for t, held in shown])
    utility = np.bincount(infoset, chances * worth).astype(float)
    return Listed(
        player=player,
        names=[t.names[hand] for t, held in shown for hand in held.tolist()],
        likelihood=np.concatenate([t.likelihood[held] for t, held in shown]),
        utility=utility,
        beliefs=np.concatenate([t.beliefs[held] for t, held in shown]),
        infoset=infoset,
        action=pa.DictionaryArray.from_arrays(named.astype(np.int32), actions),
        probability=chances,
        gain=np.maximum(worth - utility[infoset], 0),
    )


def with_total_gain(trail: Sequence[Check], listed: Iterable[Listed]) -> list[Check]:
    """The trail, with the total gain of these infosets in its last check."""
    total_gain = sum(float((each.likelihood[each.infoset] * each.gain).sum()) for each in listed)
    return [*trail[:-1], trail[-1]._replace(total_gain=total_gain)]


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
        name: pa.array([summary.get(name)], _NULL_UNLESS_GIVEN.get(name))
        for name in {**summary, **_NULL_UNLESS_GIVEN}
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
