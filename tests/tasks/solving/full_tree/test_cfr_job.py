"""What is particular to solves on the full tree. `test_life_of_a_solve.py` has the rest."""

import pickle
from itertools import count, islice

import numpy as np
import pytest
from solves import Solve

from parlour.tasks.job import Pace
from parlour.tasks.solving.contract.arrays import pack, unpack
from parlour.tasks.solving.full_tree import recipes, state

BRIEF = Pace(seconds=0, slots=3)


@pytest.fixture(autouse=True)
def _short_slices_and_lives(monkeypatch):
    monkeypatch.setattr(state, "_SHORTEST_SLICE", 0)
    monkeypatch.setattr(recipes, "_FIRST_LIFE", 50)


def coins(algorithm="auto", seed=0):
    return Solve.of("coin_game", algorithm, seed, coins=2, payoff="zero_sum")


def poker():
    """Its searches meet a target at different times."""
    return Solve.of("kuhn_poker", players=3)


@pytest.mark.parametrize(("seconds", "slots"), [(0, 1), (100, 1), (100, 4), (1e-4, 2)])
@pytest.mark.parametrize("order", range(3))
def test_lower_targets_go_on_whatever_the_other_searches_had_done(seconds, slots, order):
    stepwise, stops = poker(), set()
    for iterations, target in [(4000, 0.1), (4000, 0.01), (400, 1e-4), (4000, 1e-4)]:
        stepwise.run(iterations, target=target, seconds=seconds, slots=slots, order=order)
        assert stepwise.results == poker().run(iterations, target=target, seconds=0).results
        stops.add(stepwise.summary["iterations"])
    assert len(stops) == 4
    assert stepwise.summary["nash_conv"] <= 1e-4 < stepwise.rows("convergence")[-2]["nash_conv"]


@pytest.mark.parametrize("results_before_each_kill", [5, 11])
def test_a_killed_solve_goes_on_from_its_checkpoint(results_before_each_kill):
    killed = poker()
    for kills in count():
        job = killed.job(target=0.01)
        list(islice(killed.steps(job, BRIEF, kills), results_before_each_kill))
        if job.finished:
            break
    assert kills > 2
    assert killed.results == poker().run(target=0.01).results


def test_restarts_are_handed_out_side_by_side_and_can_be_made_twice():
    job = coins().job()
    out = list(iter(lambda: job.next_work(BRIEF), None))
    searches = [work.function(*work.arguments) for work in pickle.loads(pickle.dumps(out))]
    assert len({each.strategy for each in searches}) == 4
    assert out[0].function(*out[0].arguments).strategy == searches[0].strategy


def test_auto_keeps_the_best_and_follows_the_seed():
    solve = coins().run(2000, target=0)
    trail = [row["nash_conv"] for row in solve.rows("convergence")]
    assert trail == sorted(trail, reverse=True)
    assert coins(seed=1).run(2000, target=0).summary["nash_conv"] != trail[-1]


def test_a_table_of_several_pieces_is_packed_whole():
    table = np.arange(2**21 + 5) / 7
    assert np.array_equal(unpack(pack(table), len(table)), table)
