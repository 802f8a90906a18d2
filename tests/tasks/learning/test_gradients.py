"""The compiled net and its gradients, against NumPy in double precision and finite differences."""

import numpy as np
import pytest

from parlour.games.contract import NetShape
from parlour.games.nets import WIDTH, empty_experience, move_chances, pick, weight_count
from parlour.tasks.learning import policy_gradient as trainer
from parlour.tasks.learning.trainer import read_only

SHAPE = NetShape(context=5, move=7, hidden=3)
DECISIONS, ENTROPY, PULL = 37, 0.3, 0.2
LUCK = np.random.default_rng(0)


def net(move):
    return LUCK.normal(0, 0.25, weight_count(SHAPE.context, move)).astype(np.float32)


POLICY, AVERAGE, CRITIC = net(SHAPE.move), net(SHAPE.move), net(SHAPE.move + SHAPE.hidden)


def scores(weights, context, rows):
    layers = weights.astype(float).reshape(-1, WIDTH)
    first, middle, bias, last = layers[: -WIDTH - 2], layers[-WIDTH - 2 : -2], *layers[-2:]
    inputs = np.hstack([np.tile(context, (len(rows), 1)), rows])[:, : len(first)]
    return np.maximum(np.maximum(inputs @ first, 0) @ middle + bias, 0) @ last


def softmax(found):
    return np.exp(found) / np.exp(found).sum()


@pytest.fixture(scope="module")
def experience():
    made = empty_experience(SHAPE, DECISIONS)
    made.starts[1:] = np.cumsum(LUCK.integers(1, 6, DECISIONS))
    made.taken[:] = LUCK.integers(made.starts[:-1], made.starts[1:])
    made.following[:] = [n + 3 if n + 3 < DECISIONS and n % 4 else -1 for n in range(DECISIONS)]
    for cells in (made.contexts, made.rows, made.rewards, made.known):
        cells[:] = LUCK.normal(size=len(cells))
    made.chances[:] = LUCK.uniform(0.1, 1, len(made.chances))
    made.known[LUCK.random(len(made.known)) < 0.7] = np.nan
    made.counts[0] = DECISIONS
    return made


def decisions_of(experience):
    rows = experience.rows.reshape(-1, SHAPE.move + SHAPE.hidden)
    for number, context in enumerate(experience.contexts.reshape(-1, SHAPE.context)):
        own = slice(*experience.starts[number : number + 2])
        yield context, rows[own], own, experience.taken[number] - own.start


@pytest.fixture(scope="module")
def targets(experience):
    """Each decision's values and return, from their definitions."""
    listed, returns = list(decisions_of(experience)), {}
    values = [
        np.where(
            np.isnan(experience.known[own]), scores(CRITIC, context, rows), experience.known[own]
        )
        for context, rows, own, _ in listed
    ]
    for number in reversed(range(DECISIONS)):
        returns[number] = experience.rewards[number]
        if (later := experience.following[number]) >= 0:
            _, _, own, taken = listed[later]
            expected = np.average(values[later], weights=experience.chances[own])
            returns[number] = expected + 0.8 * (returns[later] - values[later][taken])
    return [(*each, values[number], returns[number]) for number, each in enumerate(listed)]


def policy_objective(weights, targets):
    total = 0
    for context, rows, _, taken, values, return_ in targets:
        chances = softmax(scores(weights, context, rows))
        total += chances @ (values - ENTROPY * np.log(chances))
        total -= PULL * chances @ np.log(chances / softmax(scores(AVERAGE, context, rows)))
        total += 0.5 * (return_ - values[taken]) * np.log(chances[taken])
    return total


def critic_objective(weights, targets, known):
    return -0.5 * sum(
        (return_ - scores(weights, context, rows)[taken]) ** 2
        for context, rows, own, taken, _, return_ in targets
        if np.isnan(known[own][taken])
    )


def steps_of_adam(experience):
    """From rest, Adam's mean is a tenth of the gradient."""
    policy, critic = (
        trainer.Learner(own.copy(), np.zeros_like(own), np.zeros_like(own))
        for own in (POLICY, CRITIC)
    )
    trainer.learn(
        SHAPE,
        experience,
        policy,
        critic,
        AVERAGE.copy(),
        trainer.Settings(0.01, ENTROPY, PULL, 0.5),
    )
    return policy, critic


@pytest.mark.parametrize("which", ["policy", "critic"])
def test_the_gradient_agrees_with_finite_differences(experience, targets, which):
    weights, learner = (
        {"policy": POLICY, "critic": CRITIC}[which],
        steps_of_adam(experience)[which == "critic"],
    )

    def objective(moved):
        if which == "policy":
            return policy_objective(moved, targets)
        return critic_objective(moved, targets, experience.known)

    places = np.arange(0, len(weights), 37)
    nudges = 1e-6 * (places[:, None] == np.arange(len(weights)))
    slopes = [(objective(weights + each) - objective(weights - each)) / 2e-6 for each in nudges]
    assert np.abs(slopes).max() > 1
    assert 10 * learner.mean[places] == pytest.approx(slopes, rel=2e-3, abs=2e-3)
    assert objective(weights + 0.01 * (learner.weights - weights)) > objective(weights)


def test_the_policy_is_the_softmax_of_the_scores(experience):
    for context, rows, _, _ in decisions_of(experience):
        own = np.ascontiguousarray(rows[:, : SHAPE.move]).ravel()
        found = move_chances(read_only(POLICY), SHAPE, context, own)
        assert found == pytest.approx(softmax(scores(POLICY, context, rows)), abs=1e-5)
    with pytest.raises(ValueError, match="do not fit"):
        move_chances(read_only(CRITIC), SHAPE, context, own)


def test_a_pick_leaves_out_the_unlikely_and_keeps_the_others_odds():
    chances = np.array([0.01, 0.6, 0.02, 0.3, 0.07], np.float32)
    picks = [pick(chances, luck, 0.1) for luck in (np.arange(970) + 0.5) / 970]
    assert np.bincount(picks).tolist() == [0, 600, 0, 300, 70]
