"""The actions and the observations of Shut the Box."""

from typing import Any

from parlour.games.contract import Encoding, flags
from parlour.games.shut_the_box.options import ShutTheBoxRules


def encoding_of(rules: ShutTheBoxRules) -> Encoding:
    """Gives an encoding with an action for each set of tiles that some roll adds up to."""
    highest_roll, sets = 2 * rules.sides, list[list[int]]([[]])
    for tile in range(1, rules.tiles + 1):
        sets += [[*lower, tile] for lower in sets if sum(lower) + tile <= highest_roll]

    def numbers(view: dict[str, Any]) -> list[float]:
        is_open = flags(rules.tiles, (tile - 1 for tile in view["open"]))
        return is_open + flags(highest_roll + 1, [view["roll"] or 0])

    shutting = ["+".join(map(str, tiles)) for tiles in sets[1:]]
    return Encoding([*shutting, "two dice", "one die"], numbers, (0, 1))
