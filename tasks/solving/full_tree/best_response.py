"""How good a policy is: each player's value, and what an exact best response would gain."""

from dataclasses import dataclass
from math import fsum

import numpy as np

from parlour.games.compiler import borrowing, kernel
from parlour.games.contract import Ints
from parlour.games.trees import Floats, Tree
from parlour.tasks.solving.full_tree.tree_walk import Scratch, at, cell_of, expected_value
from parlour.tasks.solving.full_tree.tree_walk import lay_plan, scale_to_one, walk


@dataclass(frozen=True)
class Verdict:
    nash_conv: float
    total_gain: float
    """Likelihood × gain, summed over every action at every infoset."""
    player_values: tuple[float, ...]
    best_values: tuple[float, ...]
    """What each player would get by a best response."""


def judge(tree: Tree, scratch: Scratch, policy: Floats) -> Verdict:
    """Values a policy, and leaves in `scratch` its plan and the values of the nodes reached."""
    values, best_values = np.zeros((2, len(tree.hands)))
    total_gain = _judge(tree, scratch, policy, values, best_values)
    nash_conv = fsum(np.maximum(best_values - values, 0).tolist())
    return Verdict(nash_conv, total_gain, tuple(values.tolist()), tuple(best_values.tolist()))


@kernel
def _judge(
    tree: Tree, scratch: Scratch, policy: Floats, values: Floats, best_values: Floats
) -> float:
    for player in range(len(tree.hands)):
        lay_plan(tree, scratch, player, policy)
    total_gain = 0.0
    for player in range(len(tree.hands)):
        for responding in (True, False):
            reached = walk(tree, scratch, player, policy, laying=False)
            if responding:
                _respond(tree, scratch, reached)
                best_values[player] = _value_at_root(tree, scratch, player)
            else:
                total_gain += _follow(tree, scratch, reached, policy)
                values[player] = _value_at_root(tree, scratch, player)
    return total_gain


@borrowing
def _respond(tree: Tree, scratch: Scratch, reached: int) -> None:
    """Hands the value of each infoset's best action up the tree."""
    for place in range(reached - 1, -1, -1):
        node = tree.nodes[scratch.reached[place]]
        for hand in range(node.hands):
            best = -np.inf
            for action in range(node.actions):
                best = max(best, scratch.values[cell_of(node, action, hand)])
            scratch.values[at(node.source, hand)] += best


@borrowing
def _follow(tree: Tree, scratch: Scratch, reached: int, policy: Floats) -> float:
    """Hands each infoset's value under the policy up the tree, and sums likelihood × gain."""
    total_gain = 0.0
    for place in range(reached - 1, -1, -1):
        node = tree.nodes[scratch.reached[place]]
        for hand in range(node.hands):
            value = expected_value(scratch, node, hand, policy)
            scratch.values[at(node.source, hand)] += value
            gain = 0.0
            for action in range(node.actions):
                gain += max(scratch.values[cell_of(node, action, hand)] - value, 0.0)
            total_gain += scratch.plan[at(node.source, hand)] * gain
    return total_gain


@borrowing
def _value_at_root(tree: Tree, scratch: Scratch, player: int) -> float:
    value = 0.0
    for cell in range(tree.roots_from[player], tree.roots_from[player + 1]):
        value += tree.roots[cell] * scratch.values[cell]
    return value


def in_proportion(tree: Tree, weights: Floats) -> Floats:
    """The policy that plays each infoset's actions in proportion to their weights."""
    policy = weights.copy()
    _scale_all(tree, policy)
    return policy


@kernel
def _scale_all(tree: Tree, weights: Floats) -> None:
    for index in range(len(tree.nodes)):
        node = tree.nodes[index]
        for hand in range(node.hands):
            total = 0.0
            for action in range(node.actions):
                total += weights[cell_of(node, action, hand)]
            scale_to_one(node, hand, weights, total)


def shortfalls(tree: Tree, scratch: Scratch, policy: Floats) -> tuple[Floats, Ints]:
    """By the cell of each infoset's first action: what the policy loses there, and the best action.

    The loss is against a best response from there on, times how often the policy comes there. So a
    player's losses add up to what their best response gains.
    """
    losses, actions = np.zeros(len(policy)), np.zeros(len(policy), np.int64)
    _shortfalls(tree, scratch, policy, losses, actions)
    return losses, actions


@kernel
def _shortfalls(tree: Tree, scratch: Scratch, policy: Floats, losses: Floats, best: Ints) -> None:
    for player in range(len(tree.hands)):
        lay_plan(tree, scratch, player, policy)
    for player in range(len(tree.hands)):
        reached = walk(tree, scratch, player, policy, laying=False)
        _respond(tree, scratch, reached)
        for place in range(reached):
            node = tree.nodes[scratch.reached[place]]
            for hand in range(node.hands):
                first, most = cell_of(node, 0, hand), -np.inf
                for action in range(node.actions):
                    if scratch.values[cell_of(node, action, hand)] > most:
                        best[first], most = action, scratch.values[cell_of(node, action, hand)]
                lost = most - expected_value(scratch, node, hand, policy)
                losses[first] = scratch.plan[at(node.source, hand)] * lost
