"""A Shut the Box rule that a person can follow: keep the low tiles, which fit many rolls.

parlour compare shut_the_box greedy examples/shut_the_box_hoarder.py:hoarder
"""

from parlour.games.shut_the_box import Choice, Policy, has


def keep_low_tiles(choice: Choice, decay: float = 0.7) -> float:
    """Keeps the tiles worth most, each being worth `decay` times the one below it."""
    worth = 0.0
    for tile in range(1, choice.tiles + 1):
        if has(choice.left, tile):
            worth += decay**tile
    return worth


hoarder = Policy(keep_low_tiles)
