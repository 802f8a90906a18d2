"""However a solve is cut up, stopped or topped up, it ends where an unbroken one does."""

import pickle
import subprocess
import sys
from itertools import count, islice

import numpy as np
import pytest
from solves import Solve

from parlour.tasks.cfr import algorithms
from parlour.tasks.cfr import job as solve_job
from parlour.tasks.cfr.algorithms import ALGORITHMS
from parlour.tasks.cfr.lane import pack, unpack
from parlour.tasks.job import Pace

ON_THE_FULL_TREE = [name for name in ALGORITHMS if name not in ("growing", "logit")]
BRIEF = Pace(seconds=0, slots=3)


@pytest.fixture(autouse=True)
def _short_slices_and_lives(monkeypatch):
    monkeypatch.setattr(solve_job, "_SHORTEST_SLICE", 0)
    monkeypatch.setattr(algorithms, "_FIRST_LIFE", 50)


def coins(algorithm="auto", seed=0):
    return Solve.of("coin_game", algorithm, seed, coins=2, payoff="zero_sum")


def poker():
    """Its lanes meet a target at different times."""
    return Solve.of("kuhn_poker", players=3)


@pytest.mark.parametrize("algorithm", ON_THE_FULL_TREE)
def test_slices_workers_and_order_change_nothing(algorithm):
    whole = coins(algorithm).run(800, target=0, seconds=100)
    cut = coins(algorithm).run(800, target=0, seconds=0, slots=3, order=1)
    assert cut.pieces > 5 * whole.pieces
    assert cut.results == whole.results


@pytest.mark.parametrize("algorithm", ON_THE_FULL_TREE)
def test_more_iterations_go_on_from_the_checkpoint(algorithm):
    topped_up = coins(algorithm)
    for iterations in (1, 37, 200, 433):
        topped_up.run(iterations, target=0)
        assert topped_up.results == coins(algorithm).run(iterations, target=0).results
    work = topped_up.job(800, target=0).next_work(BRIEF)
    assert work.arguments[2].iterations >= 100


@pytest.mark.parametrize(("seconds", "slots"), [(0, 1), (100, 1), (100, 4), (1e-4, 2)])
@pytest.mark.parametrize("order", range(3))
def test_lower_targets_go_on_whatever_the_other_lanes_had_done(seconds, slots, order):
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


@pytest.mark.parametrize("results_in_time", [1, 4, 30])
def test_winding_down_stores_what_that_many_iterations_would(results_in_time):
    solve = coins()
    job = solve.job(target=0)
    for done, _ in enumerate(solve.steps(job, BRIEF), 1):
        if done >= results_in_time:
            job.wind_down()
    assert done <= results_in_time + 5
    assert solve.results == coins().run(job.amount, target=0).results


def test_winding_down_before_the_start_asks_for_nothing():
    job = coins().job()
    job.wind_down()
    assert (job.finished, job.next_work(BRIEF), job.amount) == (True, None, 0)


def test_a_smaller_budget_needs_no_work():
    solve = poker().run(target=1e-3)
    for job in (solve.job(target=0.01), solve.job(40, target=0)):
        assert (job.finished, job.left, job.amount) == (True, 0, solve.summary["iterations"])


@pytest.mark.parametrize("lost", ["solutions", "checkpoints"])
def test_either_bundle_can_be_lost(lost):
    solve = coins().run(400, target=0)
    del solve.bundles[lost]
    for iterations in (400, 800):
        assert solve.run(iterations, target=0).results == coins().run(iterations, target=0).results


def test_a_long_solve_stores_solutions_on_the_way(monkeypatch):
    monkeypatch.setattr(solve_job, "_LEAST_SECONDS_BETWEEN_SOLUTIONS", 0)
    monkeypatch.setattr(solve_job, "_BETWEEN_SOLUTIONS", 0)
    solve = coins()
    job = solve.job(40, target=0)
    seen = [(job.amount, job.progress) for _ in solve.steps(job, BRIEF)]
    amounts, shares = zip(*seen, strict=True)
    assert len(set(amounts)) > 3
    assert (amounts[-1], shares[-1]) == (40, 1)
    assert list(shares) == sorted(shares)


def test_restarts_are_handed_out_side_by_side_and_can_be_made_twice():
    job = coins().job()
    out = list(iter(lambda: job.next_work(BRIEF), None))
    lanes = [work.function(*work.arguments) for work in pickle.loads(pickle.dumps(out))]
    assert len({lane.strategy for lane in lanes}) == 4
    assert out[0].function(*out[0].arguments).strategy == lanes[0].strategy


def test_auto_keeps_the_best_and_follows_the_seed():
    solve = coins().run(2000, target=0)
    trail = [row["nash_conv"] for row in solve.rows("convergence")]
    assert trail == sorted(trail, reverse=True)
    assert coins(seed=1).run(2000, target=0).summary["nash_conv"] != trail[-1]


def test_a_table_of_several_pieces_is_packed_whole():
    table = np.arange(2**21 + 5) / 7
    assert np.array_equal(unpack(pack(table), len(table)), table)


def test_the_coordinator_loads_no_compiler():
    code = "import sys, parlour.tasks.cfr.job; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
