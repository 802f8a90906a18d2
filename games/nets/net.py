"""A small net that gives each move of a decision a score.

It has two hidden layers with ReLU. Its inputs are the decision's context, which all its moves
share, and the move's own row of features. All arrays are flat, row after row. No library does the
sums, and their order is fixed, so every processor gives the same bits.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import HALF_WIDE, WIDE, Weights, borrowing, compiled, larger, load_half
from parlour.games.compiler import load_wide, multiply_add, separate_kernel, store, total
from parlour.games.compiler import wide_zeros

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
WIDTH = WIDE
"""Of each hidden layer."""


class Layers(NamedTuple):
    """The parts of a net's weights, or of their gradient. Each has rows of `WIDTH`."""

    context: Floats
    move: Floats
    middle: Floats
    middle_bias: Floats
    score: Floats


class Decisions(NamedTuple):
    contexts: Floats
    rows: Floats
    stride: int
    """The numbers in a row, of which a net reads as many as it has inputs."""
    starts: Ints
    """Each decision's first row, and then the end. `rows` begins at `starts[0]`."""


class Activations(NamedTuple):
    shared: Floats
    """What each context adds to the first layer."""
    first: Floats
    second: Floats
    scores: Floats


@borrowing
def weight_count(context: int, move: int) -> int:
    return (context + move + WIDTH + 2) * WIDTH


@borrowing
def layers_of(weights: Floats, context: int) -> Layers:
    moves, middle = context * WIDTH, len(weights) - (WIDTH + 2) * WIDTH
    bias, score = len(weights) - 2 * WIDTH, len(weights) - WIDTH
    first, second = weights[:moves], weights[moves:middle]
    return Layers(first, second, weights[middle:bias], weights[bias:score], weights[score:])


@compiled
def activations_for(decisions: int, rows: int) -> Activations:
    first, second, scores = (
        decisions * WIDTH,
        (decisions + rows) * WIDTH,
        (decisions + 2 * rows) * WIDTH,
    )
    cells = np.empty(scores + rows, np.float32)
    return Activations(cells[:first], cells[first:second], cells[second:scores], cells[scores:])


@borrowing
def add_product(
    sums: Floats, rows: int, left: Floats, steps: tuple[int, int], right: Floats, count: int
) -> None:
    """Adds a matrix product to `rows` rows of `sums`. `right` has `count` rows of `WIDTH`.

    `steps` says how far apart in `left` two rows are, and two columns. The sums are taken for half
    of two rows at a time: fewer leave the processor waiting for its own sums, and more do not fit
    the registers of AVX2.
    """
    for row in range(0, rows, 2):
        twin = min(row + 1, rows - 1)
        for half in range(0, WIDTH, HALF_WIDE):
            one, other = load_half(sums, row * WIDTH + half), load_half(sums, twin * WIDTH + half)
            for column in range(count):
                factors, offset = load_half(right, column * WIDTH + half), column * steps[1]
                one = multiply_add(factors, left[np.uint64(row * steps[0] + offset)], one)
                other = multiply_add(factors, left[np.uint64(twin * steps[0] + offset)], other)
            store(sums, row * WIDTH + half, one)
            store(sums, twin * WIDTH + half, other)


@borrowing
def forward(net: Layers, given: Decisions, found: Activations) -> None:
    starts, zeros = given.starts, wide_zeros()
    decisions, rows, context = len(starts) - 1, starts[-1] - starts[0], len(net.context) // WIDTH
    for decision in range(decisions):
        store(found.shared, decision * WIDTH, zeros)
    add_product(found.shared, decisions, given.contexts, (context, 1), net.context, context)
    for decision in range(decisions):
        for row in range(starts[decision] - starts[0], starts[decision + 1] - starts[0]):
            store(found.first, row * WIDTH, load_wide(found.shared, decision * WIDTH))
    add_product(found.first, rows, given.rows, (given.stride, 1), net.move, len(net.move) // WIDTH)
    for at in range(0, rows * WIDTH, WIDTH):
        store(found.first, at, larger(load_wide(found.first, at), zeros))
        store(found.second, at, load_wide(net.middle_bias, 0))
    add_product(found.second, rows, found.first, (WIDTH, 1), net.middle, WIDTH)
    for row in range(rows):
        second = larger(load_wide(found.second, row * WIDTH), zeros)
        store(found.second, row * WIDTH, second)
        found.scores[row] = total(second * load_wide(net.score, 0))


@borrowing
def softmax(scores: Floats, chances: Floats) -> None:
    """Fills as many `chances` as there are `scores`. They may be one array."""
    highest, weights = -np.inf, 0.0
    for score in scores:
        highest = max(highest, score)
    for move in range(len(scores)):
        chances[move] = _exponential(scores[move] - highest)
        weights += chances[move]
    for move in range(len(scores)):
        chances[move] /= weights


@borrowing
def _exponential(power: float) -> float:
    """For a power up to 0. The system's own differs in its last bit between machines."""
    part = max(power, -32.0) / 64
    value = 1 + part * (1 + part * (1 / 2 + part * (1 / 6 + part * (1 / 24 + part * (1 / 120)))))
    for _ in range(6):
        value *= value
    return value


@separate_kernel
def move_chances(weights: Weights, shape: tuple[int, ...], context: Floats, rows: Floats) -> Floats:
    """The policy at one decision. It is compiled even where the game is interpreted."""
    move = shape[1]  # Of the game's `NetShape`.
    if len(weights) != weight_count(shape[0], move):
        raise ValueError("the weights do not fit the net")
    starts = np.array([0, len(rows) // move])
    found = activations_for(1, starts[1])
    _fill_chances(weights, Decisions(context, rows, move, starts), found)
    return found.scores


@borrowing
def _fill_chances(weights: Weights, decision: Decisions, found: Activations) -> None:
    forward(layers_of(weights, len(decision.contexts)), decision, found)
    softmax(found.scores, found.scores)


@borrowing
def pick(chances: Floats, luck: float, least: float) -> int:
    """Draws a move by a number from 0 to 1, leaving out those under `least` times the likeliest."""
    highest = weights = 0.0
    for move in range(len(chances)):
        highest = max(highest, float(chances[move]))
    for move in range(len(chances)):
        weights += float(chances[move]) * (float(chances[move]) >= least * highest)
    left, picked = luck * weights, 0
    for move in range(len(chances)):
        if float(chances[move]) >= least * highest and left >= 0:
            left, picked = left - float(chances[move]), move
    return picked
