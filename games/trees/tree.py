"""The tree of public moves, laid out in arrays.

Every table of the solver (a policy, regrets, values) is one flat array of cells. A node has a row
of cells for each of its actions, with a cell for each hand that its mover may hold, so a column is
an infoset. Choosing a hand is a node with one column, whose cells then serve as a row of hands.
Before all these come each player's root cells: the chances of the hands, or a 1 if they are chosen.
Chance's nodes have no cells, and belong to a player after the last.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from parlour.games.contract import Ints, Layout, Rules, refuse_unless_zero_sum, turns_of
from parlour.games.trees.positions import NONE, Floats, Positions, bets_on_totals, by_player
from parlour.games.trees.positions import deal_weights, hand_chances, payoffs_by_deal
from parlour.games.trees.positions import read_positions

NODE = np.dtype(
    [
        ("mover", np.uint32),
        ("hands", np.uint32),
        ("actions", np.uint32),
        ("first", np.uint32),  # Its first cell.
        ("source", np.uint32),  # The row of the mover's previous action, or their root cells.
        ("after", np.uint32),  # The next node that is not below it.
        ("concerns", np.uint32),  # A bit for each player with a turn or a stake from here on.
        ("previous", np.int32),  # Who made the move that led here, if anyone.
        ("first_move", np.int32),  # Where its moves begin in `stakes`, unless it chooses a hand.
    ]
)


class Tree(NamedTuple):
    """What the kernels read. Of the two forms of stakes, one is left empty."""

    nodes: NDArray[Any]
    """Depth first, after the nodes at which hands are chosen."""
    rows: NDArray[np.uint32]
    """[node, player]: the row of the player's latest action on the way to the node."""
    hands: NDArray[np.uint32]
    """How many hands each player may hold."""
    owned: NDArray[np.uint32]
    """The nodes, player by player."""
    owned_from: Ints
    """Where each player's begin in `owned`, and where the last one's end."""
    roots: Floats
    roots_from: Ints
    stakes: Ints
    """Each move's stake, if it has one."""
    totals: Ints
    amounts: Floats
    """[stake, player], paid if the hands add up to the stake's entry in `totals`."""
    tables: Floats
    """[stake, player, others' hands, own hand], weighed by the chance of the deal and the luck."""


@dataclass(frozen=True)
class Model:
    """A tree, and what it takes to name and explain its parts."""

    layout: Layout[Any]
    positions: Positions
    tree: Tree
    cells: int
    parent: Ints
    """For each node, the one above it, if any."""
    arrival: Ints
    """For each node, the move that led to it, if any."""
    luck: Ints
    """For each node, its entry in the next."""
    deal_weights: Floats
    """[luck, player, others' hands, own hand]"""
    payoffs: Floats
    """As the tree's `tables`, but not weighed."""

    @property
    def players(self) -> int:
        return len(self.layout.hands)

    def owned_by(self, player: int) -> NDArray[np.uint32]:
        return self.tree.owned[self.tree.owned_from[player] : self.tree.owned_from[player + 1]]

    @cached_property
    def histories(self) -> list[str]:
        """For each node, the moves that lead to it, as an infoset's name has them."""
        histories: list[str] = []
        for parent, move in zip(self.parent.tolist(), self.arrival.tolist(), strict=True):
            before = "" if parent == NONE else histories[parent]
            last = "" if parent == NONE else self.positions.names[move]
            histories.append(f"{before}{self.layout.separator}{last}" if before else last)
        return histories

    def can_hold(self, player: int) -> NDArray[np.bool_]:
        """[luck, hand]: whether any deal in which the player has the hand can have that luck."""
        hands = int(self.tree.hands[player])
        if self.layout.by_total:
            return np.ones((1, hands), np.bool_)
        return np.asarray(self.deal_weights[:, player, :, :hands].any(axis=1))


class _LaidOut(Protocol):
    """What is needed of a `Solving`. Importing that would put its wording in the kernels' keys."""

    def layout(self, rules: Any) -> Layout[Any]: ...
    def is_duel(self, rules: Any) -> bool: ...
    def __hash__(self) -> int: ...


@lru_cache(maxsize=2)
def model_of(solving: _LaidOut, rules: Rules) -> Model:
    return build(solving.layout(rules), is_duel=solving.is_duel(rules))


