"""Learns from one batch of experience, by policy gradient with a critic.

The critic sees what the player cannot, and values every move of a decision. So the policy learns
from all of them, and not only from the one that was made. A bonus for entropy keeps it mixing, so
that its bids do not give its hand away. A pull towards its own running average damps the cycles of
self-play, as the magnet does in magnetic mirror descent.
"""

import math
from typing import NamedTuple

import numpy as np

from parlour.games.compiler import borrowing, compiled, kernel
from parlour.games.contract import NetShape
from parlour.games.nets import Activations, Decisions, Experience, Floats, activations_for
from parlour.games.nets import decisions_in, forward, layers_of, softmax
from parlour.tasks.learning.backpropagation import Backward, add_gradient, backward_for, prepare

DECISIONS_A_STEP = 512
_GROUP = 16
"""The decisions that go through a net together, few enough to stay in the processor's cache."""
_LAMBDA = 0.8
"""How much of the later surprises a decision's return takes in."""
_SURPRISE = 0.5
"""The weight, in the policy's gradient, of what the critic did not expect of the move made."""
_MOMENTUM, _SQUARES_MOMENTUM, _LEAST_SIZE = 0.9, 0.995, 1e-6


class Learner(NamedTuple):
    """One net with Adam's running means of its gradient, and of that squared."""

    weights: Floats
    mean: Floats
    squares: Floats


class Settings(NamedTuple):
    rate: float
    entropy: float
    pull: float
    """The weight of a penalty for the policy's divergence from the average policy."""
    averaging: float
    """The share by which each step moves the average policy towards the present one."""


class _Room(NamedTuple):
    found: Activations
    backward: Backward
    values: Floats
    """By row, as are the next."""
    usual_scores: Floats
    """Those of the average policy."""
    returns: Floats
    """By decision."""
    made: Decisions
    """For a group's moves that were made, one row each."""


@kernel
def learn(
    shape: NetShape,
    experience: Experience,
    policy: Learner,
    critic: Learner,
    average: Floats,
    settings: Settings,
) -> None:
    """Takes a step for each `DECISIONS_A_STEP` or so, with decisions from all over the batch."""
    room, decisions = room_for(shape, experience), decisions_in(experience)
    evaluate(shape, experience, critic.weights, average, room)
    steps = max(1, round(decisions / DECISIONS_A_STEP))
    for step in range(steps):
        groups = range(step * _GROUP, decisions, steps * _GROUP)
        gradient = np.zeros_like(policy.weights)
        add_policy_gradient(shape, experience, groups, policy.weights, settings, room, gradient)
        _ascend(policy, gradient, settings.rate)
        gradient = np.zeros_like(critic.weights)
        add_critic_gradient(shape, experience, groups, critic.weights, room, gradient)
        _ascend(critic, gradient, settings.rate)
        _move_towards(average, policy.weights, settings.averaging)


@compiled
def room_for(shape: NetShape, experience: Experience) -> _Room:
    decisions, starts, rows = decisions_in(experience), experience.starts, 0
    for first in range(0, decisions, _GROUP):
        rows = max(rows, starts[min(first + _GROUP, decisions)] - starts[first])
    stride = shape.move + shape.hidden
    contexts, made = _cells(_GROUP * shape.context), _cells(_GROUP * stride)
    return _Room(
        found=activations_for(_GROUP, rows),
        backward=backward_for(_GROUP, rows),
        values=_cells(starts[decisions]),
        usual_scores=_cells(starts[decisions]),
        returns=_cells(decisions),
        made=Decisions(contexts, made, stride, np.arange(_GROUP + 1)),
    )


@compiled
def _cells(count: int) -> Floats:
    return np.empty(count, np.float32)


@borrowing
def _group_at(shape: NetShape, experience: Experience, first: int) -> Decisions:
    starts = experience.starts[first : min(first + _GROUP, decisions_in(experience)) + 1]
    stride, contexts = shape.move + shape.hidden, experience.contexts[first * shape.context :]
    return Decisions(contexts, experience.rows[starts[0] * stride :], stride, starts)


