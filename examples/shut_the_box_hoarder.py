"""A Shut the Box strategy that values each open tile, and keeps the most valuable box.

parlour compare shut_the_box greedy examples/shut_the_box_hoarder.py:hoarder
"""

from parlour.games.shut_the_box import Choice, Policy, has


def keep_useful_tiles(choice: Choice, power: float = 0.5) -> float:
    """Keeps many tiles, and middling ones rather than a high one and a low one."""
    worth = 0.0
    for tile in range(1, choice.tiles + 1):
        if has(choice.left, tile):
            worth += tile**power
    return worth


hoarder = Policy(keep_useful_tiles)
