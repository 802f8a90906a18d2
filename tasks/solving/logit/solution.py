"""A logit solve written out as the tables that the warehouse stores."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from parlour.games.contract import CHOOSE, LogitPolicy
from parlour.games.trees import Floats
from parlour.tasks.solving.contract import Check, ListedTurn, Problem, is_small, listed_of
from parlour.tasks.solving.contract import solution_of, with_total_gain
from parlour.tasks.solving.logit.search import Found

_LISTED_FROM = 1e-5
"""In a large game, the least likelihood of an infoset that gets rows, but for the first seat's."""


def logit_tables(
    problem: Problem, paths: Sequence[Found], trail: Sequence[Check]
) -> dict[str, pa.Table]:
    """The solution is the first of the paths."""
    best, least = paths[0], 0.0 if is_small(problem.size) else _LISTED_FROM
    turns = list(_turns(problem, best.policy, least))
    listed = [listed_of(player, turns, least) for player in range(len(best.player_values))]
    summary = {
        "infosets": problem.size.infosets,
        "player_values": best.player_values,
        "listed_from": least,
        "hand_chances": best.hand_chances,
        "temperature": best.temperature,
        "path_nash_convs": [each.nash_conv for each in paths],
        "path_values": [each.player_values for each in paths],
    }
    return solution_of(problem.config_id, summary, with_total_gain(trail, listed), listed)


def _turns(problem: Problem, policy: LogitPolicy, least: float) -> Iterator[ListedTurn]:
    layout = problem.solving.layout(problem.rules)
    model = problem.solving.logit_model(problem.rules)
    hands = policy.hand_chances
    if layout.chosen:
        worth = model.hand_values(policy, least * least, smooth=False).followed
        totals = _weighted(hands[0], model.turn(policy, []).beliefs)[None]
        for player, names in enumerate(layout.hands):
            mix, values = hands[player, :, None], worth[player, :, None]
            yield ListedTurn(player, [CHOOSE], list(names), np.ones(1), totals, mix, values, True)
    waiting: list[tuple[list[str], float]] = [([], 1.0)]
    while waiting:
        history, chance = waiting.pop()
        player, turn = len(history), model.turn(policy, history)
        names = [f"{hand}|{layout.separator.join(history)}" for hand in layout.hands[player]]
        likelihood = chance * hands[player]
        yield ListedTurn(
            player,
            names,
            list(turn.actions),
            likelihood,
            turn.beliefs,
            turn.chances.T,
            turn.worth.T,
            not history,
        )
        if player + 1 < len(hands):
            onward = zip(turn.actions, _weighted(likelihood, turn.chances).tolist(), strict=True)
            waiting += [([*history, move], then) for move, then in onward if then >= least]


def _weighted(weights: Floats, rows: Floats) -> Floats:
    """Sums the rows by their weights. The last bits of `@` would differ by processor."""
    total: Floats = (weights[:, None] * rows).sum(axis=0)
    return total
