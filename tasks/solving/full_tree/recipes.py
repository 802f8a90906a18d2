"""The ways in which CFR on the full tree can be varied."""

from dataclasses import dataclass
from typing import NamedTuple

_FIRST_LIFE = 50_000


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


@dataclass(frozen=True)
class Recipe:
    method: Method
    searches: int = 1
    """How many run side by side, each from its own starts."""
    keeps_best: bool = False
    """Whether the answer is the best policy seen at any check, and not the last."""

    def starts_afresh(self, iteration: int) -> bool:
        """Whether a search starts again at this iteration. Each life is twice the last."""
        lives, rest = divmod(iteration, _FIRST_LIFE)
        life_is_over = not rest and (lives + 1).bit_count() == 1
        return life_is_over if self.method.damping else iteration == 0
