"""The walk over the public tree that gives one player the value of each action with each hand.

A plan holds, for each cell, the chance that its player holds that hand and makes every move of
their own up to that action. Values are counterfactual: weighed by the plans of the others only.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import int64, uint64
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, native
from parlour.games.contract import Ints
from parlour.games.trees import NONE, Floats, Model, Tree


class Scratch(NamedTuple):
    """Room to work in. No kernel reads what an earlier call left here."""

    plan: Floats
    values: Floats
    reached: NDArray[np.uint32]
    """The player's own nodes that the latest walk came to, in order."""
    visited: Ints
    """For each node, the latest iteration in which its mover learned there."""
    others: Floats
    """The chance of each total, or each combination, of the other players' hands."""


def scratch_for(model: Model) -> Scratch:
    tree = model.tree
    return Scratch(
        plan=np.pad(tree.roots, (0, model.cells - len(tree.roots))),
        values=np.zeros(model.cells),
        reached=np.zeros(len(tree.nodes), np.uint32),
        visited=np.zeros(len(tree.nodes), np.int64),
        others=np.zeros(max(int(tree.hands.sum()), tree.tables.shape[2])),
    )


def at(row: Any, hand: Any) -> int:
    """The place of a hand's cell in a row."""
    return int(row + hand)


@native(at, uint64, int64, int64)
def _at(_context: Any, builder: Any, row: Any, hand: Any) -> Any:
    """An index.

    Unsigned, so that Numba does not check it for counting from the end.

    The empty instruction keeps LLVM from vectorising the loop around it. These loops are a handful
    of cells long, and take twice the time with the tests and tails that vectors need.
    """
    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
    return builder.add(row, hand)


@borrowing
def cell_of(node: Any, action: int, hand: int) -> int:
    return at(node.first + action * node.hands, hand)


@borrowing
def is_never_played(plan: Floats, row: int, hands: int) -> bool:
    chance = 0.0
    for hand in range(hands):
        chance += plan[at(row, hand)]
    return chance == 0


@borrowing
def walk(tree: Tree, scratch: Scratch, player: int, policy: Floats, laying: bool) -> int:
    """Sets the player's values to what is at stake before their next turn.

    Branches that another player never takes are worth nothing and are left out. Gives the number
    of the player's nodes that remain, which are listed in `scratch.reached`. When `laying`, the
    others' plans are worked out from the policy on the way, and so only where they are needed.
    """
    for cell in range(tree.roots_from[player], tree.roots_from[player + 1]):
        scratch.values[cell] = 0
    count = index = 0
    while index < len(tree.nodes):
        node = tree.nodes[index]
        previous = node.previous
        if not node.concerns >> player & 1 or (
            previous != NONE
            and previous != player
            and is_never_played(scratch.plan, tree.rows[index, previous], tree.hands[previous])
        ):
            index = node.after
            continue
        if node.mover == player:
            scratch.reached[count] = index
            count += 1
            for offset in range(node.actions * node.hands):
                scratch.values[at(node.first, offset)] = 0
        elif laying:
            _lay_node(scratch.plan, node, policy)
        if node.first_move != NONE:
            if len(tree.totals):
                _add_bets_on_totals(tree, scratch, player, index)
            else:
                _add_tabulated_stakes(tree, scratch, player, index)
        index += 1
    return count


@borrowing
def _add_bets_on_totals(tree: Tree, scratch: Scratch, player: int, index: int) -> None:
    node, hands = tree.nodes[index], tree.hands[player]
    highest = NONE
    for action in range(node.actions):
        stake = tree.stakes[node.first_move + action]
        if stake == NONE or tree.amounts[stake, player] == 0:
            continue
        if highest == NONE:
            highest = _convolve_bystanders(tree, scratch, player, index)
        total, amount = tree.totals[stake], tree.amounts[stake, player]
        if node.mover == player:
            _add_bet(scratch, cell_of(node, action, 0), hands, total, highest, amount)
            continue
        for hand in range(node.hands):
            chance = scratch.plan[cell_of(node, action, hand)]
            if chance:
                row = tree.rows[index, player]
                _add_bet(scratch, row, hands, total - hand, highest, amount * chance)


