"""A growing solve's checkpoint, as far as it can be read and cut up without the compiled code.

`lanes` has a row of facts for each tree, and `pieces` has the trees' packed arrays.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from parlour.tasks.solving.contract import BundleTables, Check


class TreeFacts(NamedTuple):
    iterations: int
    seconds: float
    trail: list[Check]
    concedes: float
    lengths: dict[str, int]
    """Of its arrays."""
    rests_until: int


def facts_in(checkpoint: BundleTables) -> list[TreeFacts]:
    found = [TreeFacts(*json.loads(row)) for row in checkpoint["lanes"]["facts"].to_pylist()]
    return [each._replace(trail=[Check(*check) for check in each.trail]) for each in found]


def cells_in(checkpoint: BundleTables) -> int:
    return sum(facts.lengths["regrets"] for facts in facts_in(checkpoint))


def one_tree_of(checkpoint: BundleTables, defender: int) -> BundleTables:
    is_own = [lane == defender for lane in checkpoint["pieces"]["lane"].to_pylist()]
    return {
        "lanes": checkpoint["lanes"].slice(defender, 1),
        "pieces": checkpoint["pieces"].filter(is_own),
    }


def joined(trees: Sequence[BundleTables]) -> BundleTables:
    return {name: pa.concat_tables(tree[name] for tree in trees) for name in ("lanes", "pieces")}


def proved_policies_of(checkpoint: BundleTables) -> BundleTables:
    """The part from which a solution is written up."""
    is_proved = [name.startswith("best_") for name in checkpoint["pieces"]["field"].to_pylist()]
    return {**checkpoint, "pieces": checkpoint["pieces"].filter(is_proved)}
