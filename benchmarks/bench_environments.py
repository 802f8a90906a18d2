"""How fast Leduc poker's environment steps, beside PettingZoo's own `leduc_holdem`."""

import time
from random import Random
from typing import Any

from measuring import report
from pettingzoo.classic.rlcard_envs import leduc_holdem

import parlour

_GAMES, _TRIES = 1000, 5


def seconds_a_step(env: Any) -> float:
    """Plays whole games at random, with an observation before each step. Resets are timed too.

    Only steps that make a move are counted, and not those that retire an agent.
    """
    luck, steps, began = Random(0), 0, time.process_time()
    for game in range(_GAMES):
        env.reset(seed=None if game else 0)
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else luck.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += not is_over
    return (time.process_time() - began) / steps


def main() -> None:
    envs = parlour.pettingzoo_env("leduc_poker"), leduc_holdem.env()
    tries = [list(map(seconds_a_step, envs)) for _ in range(_TRIES)]
    ours, theirs = map(min, zip(*tries, strict=True))
    report("Leduc poker's environment", 1 / ours, "steps/s")
    report("PettingZoo's leduc_holdem", 1 / theirs, "steps/s")
    report("Leduc poker's environment, against leduc_holdem", theirs / ours, "times", least=3)
