"""Plays games by walking the solver's tree, for any game that has a layout.

Seats take turns at going first: in game g, the layout's player p sits in seat (g + p) mod n.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, kernel
from parlour.games.contract import Ints
from parlour.games.streams import deal_stream, luck_stream, uniform
from parlour.games.trees import NONE, Floats

Whole = int | np.int64
Odds = Sequence[float] | Floats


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
def play_games(setup: Setup, first: int, payoffs: Floats, odds: Floats, cursor: Ints) -> None:
    """Adds to `payoffs`, by game and seat. `odds` has room for the moves of any node."""
    players = len(setup.policies)
    for place in range(len(payoffs)):
        cursor[0] = game = first + place
        cards, luck = deal_stream(setup.key, game), luck_stream(setup.key, game)
        deal = _deal(setup, game, cards, luck)
        index, turn, turned_up = 0 if len(setup.dealt_by) else players, 0, 0
        while index != NONE:
            node, turn = setup.nodes[index], turn + 1
            move, count = np.int64(node.first_move), np.int64(node.actions)
            if node.mover == players:
                turned_up += 1
                for action in range(count):
                    odds[action] = setup.lucks[setup.luck_after[move + action], deal]
                move += chances_action(odds, count, cards, turned_up)
            else:
                policy = setup.policies[(game + np.int64(node.mover)) % players]
                cell, hands = node.first + setup.deals[deal, node.mover], np.int64(node.hands)
                move += players_action(policy, cell, hands, count, luck, players + turn)
            if setup.stake[move] != NONE:
                for player in range(players):
                    paid = setup.payoffs[setup.stake[move], deal, player]
                    payoffs[place, (game + player) % players] += paid
            index = NONE if setup.then[move] == NONE else index + setup.skip[move]


@borrowing
def _deal(setup: Setup, game: int, cards: int, luck: int) -> int:
    if len(setup.dealt_by):
        return deal_drawn(setup.dealt_by, cards)
    deal, players = 0, len(setup.policies)
    for player in range(players):
        policy, node = setup.policies[(game + player) % players], setup.nodes[player]
        cell, step, count = np.int64(node.first), np.int64(node.hands), np.int64(node.actions)
        deal = deal * int(count) + players_action(policy, cell, step, count, luck, player)
    return deal


@borrowing
def deal_drawn(dealt_by: Floats, cards: int) -> int:
    """Gives the number of a game's deal, from the chance of each deal or an earlier one."""
    low, high = 0, len(dealt_by) - 1
    drawn = uniform(cards, 0) * dealt_by[high]
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if drawn < dealt_by[middle] else (middle + 1, high)
    return low


@borrowing
def players_action(
    policy: Floats, first: Whole, step: Whole, count: Whole, luck: int, turn: int
) -> int:
    """Draws one of `count` actions, whose chances lie `step` apart in a policy."""
    return _falls_on(policy, first, step, count, uniform(luck, turn))


@borrowing
def chances_action(odds: Odds, count: Whole, cards: int, turned_up: int) -> int:
    """Draws one of chance's `count` actions, in proportion to their odds."""
    total = 0.0
    for action in range(count):
        total += odds[action]
    return _falls_on(odds, 0, 1, count, uniform(cards, turned_up) * total)


@borrowing
def _falls_on(chances: Odds, first: Whole, step: Whole, count: Whole, left: float) -> int:
    """Gives the action that a draw falls on. Rounding never gives one that has no chance."""
    last = 0
    for action in range(count):
        chance = chances[int(first + action * step)]
        if chance > 0 and left >= 0:
            left, last = left - chance, action
    return last
