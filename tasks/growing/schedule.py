"""When the trees are checked and how fast they may grow, and from that what a solve costs."""

from parlour.games.contract import Size

CHECK_EVERY = 10
_EDGES_PER_SQUARED_ITERATION = 1 / 80
_FIRST_EDGES = 2000
PEAK_BYTES_PER_CELL = 22
"""Two tables in float32 and two policies in 16 bits, and a checkpoint of them on its way out."""
_DEFAULT_SECONDS = 240


def last_check(iteration: int) -> int:
    """The latest check that is not after this iteration, or else the first."""
    return max(CHECK_EVERY, iteration - iteration % CHECK_EVERY)


def most_edges(iteration: int) -> float:
    """The size at which a tree's defender stops adding moves, for now."""
    return _FIRST_EDGES + _EDGES_PER_SQUARED_ITERATION * iteration**2


def most_seconds(size: Size, iterations: int) -> float:
    """Roughly the CPU time of a solve whose trees always grow as far as they may."""
    edges = min(2 * size.turns, (most_edges(iterations) + 2 * _FIRST_EDGES) / 3)
    return 2 * edges * iterations * (1.0e-7 + 4e-9 * size.beliefs)


def most_bytes(size: Size, iterations: int) -> int:
    edges = min(2 * size.turns, most_edges(iterations))
    return int(2 * edges * (size.beliefs + 16) * PEAK_BYTES_PER_CELL)


def affordable_iterations(size: Size, seconds: float = _DEFAULT_SECONDS) -> int:
    """A round number of iterations that takes at most about this long."""
    iterations = 100
    while most_seconds(size, iterations + (step := 10 ** (len(str(iterations)) - 2))) <= seconds:
        iterations += step
    return iterations


def reachable_target(size: Size) -> float:
    """A NashConv that the default iterations mostly reach."""
    return next(target for bits, target in _TARGETS if size.turns <= 2**bits)


_TARGETS = ((24, 1e-4), (30, 5e-4), (36, 2e-3), (42, 5e-3), (1000, 1e-2))
"""By the logarithm of the turns in the full tree."""
