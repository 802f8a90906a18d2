"""Seats the policy that `train.py` has saved."""

from pathlib import Path

import numpy as np

from parlour.games import PolicyAgent

WEIGHTS = np.load(Path(__file__).with_name("weights.npy"))


def chances(observation, mask, rng):
    """Plays by a linear softmax that was trained in PettingZoo's environment."""
    return np.exp(WEIGHTS @ observation)


mine = PolicyAgent(chances)
