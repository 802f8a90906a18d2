"""How many lanes a logit solve has, and the iterations that it can afford."""

from parlour.games.contract import Size

_LARGE = 1_000_000
_MOST_ITERATIONS = 80_000


def lanes_for(size: Size, *, is_dealt: bool) -> int:
    return 1 if is_dealt else 6 if size.turns < _LARGE else 4


def affordable_steps(size: Size, seconds: float = 240) -> int:
    """A round number of iterations, over all lanes, that takes about this much CPU time at most."""
    count = int(min(_MOST_ITERATIONS, seconds / (1.3e-5 * size.beliefs * size.turns**0.36)))
    return round(count, 2 - len(str(count)))
