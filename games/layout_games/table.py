"""Plays many games of a game with a layout, and names what they measure."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from parlour.games.compiler import Seats
from parlour.games.contract import Ints, Round, Rules, Solving, Table, all_deals
from parlour.games.layout_games.engine import Setup, deal_drawn, play_games
from parlour.games.layout_games.exact import endings
from parlour.games.layout_games.known_rounds import layout_and_words
from parlour.games.layout_games.policies import policy_of
from parlour.games.layout_games.reporting import MILLION, OPENERS_PAYOFF, PAYOFF
from parlour.games.streams import deal_stream
from parlour.games.trees import Floats, deal_weights, model_of, own_chances, payoffs_by_deal


class LayoutTable(Table):
    def __init__(self, solving: Solving[Any], rules: Rules, key: int, seats: Seats) -> None:
        self._solving, self._rules, self._key, self._seats = solving, rules, key, seats
        self._model = model_of(solving, rules)
        self._names = [player.name for player in seats.players]

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        payoffs = np.zeros((count, self._model.players))
        odds = np.zeros(self._model.positions.move_count.max())
        self._seats.engine(play_games)(self._setup, first, payoffs, odds, cursor)
        return metrics_of(self._names, payoffs)

    def exact(self) -> dict[str, dict[int, float]]:
        chances: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for first_seat in range(self._model.players):
            for chance, paid in endings(self._setup, first_seat):
                metrics = metrics_of(self._names, paid[chance > 0])
                if len(set(self._names)) == 1 < len(self._names):
                    metrics[OPENERS_PAYOFF] = _millionths(paid[chance > 0, first_seat])
                for metric, values in metrics.items():
                    distinct, places = np.unique(values, return_inverse=True)
                    totals = np.bincount(places, chance[chance > 0]) / self._model.players
                    for value, total in zip(distinct.tolist(), totals.tolist(), strict=True):
                        chances[metric][value] += total
        return chances

    @cached_property
    def _setup(self) -> Setup:
        policies = [policy_of(self._solving, self._rules, each) for each in self._seats.players]
        return _setup_of(self._solving, self._rules)._replace(
            key=self._key, policies=np.array(policies)
        )


def metrics_of(strategies: Sequence[str], payoffs: Floats) -> dict[str, Ints]:
    """Gives each strategy's payoff a seat. A later strategy's is named by its first seat."""
    names = np.array(strategies)
    means = {
        f"{PAYOFF}{f'_{seat}' if seat else ''}": payoffs[:, names == name].mean(axis=1)
        for seat, name in enumerate(names)
        if name not in names[:seat]
    }
    return {name: _millionths(own) for name, own in means.items()}


def _millionths(payoffs: Floats) -> Ints:
    return np.rint(MILLION * payoffs).astype(np.int64)


def round_dealt(solving: Solving[Any], rules: Rules, key: int, game_index: int) -> Round:
    """Gives the start of the game that a table plays under this number."""
    (layout, _), dealt_by = layout_and_words(solving, rules), _dealt_by(solving, rules)
    if layout.chosen:
        return Round(layout)
    deal = deal_drawn(dealt_by, deal_stream(key, game_index))
    return Round(layout, tuple(map(int, np.unravel_index(deal, list(map(len, layout.hands))))))


@lru_cache(maxsize=2)
def _dealt_by(solving: Solving[Any], rules: Rules) -> Floats:
    layout = solving.layout(rules)
    return np.zeros(0) if layout.chosen else np.cumsum(own_chances(layout) * deal_weights(layout))


@lru_cache(maxsize=2)
def _setup_of(solving: Solving[Any], rules: Rules) -> Setup:
    model = model_of(solving, rules)
    layout, positions, deals = model.layout, model.positions, np.array(all_deals(model.layout))
    lucks = np.ones((1, len(deals))) if layout.by_total else np.array(positions.lucks)
    return Setup(
        key=0,
        nodes=model.tree.nodes.view(np.recarray),
        then=positions.then,
        skip=positions.skip,
        stake=positions.stake,
        luck_after=positions.luck_after,
        lucks=lucks,
        payoffs=payoffs_by_deal(layout, positions),
        deals=deals,
        dealt_by=_dealt_by(solving, rules),
        policies=np.zeros((0, 0)),
    )