@borrowing
def evaluate(
    shape: NetShape, experience: Experience, critic: Floats, average: Floats, room: _Room
) -> None:
    """Fills in each move's value and usual score, and each decision's return."""
    starts, decisions = experience.starts, decisions_in(experience)
    for first in range(0, decisions, _GROUP):
        group = _group_at(shape, experience, first)
        forward(layers_of(critic, shape.context), group, room.found)
        for row in range(group.starts[0], group.starts[-1]):
            known, guess = experience.known[row], room.found.scores[row - group.starts[0]]
            room.values[row] = guess if math.isnan(known) else known
        forward(layers_of(average, shape.context), group, room.found)
        _copy(
            room.found.scores, room.usual_scores[starts[first] :], group.starts[-1] - starts[first]
        )
    for decision in range(decisions - 1, -1, -1):
        later = experience.following[decision]
        if later < 0:
            room.returns[decision] = experience.rewards[decision]
            continue
        expected = weight = 0.0
        for row in range(starts[later], starts[later + 1]):
            expected += experience.chances[row] * room.values[row]
            weight += experience.chances[row]
        surprise = room.returns[later] - room.values[experience.taken[later]]
        room.returns[decision] = expected / weight + _LAMBDA * surprise


@borrowing
def add_policy_gradient(
    shape: NetShape,
    experience: Experience,
    groups: range,
    weights: Floats,
    settings: Settings,
    room: _Room,
    gradient: Floats,
) -> None:
    """That of the sum of value, surprise and entropy, less the pull, over some groups."""
    net = layers_of(weights, shape.context)
    prepare(net, room.backward)
    for first in groups:
        group = _group_at(shape, experience, first)
        forward(net, group, room.found)
        for decision in range(first, first + len(group.starts) - 1):
            _set_slopes(experience, decision, group.starts[0], room, settings)
        add_gradient(net, group, room.found, room.backward, layers_of(gradient, shape.context))


@borrowing
def _set_slopes(
    experience: Experience, decision: int, first_row: int, room: _Room, settings: Settings
) -> None:
    start, end = experience.starts[decision], experience.starts[decision + 1]
    scores = room.found.scores[start - first_row : end - first_row]
    slopes = room.backward.slopes.scores[start - first_row : end - first_row]
    values, taken = room.values[start:end], experience.taken[decision] - start
    softmax(scores, slopes)
    surprise, expected = _SURPRISE * (room.returns[decision] - values[taken]), 0.0
    for move in range(len(scores)):
        departure = scores[move] - room.usual_scores[start + move]
        scores[move] = values[move] - settings.entropy * scores[move] - settings.pull * departure
        expected += slopes[move] * scores[move]
    for move in range(len(scores)):
        slopes[move] *= scores[move] - expected - surprise
    slopes[taken] += surprise


@borrowing
def add_critic_gradient(
    shape: NetShape,
    experience: Experience,
    groups: range,
    weights: Floats,
    room: _Room,
    gradient: Floats,
) -> None:
    """That of minus half the squared errors of the moves made, where their value was not known."""
    net, width, slopes = layers_of(weights, shape.context), shape.context, room.backward.slopes
    contexts, rows, stride, starts = room.made
    prepare(net, room.backward)
    for first in groups:
        count = 0
        for decision in range(first, min(first + _GROUP, decisions_in(experience))):
            row = experience.taken[decision]
            if math.isnan(experience.known[row]):
                _copy(experience.rows[row * stride :], rows[count * stride :], stride)
                _copy(experience.contexts[decision * width :], contexts[count * width :], width)
                slopes.scores[count], count = room.returns[decision], count + 1
        made = Decisions(contexts, rows, stride, starts[: count + 1])
        forward(net, made, room.found)
        for row in range(count):
            slopes.scores[row] -= room.found.scores[row]
        add_gradient(net, made, room.found, room.backward, layers_of(gradient, width))


@borrowing
def _move_towards(average: Floats, weights: Floats, share: float) -> None:
    for index in range(len(average)):
        average[index] += np.float32(share) * (weights[index] - average[index])


@borrowing
def _copy(source: Floats, target: Floats, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@borrowing
def _ascend(learner: Learner, gradient: Floats, rate: float) -> None:
    """A step of Adam. The tiny added slope keeps unused weights' means from underflowing."""
    weights, mean, squares = learner
    for index in range(len(weights)):
        slope = gradient[index] + np.float32(1e-12)
        mean[index] += np.float32(1 - _MOMENTUM) * (slope - mean[index])
        squares[index] += np.float32(1 - _SQUARES_MOMENTUM) * (slope * slope - squares[index])
        size = np.sqrt(squares[index]) + np.float32(_LEAST_SIZE)
        weights[index] += np.float32(rate) * mean[index] / size
