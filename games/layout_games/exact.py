"""Works out the chance of every ending of a table, without playing."""

from collections.abc import Iterator

import numpy as np

from parlour.games.layout_games.engine import Setup
from parlour.games.trees import NONE, Floats


def endings(setup: Setup, first_seat: int) -> Iterator[tuple[Floats, Floats]]:
    """For each way to end, its chance with each deal, and what it then pays by deal and seat."""
    players, deals = len(setup.policies), len(setup.deals)
    policies = np.roll(setup.policies, -first_seat, axis=0)
    dealt, root = np.diff(setup.dealt_by, prepend=0), 0
    if not len(dealt):
        picks = (policies[n][setup.nodes[n]["first"] + setup.deals[:, n]] for n in range(players))
        dealt, root = np.prod(list(picks), axis=0), players
    waiting = [(root, dealt, np.zeros((deals, players)))]
    while waiting:
        index, reach, paid = waiting.pop()
        node = setup.nodes[index]
        mover, hands, first_move = (int(node[name]) for name in ("mover", "hands", "first_move"))
        for action, move in enumerate(range(first_move, first_move + int(node["actions"]))):
            after, stake = reach, setup.stake[move]
            if mover < players:
                row = int(node["first"]) + action * hands
                after = reach * policies[mover][row + setup.deals[:, mover]]
            now = paid if stake == NONE else paid + setup.payoffs[stake]
            if setup.then[move] == NONE:
                yield after * setup.lucks[setup.luck_after[move]], np.roll(now, first_seat, axis=1)
            elif after.any():
                waiting.append((index + setup.skip[move], after, now))
