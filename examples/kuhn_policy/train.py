"""Trains a small policy for Kuhn poker by self-play, seats it, ranks it, and judges it exactly.

It needs `parlour[rl]`, and learns with NumPy alone: python examples/kuhn_policy/train.py
"""

from pathlib import Path

import numpy as np

import parlour

GAMES, RATE, TEMPERATURE = 10_000, 0.03, 0.1


def trained() -> np.ndarray:
    """Gives the weights of a linear softmax, learnt by REINFORCE (Williams, 1992).

    A reward for surprise keeps the two seats from chasing each other round in circles.
    The weights still wander, so it gives their mean over the second half of the games.
    """
    env, rng = parlour.pettingzoo_env("kuhn_poker"), np.random.default_rng(0)
    env.reset(seed=1)
    weights = np.zeros((len(env.moves), len(env.observe("player_0")["observation"])))
    so_far, values = [], {}
    for _ in range(GAMES):
        turns = {agent: [] for agent in env.agents}
        for agent in env.agent_iter():
            seen, reward, is_over, _, _ = env.last()
            if is_over:
                for observation, chances, action in turns[agent]:
                    usual = values.setdefault(observation.tobytes(), 0.0)
                    gain = reward - TEMPERATURE * np.log(chances[action]) - usual
                    values[observation.tobytes()] += 0.01 * gain
                    slope = np.eye(len(chances))[action] - chances
                    weights += RATE * gain * np.outer(slope, observation)
                env.step(None)
                continue
            odds = np.exp(weights @ seen["observation"]) * seen["action_mask"]
            chances = odds / odds.sum()
            action = rng.choice(len(chances), p=chances)
            turns[agent].append((seen["observation"], chances, action))
            env.step(action)
        so_far.append(weights.copy())
        env.reset()
    return np.mean(so_far[GAMES // 2 :], axis=0)


if __name__ == "__main__":
    here = Path(__file__).parent
    np.save(here / "weights.npy", trained())
    mine = f"{here / 'policy.py'}:mine"
    ranked = parlour.tournament("kuhn_poker", mine, "solved", "random", games=2000)
    print(ranked[["rank", "strategy", "rating"]].to_string(index=False))
    judged = parlour.exploit("kuhn_poker", [mine, "random"])
    print(judged[["strategy", "nash_conv"]].to_string(index=False))
