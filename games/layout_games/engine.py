"""Plays games by walking the solver's tree, for any game that has a layout.

Seats take turns at going first: in game g, the layout's player p sits in seat (g + p) mod n.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, kernel
from parlour.games.contract import Ints
from parlour.games.streams import deal_stream, luck_stream, uniform
from parlour.games.trees import NONE, Floats


class Setup(NamedTuple):
    key: int
    nodes: NDArray[Any]
    then: Ints
    """This and the next three are by move, as in `Positions`."""
    skip: Ints
    stake: Ints
    luck_after: Ints
    lucks: Floats
    """[luck, deal]"""
    payoffs: Floats
    """[stake, deal, player]"""
    deals: Ints
    """[deal, player]: the hands."""
    dealt_by: Floats
    """The chance of each deal or an earlier one. Empty if hands are chosen."""
    policies: Floats
    """[seat, cell]"""


@kernel
def play_games(setup: Setup, first: int, payoffs: Floats, log: Ints, cursor: Ints) -> None:
    """Adds to `payoffs`, by game and seat. `log` gets the last game's deal, and then its moves."""
    players = len(setup.policies)
    for place in range(len(payoffs)):
        cursor[0] = game = first + place
        cards, luck = deal_stream(setup.key, game), luck_stream(setup.key, game)
        log[0] = deal = _deal(setup, game, cards, luck)
        index, turn, turned_up = 0 if len(setup.dealt_by) else players, 0, 0
        while index != NONE:
            node, turn = setup.nodes[index], turn + 1
            if node.mover == players:
                turned_up += 1
                move = _chances_move(setup, node, deal, uniform(cards, turned_up))
            else:
                policy = setup.policies[(game + np.int64(node.mover)) % players]
                hand = setup.deals[deal, node.mover]
                move = node.first_move + _action(policy, node, hand, uniform(luck, players + turn))
            log[turn] = move
            if setup.stake[move] != NONE:
                for player in range(players):
                    paid = setup.payoffs[setup.stake[move], deal, player]
                    payoffs[place, (game + player) % players] += paid
            index = NONE if setup.then[move] == NONE else index + setup.skip[move]


@borrowing
def _deal(setup: Setup, game: int, cards: int, luck: int) -> int:
    low, high, players = 0, len(setup.dealt_by) - 1, len(setup.policies)
    if high < 0:
        for player in range(players):
            policy, node = setup.policies[(game + player) % players], setup.nodes[player]
            low = low * node.actions + _action(policy, node, 0, uniform(luck, player))
        return low
    drawn = uniform(cards, 0) * setup.dealt_by[high]
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if drawn < setup.dealt_by[middle] else (middle + 1, high)
    return low


@borrowing
def _action(policy: Floats, node: Any, hand: int, left: float) -> int:
    """The one that a draw from 0 to 1 falls on. Rounding never gives one that has no chance."""
    last = 0
    for action in range(np.int64(node.actions)):
        chance = policy[node.first + action * node.hands + hand]
        if chance > 0 and left >= 0:
            left, last = left - chance, action
    return last


@borrowing
def _chances_move(setup: Setup, node: Any, deal: int, drawn: float) -> int:
    moves, total = range(node.first_move, node.first_move + np.int64(node.actions)), 0.0
    for move in moves:
        total += setup.lucks[setup.luck_after[move], deal]
    left, last = drawn * total, 0
    for move in moves:
        chance = setup.lucks[setup.luck_after[move], deal]
        if chance > 0 and left >= 0:
            left, last = left - chance, move
    return last
