"""When the trees are checked and how fast they may grow, and from that what a solve costs."""

from parlour.games.contract import Size

CHECK_EVERY = 10
_QUICK_CHECKS_UNTIL = 200
_FIRST_EDGES = 2000
_HANDS_OF_FULL_GROWTH = (32, 128)
"""Over this range of hands, the pace at which trees may grow goes up with them."""
PEAK_BYTES_PER_CELL = 22
"""Two tables in float32 and two policies in 16 bits, and a checkpoint of them on its way out."""


def judging_gap(iteration: int) -> int:
    """The iterations between those checks that judge and grow the trees. Others change nothing."""
    return CHECK_EVERY if iteration < _QUICK_CHECKS_UNTIL else 2 * CHECK_EVERY


def most_edges(iteration: int, hands: int) -> float:
    """The size at which a tree's defender stops adding moves, for now."""
    fewest, most = _HANDS_OF_FULL_GROWTH
    return _FIRST_EDGES + iteration**2 * min(max(hands, fewest), most) / 1024


def most_seconds(size: Size, iterations: int) -> float:
    """Roughly the CPU time of a solve whose trees always grow as far as they may."""
    edges = min(2 * size.turns, (most_edges(iterations, size.beliefs) + 2 * _FIRST_EDGES) / 3)
    return 2 * edges * iterations * (6e-8 + 1.6e-9 * size.beliefs)


def most_bytes(size: Size, iterations: int) -> int:
    edges = min(2 * size.turns, most_edges(iterations, size.beliefs))
    return int(2 * edges * (size.beliefs + 16) * PEAK_BYTES_PER_CELL)