def build(layout: Layout[Any], *, is_duel: bool = False) -> Model:
    turns = turns_of(layout)
    if is_duel:
        refuse_unless_zero_sum(layout, turns)
    positions = read_positions(layout, turns)
    hands = np.array([len(names) for names in layout.hands], np.uint32)
    players = len(hands)
    choices = players if layout.chosen else 0
    position, parent, arrival, levels = _unroll(positions, choices)

    nodes = np.zeros(len(position), NODE)
    nodes["mover"] = positions.mover[position]
    nodes["hands"] = np.append(hands, 0)[nodes["mover"]]
    nodes["actions"] = positions.move_count[position]
    nodes["after"] = np.arange(len(nodes)) + positions.turns[position]
    nodes["concerns"] = positions.concerns[position]
    nodes["previous"] = np.where(parent == NONE, NONE, positions.mover[position[parent]])
    nodes["previous"][nodes["previous"] == players] = NONE
    nodes["first_move"] = positions.first_move[position]
    for player in range(choices):
        nodes[player] = (player, 1, hands[player], 0, 0, player + 1, 2**players - 1, NONE, NONE)

    roots = [np.ones(1) if choices else hand_chances(layout, player) for player in range(players)]
    roots_from = np.cumsum([0, *map(len, roots)])
    owned = np.argsort(nodes["mover"], kind="stable").astype(np.uint32)
    ends = roots_from[-1] + np.cumsum((nodes["hands"] * nodes["actions"])[owned], dtype=np.int64)
    nodes["first"][owned] = np.append(roots_from[-1], ends[:-1])

    rows = np.zeros((len(nodes), players + 1), np.uint32)
    rows[: choices + 1, :players] = roots_from[:-1]
    rows[choices, :choices] = nodes["first"][:choices]
    for level in levels:
        above = nodes[parent[level]]
        action = arrival[level] - above["first_move"]
        rows[level] = rows[parent[level]]
        rows[level, above["mover"]] = above["first"] + action * above["hands"]
    nodes["source"] = rows[np.arange(len(nodes)), nodes["mover"]]

    totals, amounts = np.empty(0, np.int64), np.empty((0, 0))
    weights = payoffs = tables = np.empty((0, 0, 0, 0))
    if layout.by_total:
        totals, amounts = bets_on_totals(positions)
    else:
        by_deal = deal_weights(layout) * np.array(positions.lucks)
        weights = by_player(layout, np.repeat(by_deal[:, :, None], players, axis=2))
        payoffs = by_player(layout, payoffs_by_deal(layout, positions))
        tables = payoffs * weights[[luck for _, luck in positions.stakes]]
    tree = Tree(
        nodes=nodes,
        rows=np.ascontiguousarray(rows[:, :players]),
        hands=hands,
        owned=owned,
        owned_from=np.searchsorted(nodes["mover"][owned], np.arange(players + 1)),
        roots=np.concatenate(roots),
        roots_from=roots_from,
        stakes=positions.stake,
        totals=totals,
        amounts=amounts,
        tables=tables,
    )
    luck = np.where(position == NONE, 0, positions.luck[position])
    return Model(layout, positions, tree, int(ends[-1]), parent, arrival, luck, weights, payoffs)


def _unroll(positions: Positions, root: int) -> tuple[Ints, Ints, Ints, list[Ints]]:
    """Each node's position, parent and arrival, and the nodes at each depth below the root."""
    position, parent, arrival = np.full((3, root + positions.turns[-1]), NONE)
    position[root] = len(positions.turns) - 1
    onward = np.flatnonzero(positions.then != NONE)
    onward_from = np.searchsorted(onward, positions.first_move)
    onward_count = np.diff(onward_from, append=len(onward))
    levels = [np.array([root])]
    while len(level := levels[-1]):
        counts = onward_count[position[level]]
        above = np.repeat(level, counts)
        moves = onward[onward_from[position[above]] + ranks(counts)]
        below = above + positions.skip[moves]
        position[below], parent[below], arrival[below] = positions.then[moves], above, moves
        levels.append(below)
    return position, parent, arrival, levels[1:]


def ranks(counts: NDArray[Any]) -> Ints:
    """Counts up from 0 to each count in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    ends = np.cumsum(counts, dtype=np.int64)
    result: Ints = np.arange(counts.sum(), dtype=np.int64) - np.repeat(ends - counts, counts)
    return result
