"""A slice of a logit solve: a search's steps, and the judging of the points that they come to."""

import math
import time
from statistics import NormalDist

import numpy as np

from parlour.games.contract import LogitPolicy, root_key
from parlour.tasks.solving.contract import Problem
from parlour.tasks.solving.logit.arithmetic import solved
from parlour.tasks.solving.logit.equations import Equations
from parlour.tasks.solving.logit.path import Path
from parlour.tasks.solving.logit.search import Found, LogitSearch

_BETTER = 0.9
"""A point is judged once its rough NashConv is under this share of the best."""
_PATHS_TOLD = 4
"""Of a search's later paths, only one that beats all before it is kept."""
_WALKED_WHOLE = 10_000
_LEFT_OUT = 1e-4
"""In a game of more turns, the proof leaves out a chance of this times the temperature squared."""
_BIAS_STEPS = 2**26
"""A bias is rounded, as the last bits of the C library's logarithm differ by processor."""


def follow_paths(
    problem: Problem, search: LogitSearch, until: int, seconds: float, target: float
) -> LogitSearch:
    """The search at iteration `until`, or sooner if time is up or it meets the target."""
    done, ended = search.iterations, search.paths_ended
    path, found = search.path, list(search.found)
    equations = _equations(problem, search.number, ended)
    # Calls that change nothing, so that compiling is not counted as solving.
    equations.model.hand_values(equations.policy_at(equations.start()), 1.0, smooth=True)
    solved(np.eye(1), np.ones(1))
    began = time.thread_time()
    while done < until:
        with np.errstate(all="ignore"):  # A step too far gives no number, and is then refused.
            path = path.stepped(equations) if path else Path.begun(equations)
        done += 1
        rivals = (each for each in found if each.path == ended or ended >= _PATHS_TOLD)
        best = min((each.nash_conv for each in rivals), default=math.inf)
        if path.rough_nash_conv < _BETTER * best:
            policy = equations.policy_at(path.point)
            nash_conv, values = _judged(problem, equations, policy)
            if nash_conv < best:
                spent = search.seconds + time.thread_time() - began
                hands = policy.hand_chances.tolist()
                found.append(
                    Found(done, ended, nash_conv, values, spent, hands, policy.temperature)
                )
        if path.has_ended:
            path, ended = None, ended + 1
            equations = _equations(problem, search.number, ended)
        if time.thread_time() - began > seconds or 0 < target >= found[-1].nash_conv:
            break
    spent = search.seconds + time.thread_time() - began
    return LogitSearch(search.number, done, spent, ended, path, tuple(found))


def _equations(problem: Problem, search: int, path: int) -> Equations:
    layout = problem.solving.layout(problem.rules)
    model = problem.solving.logit_model(problem.rules)
    shape = len(layout.hands), len(layout.hands[0])
    # Raw bits are the one stream that NumPy keeps the same in every release.
    bits = np.random.PCG64((root_key(problem.game, problem.seed), search, path))
    shares = ((bits.random_raw(math.prod(shape)) >> 12) + 0.5) * 2.0**-52
    bias = np.reshape([NormalDist().inv_cdf(share) for share in shares], shape)
    bias = np.rint(bias * _BIAS_STEPS) / _BIAS_STEPS
    return Equations(model, bias, is_dealt=not layout.chosen)


def _judged(
    problem: Problem, equations: Equations, policy: LogitPolicy
) -> tuple[float, list[float]]:
    """The NashConv, with all that could be gained in turns left out, and each player's value."""
    is_small = problem.size.turns <= _WALKED_WHOLE
    least = 0.0 if is_small else _LEFT_OUT * policy.temperature * policy.temperature
    values = equations.model.hand_values(policy, least, smooth=False)
    player_values = (policy.hand_chances * values.followed).sum(axis=1).tolist()
    return equations.gain_of(policy, values) + values.left_out, player_values
