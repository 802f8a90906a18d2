"""The actions and the observations of any game with a layout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from parlour.games.contract import CHANCE, Encoding, Layout, Phrasebook, Round


def encoding_of(layout: Layout[Any], words: Phrasebook) -> Encoding:
    """Gives an encoding of the player, the hand and each turn: all that an infoset has."""
    players = len(layout.hands)
    choosing = [Round(layout, (0,) * player) for player in range(players * layout.chosen)]
    moves = {words.move(at, hand): None for at in choosing for hand in at.actions}
    names: dict[str, int] = {}
    turns, level = 0, [Round(layout, (0,) * players)]
    while level := [at for at in level if not at.over]:
        steps = [(at, action) for at in level for action in at.actions]
        for at, action in steps:
            names.setdefault(action, len(names))
            if at.player != CHANCE:
                moves[words.move(at, action)] = None
        turns, level = turns + 1, [at.after(action) for at, action in steps]
    hands = [{hand: players + n for n, hand in enumerate(own)} for own in layout.hands]
    first_turn = players + max(map(len, hands))
    starts = range(first_turn, first_turn + turns * len(names), len(names))

    def numbers(view: dict[str, Any]) -> NDArray[np.float32]:
        flags, player = np.zeros(starts.stop, np.float32), view["player"]
        flags[player] = 1
        if view["hand"] is not None:
            flags[hands[player][view["hand"]]] = 1
        for start, action in zip(starts, view["actions"], strict=False):
            flags[start + names[action]] = 1
        return flags

    return Encoding(list(moves), numbers, (0, 1))
