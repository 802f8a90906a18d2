"""The card counters: against their twin, and against the win rates that they must keep."""

import random

import numpy as np
import pytest
from the_game_counter_twin import lines_tried
from the_game_tables import built_in, cards_left, shuffled, table_of, view_of

from parlour.games.compiler.seats import Player
from parlour.games.contract import IllegalMove
from parlour.games.the_game import BAD_MOVE, CLAIM, GOOD_MOVE, PASS, PILES, STUCK, Ruleset, card_of
from parlour.games.the_game import cover_fire, level_of, pile_of, play_best_plan, play_by_counting
from parlour.games.the_game import signal_by_counting, unseen
from parlour.games.the_game.bots import PRICES, Prices, counted_line, counter_search
from parlour.games.the_game.strategies import STRATEGIES

FLOORS = {"counter": [28, 72, 60, 77, 82], "counter_signals": [28, 86, 82, 90, 91]}
"""Perfect % for 1 to 5 players: some four standard errors of 1,000 games under the records."""


@pytest.mark.slow
@pytest.mark.parametrize("players", range(1, 6))
@pytest.mark.parametrize("name", FLOORS)
def test_records_stand(name, players):
    left = cards_left(table_of([built_in(name)] * players), 1000)
    assert 100 * np.mean(left == 0) >= FLOORS[name][players - 1]


def views_of_a_game(players, **options):
    views = []

    def watch(view):
        views.append(view)
        return PASS

    ruleset = Ruleset(moves=[watch, cover_fire, play_best_plan], signals=[signal_by_counting])
    team = [Player("", ruleset)] * players
    table_of(team, interpreted=True, **options).moves_on(shuffled(players))
    return views


def random_prices(luck, lowest):
    """Weights all of a size, so that a mistake in any one of them changes some cost."""
    values = {name: luck.uniform(lowest, 3) for name in play_by_counting.parameters}
    values |= {name: luck.uniform(-3, 3) for name in ("own_one_pile", "spread", "open_trick")}
    return Prices(**values | {"fade": luck.random(), "depth": 3, "slack": luck.uniform(0, 4)})


@pytest.mark.parametrize("lowest", [0, -3])
@pytest.mark.parametrize(
    ("players", "options"),
    [(1, {"on_fire": True}), (2, {}), (3, {"on_fire": True}), (5, {"min_play": 3})],
)
def test_search_finds_the_line_that_its_twin_does(players, options, lowest):
    luck, views = random.Random(players), views_of_a_game(players, **options)[::-6]
    assert len(views) > 8
    for view in views:
        prices = random_prices(luck, lowest)
        costs, (line, cost) = lines_tried(view, prices), counted_line(view, prices, PASS)
        moves = [line.moves >> 16 * n & 0xFFFF for n in range(min(line.length, 4))]
        begun = tuple((card_of(move), pile_of(move)) for move in moves)
        alike = min(cost for tried, cost in costs.items() if tried[:4] == begun)
        assert cost == pytest.approx(min(costs.values()), abs=1e-5) == alike


@pytest.mark.parametrize(("players", "options"), [(1, {}), (3, {"on_fire": True}), (4, {})])
def test_floors_spare_most_prices_and_are_never_above_one(players, options, monkeypatch):
    """A floor is that of the last line priced before it, with the part for its own step."""
    cost_of, floor_of, luck = counter_search._cost, counter_search._floor, random.Random(players)
    priced, margins = [], []

    def cost(*values):
        priced.append(cost_of(*values))
        return priced[-1]

    def floor(line, steps, step, room, weights, terms, skips):
        found = floor_of(line, steps, step, room, weights, terms, skips)
        if line.forward >> step & 1:
            after = counter_search._continued(line, steps, step, unseen(view))
            real, _ = cost_of(view, after, room, weights, terms, list(skips))
            margins.append(real - priced[-1][1] - found)
        return found

    monkeypatch.setattr(counter_search, "_cost", cost)
    monkeypatch.setattr(counter_search, "_floor", floor)
    views = views_of_a_game(players, **options)[::3]
    for view in views:
        counted_line(view, PRICES[True][players - 1], PASS)
    assert len(priced) < 0.6 * len(margins)
    for view in views:
        counted_line(view, random_prices(luck, 0), PASS)
    assert min(margins) > -1e-9


def test_the_largest_hand_has_a_step_for_each_card_on_each_pile():
    hand = [*range(3, 19, 2), *range(82, 98, 2)]
    for tops in (1, 1, 100, 100), (95, 93, 4, 6), (98, 98, 2, 4):
        view = view_of(hand, tops, set(tops) - {1, 100})
        prices = PRICES[False][1]._replace(depth=2)
        assert counted_line(view, prices, PASS)[1] == pytest.approx(
            min(lines_tried(view, prices).values()), abs=1e-5
        )
    with pytest.raises(IllegalMove, match="more than 16"):
        play_by_counting(view_of([*hand, 50]))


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
