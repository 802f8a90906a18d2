"""The algorithms by name, what `auto` stands for, and the iterations at which a solve is checked.

All of this decides results. Whoever changes it raises the revision of each algorithm affected.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from parlour.games.contract import Rules, Solving


class Method(NamedTuple):
    """How regrets become a strategy, and strategies a policy."""

    floored: bool = False
    """Negative regrets are forgotten."""
    discounted: bool = False
    """After iteration t, positive regrets shrink by t^1.5 / (t^1.5 + 1), and negative by half."""
    predictive: bool = False
    """The latest regrets count twice in the next strategy."""
    damping: float = 0.0
    """The pull towards the strategy's moving average, over the spread of an infoset's values."""
    memory: int = 200
    """The iterations over which that average moves."""
    by_gain: bool = False
    """All players at once add likelihood × gain in place of regret."""
    averages: bool = True
    """The policy is the average of the strategies, and not the latest."""
    power: int = 0
    """Iteration t weighs t to this power in that average."""


_DISCOUNTED = Method(discounted=True, power=2)
_DAMPED = Method(floored=True, predictive=True, damping=0.25, averages=False)


class Algorithm(NamedTuple):
    about: str
    method: Method | None
    """None for `auto`, which goes by the game, and for those that have a package."""
    revision: int = 1
    """Raised whenever it gives other results. Those that are stored then stop being current."""


ALGORITHMS = {
    "auto": Algorithm(
        "logit or growing where they are quicker; else dcfr for a zero-sum duel, or damped "
        "pcfr_plus from random starts. Keeps the best.",
        None,
        revision=2,
    ),
    "cfr": Algorithm(
        "Regret matching (Zinkevich and others), the players updating in turn.", Method()
    ),
    "cfr_plus": Algorithm(
        "CFR+ (Tammelin): regrets floored at 0, and iteration t weighing t.",
        Method(floored=True, power=1),
    ),
    "dcfr": Algorithm("Discounted CFR (Brown and Sandholm), with 1.5, 0 and 2.", _DISCOUNTED),
    "pcfr_plus": Algorithm(
        "Predictive CFR+ (Farina, Kroer and Sandholm), with iteration t weighing t squared.",
        Method(floored=True, predictive=True, power=2),
    ),
    "growing": Algorithm(
        "CFR on partial trees that grow where a best response gains. For Liar's Dice.", None
    ),
    "logit": Algorithm(
        "Follows logit equilibria as they cool (McKelvey, Palfrey, Turocy). For the coin game.",
        None,
    ),
    "gain": Algorithm(
        "Plays in proportion to the running sum of likelihood × gain (CoinGame-CFR).",
        Method(by_gain=True, averages=False),
    ),
}

_QUICKER_GROWN = 250_000
"""The actions from which a full tree takes longer than a growing one."""
_UNDER_AUTO = {"growing": 100, "logit": 200}
"""Where `auto` stands for one of these, its revision is that algorithm's plus this."""
_LARGE = 1_000_000
_FIRST_LIFE = 50_000


@dataclass(frozen=True)
class Recipe:
    method: Method
    lanes: int = 1
    """Searches that run side by side, each from its own starts."""
    keeps_best: bool = False
    """Whether the answer is the best policy seen at any check, and not the last."""

    def lane_iterations(self, iterations: int) -> int:
        """How far each lane may go on a budget for all of them.

        A search for the best stops at a check, so that a larger budget sees all that a smaller did.
        """
        share = max(1, iterations // self.lanes)
        return last_check(share) if self.keeps_best else share

    def starts_afresh(self, iteration: int) -> bool:
        """Whether a lane starts again at this iteration. Each life is twice the last."""
        lives, rest = divmod(iteration, _FIRST_LIFE)
        life_is_over = not rest and (lives + 1).bit_count() == 1
        return life_is_over if self.method.damping else iteration == 0


def chosen_algorithm(solving: Solving[Any], rules: Rules, algorithm: str) -> str:
    """The algorithm that makes a solve. `auto` stays `auto` where it walks the full tree."""
    if algorithm != "auto":
        return algorithm
    if solving.why_no_shortcut(rules) is None:
        return "logit"
    is_grown = solving.can_grow(rules) and solving.size(rules).actions >= _QUICKER_GROWN
    return "growing" if is_grown else "auto"


def solver_options(solving: Solving[Any], rules: Rules, algorithm: str) -> dict[str, Any]:
    """What a solve's `params` say of its solver. Revision 1 is unsaid, as it was at first."""
    chosen = chosen_algorithm(solving, rules, algorithm)
    revision = ALGORITHMS[chosen].revision + (0 if chosen == algorithm else _UNDER_AUTO[chosen])
    return {"algorithm": algorithm} | ({"solver_revision": revision} if revision > 1 else {})


def current_revisions() -> dict[str, tuple[int, ...]]:
    """For each algorithm, the revisions that `solver_options` may give."""
    current = {name: (algorithm.revision,) for name, algorithm in ALGORITHMS.items()}
    chosen = (ALGORITHMS[name].revision + added for name, added in _UNDER_AUTO.items())
    return {**current, "auto": (*current["auto"], *chosen)}


def recipe_for(solving: Solving[Any], rules: Rules, algorithm: str) -> Recipe:
    if method := ALGORITHMS[algorithm].method:
        return Recipe(method)
    if solving.is_duel(rules):
        return Recipe(_DISCOUNTED, keeps_best=True)
    return Recipe(_DAMPED, lanes=4 if solving.size(rules).actions < _LARGE else 2, keeps_best=True)


def last_check(iteration: int) -> int:
    """The latest check that is not after this iteration."""
    return iteration - iteration % _stride(iteration)


def next_check(iteration: int) -> int:
    return last_check(iteration) + _stride(iteration)


def is_recorded(iteration: int) -> bool:
    """Whether `convergence` has a row for it: a check with two significant digits at most."""
    return iteration == last_check(iteration) and len(str(iteration).rstrip("0")) <= 2


def _stride(iteration: int) -> int:
    return 1 if iteration < 20 else 5 if iteration < 100 else 25 if iteration < 1000 else 50