@borrowing
def _add_bet(
    scratch: Scratch, row: int, hands: int, total: int, highest: int, amount: float
) -> None:
    """Pays each hand in a row by the chance that the bystanders hold the rest of the total."""
    for hand in range(max(0, total - highest), min(hands, total + 1)):
        scratch.values[at(row, hand)] += amount * scratch.others[at(total, -hand)]


@borrowing
def _convolve_bystanders(tree: Tree, scratch: Scratch, player: int, index: int) -> int:
    """Weighs each total of all hands but the player's and the mover's, and gives the highest."""
    others = scratch.others
    others[0] = 1
    highest = 0
    for seat in range(len(tree.hands)):
        if seat == player or seat == tree.nodes[index].mover:
            continue
        row, most = tree.rows[index, seat], tree.hands[seat] - 1
        # From the top down, so that each total is read before it is overwritten.
        for total in range(highest + most, -1, -1):
            chance = 0.0
            for hand in range(max(0, total - highest), min(most, total) + 1):
                chance += scratch.plan[at(row, hand)] * others[at(total, -hand)]
            others[total] = chance
        highest += most
    return highest


@borrowing
def _add_tabulated_stakes(tree: Tree, scratch: Scratch, player: int, index: int) -> None:
    node, hands = tree.nodes[index], tree.hands[player]
    for action in range(node.actions):
        stake = tree.stakes[node.first_move + action]
        if stake == NONE:
            continue
        payoffs = tree.tables[stake, player]
        taken = node.first + action * node.hands
        row = taken if node.mover == player else tree.rows[index, player]
        for combination in range(_combine_others(tree, scratch, player, index, taken)):
            chance = scratch.others[at(combination, 0)]
            if chance:
                for hand in range(hands):
                    scratch.values[at(row, hand)] += chance * payoffs[at(combination, 0), hand]


@borrowing
def _combine_others(tree: Tree, scratch: Scratch, player: int, index: int, taken: int) -> int:
    """Weighs each combination of the others' hands once the mover has played the row `taken`."""
    others, players = scratch.others, len(tree.hands)
    others[0] = 1
    count = 1
    for distance in range(1, players):
        seat = player + distance - (players if player + distance >= players else 0)
        row = taken if seat == tree.nodes[index].mover else tree.rows[index, seat]
        hands = tree.hands[seat]
        for combination in range(count - 1, -1, -1):
            chance = others[combination]
            for hand in range(hands):
                others[at(combination * hands, hand)] = chance * scratch.plan[at(row, hand)]
        count *= hands
    return count


@borrowing
def lay_plan(tree: Tree, scratch: Scratch, player: int, policy: Floats) -> None:
    """Works out a player's plan from their policy."""
    for place in range(tree.owned_from[player], tree.owned_from[player + 1]):
        _lay_node(scratch.plan, tree.nodes[tree.owned[place]], policy)


@borrowing
def _lay_node(plan: Floats, node: Any, policy: Floats) -> None:
    first, hands, actions = node.first, node.hands, node.actions  # Else read after each write.
    for hand in range(hands):
        reach = plan[at(node.source, hand)]
        for action in range(actions):
            cell = at(first + action * hands, hand)
            plan[cell] = reach * policy[cell]


@borrowing
def expected_value(scratch: Scratch, node: Any, hand: int, policy: Floats) -> float:
    value = 0.0
    for action in range(node.actions):
        cell = cell_of(node, action, hand)
        value += policy[cell] * scratch.values[cell]
    return value


@borrowing
def scale_to_one(node: Any, hand: int, weights: Floats, total: float) -> None:
    """Turns an infoset's weights into chances, which are even if there is no weight at all."""
    first, hands, actions = node.first, node.hands, node.actions
    for action in range(actions):
        cell = at(first + action * hands, hand)
        weights[cell] = weights[cell] / total if total > 0 else 1 / actions
