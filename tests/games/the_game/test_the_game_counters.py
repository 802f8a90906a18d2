"""The card counters: against their twin, and against the win rates that they must keep."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from the_game_counter_twin import costs_by_first_move
from the_game_tables import built_in, cards_left, shuffled, table_of, view_of

from parlour.games.compiler.seats import Player
from parlour.games.the_game import BAD_MOVE, CLAIM, END_TURN, GOOD_MOVE, PASS, PILES, STUCK
from parlour.games.the_game import Ruleset, card_of, level_of, pile_of, play_best_plan
from parlour.games.the_game import play_by_counting, signal_by_counting
from parlour.games.the_game.strategies import STRATEGIES

FLOORS = {"counter": [28, 72, 60, 77, 82], "counter_signals": [28, 86, 82, 90, 91]}
"""Perfect % for 1 to 5 players: some four standard errors of 1,000 games under the records."""


@pytest.mark.slow
@pytest.mark.parametrize("players", range(1, 6))
@pytest.mark.parametrize("name", FLOORS)
def test_records_stand(name, players):
    left = cards_left(table_of([built_in(name)] * players), 1000)
    assert 100 * np.mean(left == 0) >= FLOORS[name][players - 1]


def views_of_a_game(players):
    views = []

    def watch(view):
        views.append(view)
        return PASS

    ruleset = Ruleset(moves=[watch, play_best_plan], signals=[signal_by_counting])
    table_of([Player("", ruleset)] * players, interpreted=True).moves_on(shuffled(players))
    return views


@pytest.mark.parametrize("players", [2, 3, 5])
def test_search_finds_the_cheapest_line(players):
    luck, compared = random.Random(players), 0
    for view in views_of_a_game(players)[::-3]:
        # Weights all of a size, so that a mistake in any one of them changes some move.
        values = {name: luck.uniform(-3, 3) for name in play_by_counting.parameters}
        values |= {"fade": luck.random(), "depth": 2, "slack": 1e6}
        if costs := costs_by_first_move(view, SimpleNamespace(**values)):
            move = play_by_counting(view, **values)
            chosen = None if move == END_TURN else (card_of(move), pile_of(move))
            assert costs[chosen] == pytest.approx(min(costs.values()))
            compared += 1
    assert compared > 20


def test_signals_count_only_unseen_cards():
    view = view_of([10, 47, 60], tops=(20, 40, 65, 5), played=[20, 40, 65, 5, 41, 42, 43, 44, 45])
    said = signal_by_counting(view)
    assert [level_of(said, pile) for pile in PILES] == [CLAIM, GOOD_MOVE, 0, BAD_MOVE]
    assert not said & STUCK
    assert signal_by_counting(view_of([50])) & STUCK


def test_counter_neither_speaks_nor_listens():
    heard = (
        "claim_price",
        "good_move_price",
        "bad_move_discount",
        "bad_move_credit",
        "stuck_credit",
    )
    counter = STRATEGIES["counter"]
    assert not table_of([built_in("counter")] * 3).team.signalling
    assert [counter.parameters[name].default for name in heard] == [0] * len(heard)
