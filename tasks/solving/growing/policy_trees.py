"""Turns policies into `PolicyTree`s, and those into the table `policy_tree` and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parlour.games.contract import Layout, PolicyTree

_NO_PARENT = -1


def trees_as_table(trees: Sequence[PolicyTree]) -> pa.Table:
    def lists(tree: PolicyTree, values: Any) -> pa.Array:
        return pa.ListArray.from_arrays(tree.entries_from.astype(np.int32), values)

    return pa.concat_tables(
        pa.table(
            {
                "player": np.full(len(tree.parents), player, np.int8),
                "parent": tree.parents.astype(np.int32),
                "action": pa.array(tree.actions, pa.string()),
                "hands": lists(tree, tree.hands.astype(np.int16)),
                "chances": lists(tree, tree.chances),
            }
        )
        for player, tree in enumerate(trees)
    )


def trees_in_table(table: pa.Table) -> list[PolicyTree]:
    owned = (table.filter(pc.equal(table["player"], player)) for player in (0, 1))
    return [
        PolicyTree(
            parents=own["parent"].to_numpy(),
            actions=own["action"].to_pylist(),
            entries_from=np.append(0, np.cumsum(pc.list_value_length(own["hands"]).to_numpy())),
            hands=pc.list_flatten(own["hands"]).to_numpy(),
            chances=pc.list_flatten(own["chances"]).to_numpy(),
        )
        for own in owned
    ]


def trees_in_policies(policies: pa.Table, layout: Layout[Any]) -> list[PolicyTree]:
    """The trees of a policy that is stored in full, as rows of `policies`."""
    following = [move.then for move in layout.moves(layout.start)]
    defaults = list({move.name for move in map(layout.default_move, following) if move})
    played = policies.filter((pc.field("probability") > 0) & ~pc.field("action").isin(defaults))
    return [_tree_of(played.filter(pc.field("player") == n), layout, n) for n in (0, 1)]


def _tree_of(played: pa.Table, layout: Layout[Any], player: int) -> PolicyTree:
    numbers: dict[str, int] = {"": _NO_PARENT}
    parents: list[int] = []
    actions: list[str] = []

    def number(history: str) -> int:
        if history not in numbers:
            before, _, action = history.rpartition(layout.separator)
            parents.append(number(before))
            actions.append(action)
            numbers[history] = len(actions) - 1
        return numbers[history]

    places = {name: place for place, name in enumerate(layout.hands[player])}
    entries = np.zeros((2, len(played)), np.int64)
    rows = zip(played["infoset"].to_pylist(), played["action"].to_pylist(), strict=True)
    for row, (infoset, action) in enumerate(rows):
        hand, _, history = infoset.partition("|")
        move = number(f"{history}{layout.separator}{action}" if history else action)
        entries[:, row] = places[hand], move
    order = np.lexsort(entries)
    hands, moves = entries[:, order]
    starts = np.searchsorted(moves, np.arange(len(actions) + 1))
    chances = played["probability"].to_numpy()[order]
    return PolicyTree(np.array(parents, np.int64), actions, starts, hands, chances)
