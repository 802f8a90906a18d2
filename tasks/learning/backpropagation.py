"""The gradient of a net's weights, from that of its scores."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import borrowing, compiled, load_wide, multiply_add, store, where_above
from parlour.games.compiler import wide_zeros
from parlour.games.nets import WIDTH, Activations, Decisions, Floats, Layers, activations_for
from parlour.games.nets import add_product


class Backward(NamedTuple):
    """Room for a backward pass."""

    slopes: Activations
    """The gradient of each activation. Those of the scores are given."""
    turned_middle: Floats
    """The middle layer, transposed."""


@compiled
def backward_for(decisions: int, rows: int) -> Backward:
    return Backward(activations_for(decisions, rows), np.empty(WIDTH * WIDTH, np.float32))


@borrowing
def prepare(net: Layers, room: Backward) -> None:
    """Call it whenever the weights have changed."""
    for row in range(WIDTH):
        for column in range(WIDTH):
            room.turned_middle[column * WIDTH + row] = net.middle[row * WIDTH + column]


@borrowing
def add_gradient(
    net: Layers, given: Decisions, found: Activations, room: Backward, gradient: Layers
) -> None:
    starts, slopes, zeros = given.starts, room.slopes, wide_zeros()
    decisions, rows = len(starts) - 1, starts[-1] - starts[0]
    of_score, of_bias = load_wide(gradient.score, 0), load_wide(gradient.middle_bias, 0)
    for row in range(rows):
        second = load_wide(found.second, row * WIDTH)
        slope = where_above(second, zeros, load_wide(net.score, 0) * slopes.scores[row])
        of_score, of_bias = multiply_add(second, slopes.scores[row], of_score), of_bias + slope
        store(slopes.second, row * WIDTH, slope)
        store(slopes.first, row * WIDTH, zeros)
    store(gradient.score, 0, of_score)
    store(gradient.middle_bias, 0, of_bias)
    add_product(gradient.middle, WIDTH, found.first, (1, WIDTH), slopes.second, rows)
    add_product(slopes.first, rows, slopes.second, (WIDTH, 1), room.turned_middle, WIDTH)
    for decision in range(decisions):
        shared = zeros
        for row in range(starts[decision] - starts[0], starts[decision + 1] - starts[0]):
            at = row * WIDTH
            slope = where_above(load_wide(found.first, at), zeros, load_wide(slopes.first, at))
            store(slopes.first, at, slope)
            shared = shared + slope
        store(slopes.shared, decision * WIDTH, shared)
    context, move = len(net.context) // WIDTH, len(net.move) // WIDTH
    add_product(gradient.move, move, given.rows, (1, given.stride), slopes.first, rows)
    add_product(gradient.context, context, given.contexts, (1, context), slopes.shared, decisions)
