"""When the trees are checked and how fast they may grow, and from that what a solve costs."""

from parlour.games.contract import Size

CHECK_EVERY = 10
_EDGES_PER_SQUARED_ITERATION = 1 / 80
_FIRST_EDGES = 2000
PEAK_BYTES_PER_CELL = 22
"""Two tables in float32 and two policies in 16 bits, and a checkpoint of them on its way out."""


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
