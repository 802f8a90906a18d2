"""The iterations of CFR and its variants."""

from math import sqrt
from typing import Any, NamedTuple

from parlour.games.compiler import borrowing, kernel
from parlour.games.trees import Floats, Tree
from parlour.tasks.solving.full_tree.recipes import Method
from parlour.tasks.solving.full_tree.tree_walk import Scratch, at, cell_of, expected_value
from parlour.tasks.solving.full_tree.tree_walk import lay_plan, scale_to_one, walk

NOISE = 1e-13
"""A regret below this counts as none, so that rounding does not break ties between actions."""


class Tables(NamedTuple):
    """All that one iteration hands to the next."""

    regrets: Floats
    strategy: Floats
    average: Floats
    """The weighted sum of the plans so far; under damping, the moving average of the strategies."""


@kernel
def iterate(
    tree: Tree, scratch: Scratch, method: Method, tables: Tables, done: int, until: int
) -> None:
    """Runs the iterations after number `done`, up to and including number `until`."""
    players = len(tree.hands)
    for player in range(players):
        lay_plan(tree, scratch, player, tables.strategy)
    for index in range(len(tree.nodes)):
        scratch.visited[index] = done
    for iteration in range(done + 1, until + 1):
        for player in range(players):
            _update(tree, scratch, method, tables, player, iteration)
            if method.averages:
                _add_to_average(tree, scratch, tables, player, float(iteration) ** method.power)
                lay_plan(tree, scratch, player, tables.strategy)
        if method.by_gain:
            for player in range(players):
                lay_plan(tree, scratch, player, tables.strategy)


@borrowing
def _update(
    tree: Tree, scratch: Scratch, method: Method, tables: Tables, player: int, iteration: int
) -> None:
    growth = iteration * sqrt(iteration)
    discount = growth / (growth + 1)
    reached = walk(tree, scratch, player, tables.strategy, laying=method.damping > 0)
    for place in range(reached - 1, -1, -1):
        index = scratch.reached[place]
        scratch.visited[index] = iteration
        _learn(scratch, method, tables, tree.nodes[index], discount)
    if not (method.discounted or method.predictive):
        return
    # A node that the walk left out has no new regrets. But its old ones are still discounted, and
    # a prediction made there in the iteration before has lapsed.
    for place in range(tree.owned_from[player], tree.owned_from[player + 1]):
        index = tree.owned[place]
        idle = iteration - scratch.visited[index]
        if idle == 1 or (idle and method.discounted):
            node = tree.nodes[index]
            for offset in range(node.actions * node.hands):
                scratch.values[at(node.first, offset)] = 0
            _learn(scratch, method, tables, node, discount)


@borrowing
def _learn(scratch: Scratch, method: Method, tables: Tables, node: Any, discount: float) -> None:
    """Hands a node's values up to the mover's previous action, and matches its regrets anew."""
    for hand in range(node.hands):
        value = expected_value(scratch, node, hand, tables.strategy)
        scratch.values[at(node.source, hand)] += value
        if method.damping:
            _damp(scratch, method, tables, node, hand)
            value = expected_value(scratch, node, hand, tables.strategy)
        reach = scratch.plan[at(node.source, hand)]
        total = 0.0
        for action in range(node.actions):
            cell = cell_of(node, action, hand)
            latest = scratch.values[cell] - value
            regret = tables.regrets[cell] + (reach * max(latest, 0.0) if method.by_gain else latest)
            if method.discounted:
                regret *= discount if regret > 0 else 0.5
            if (regret if method.floored else abs(regret)) < NOISE:
                regret = 0.0
            tables.regrets[cell] = regret
            weight = regret + latest if method.predictive else regret
            weight = weight if weight >= NOISE else 0.0
            tables.strategy[cell] = weight
            total += weight
        scale_to_one(node, hand, tables.strategy, total)


@borrowing
def _damp(scratch: Scratch, method: Method, tables: Tables, node: Any, hand: int) -> None:
    """Rewards a step back towards the strategy's own moving average.

    With three players strategies circle an equilibrium, and this is friction. It is nothing once
    they come to rest, so it does not move the equilibrium.
    """
    lowest = highest = scratch.values[cell_of(node, 0, hand)]
    for action in range(1, node.actions):
        value = scratch.values[cell_of(node, action, hand)]
        lowest, highest = min(lowest, value), max(highest, value)
    if lowest == highest:
        return
    for action in range(node.actions):
        cell = cell_of(node, action, hand)
        gap = tables.average[cell] - tables.strategy[cell]
        gap = gap if abs(gap) >= NOISE else 0.0
        scratch.values[cell] += method.damping * (highest - lowest) * gap
        tables.average[cell] -= gap * (1 / method.memory)


@borrowing
def _add_to_average(
    tree: Tree, scratch: Scratch, tables: Tables, player: int, weight: float
) -> None:
    if tree.owned_from[player] == tree.owned_from[player + 1]:
        return
    first = tree.nodes[tree.owned[tree.owned_from[player]]].first
    last = tree.nodes[tree.owned[tree.owned_from[player + 1] - 1]]
    end = last.first + last.actions * last.hands
    average, plan = tables.average[first:end], scratch.plan[first:end]
    for cell in range(len(plan)):
        average[cell] += weight * plan[cell]
