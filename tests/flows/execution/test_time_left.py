import math
from types import SimpleNamespace

import pytest
from solves import Solve

from parlour.flows.execution.progress import TimeLeft, is_all_compiled, least_seconds_left
from parlour.flows.execution.progress import share_done
from parlour.flows.planning.plan import Plan
from parlour.tasks.job import Pace
from parlour.tasks.sweeps.locations import sweep_at
from parlour.warehouse.workspace import workspace_at


def job(seconds, progress, **more):
    return SimpleNamespace(seconds=seconds, progress=progress, finished=progress == 1, **more)


def test_jobs_weigh_by_their_length_and_those_not_begun_by_the_average():
    assert share_done([job(0, 0)]) == 0
    begun = [job(1, 1), job(1, 0.5), job(10, 0.1)]
    assert share_done(begun) == pytest.approx(12 / 103)
    assert share_done([*begun, job(0, 0), job(0, 1)]) == pytest.approx(12 / (103 * 4 / 3))


def test_a_job_that_cannot_be_shared_out_sets_the_least_time_left():
    games, solve = job(100, 0.1, most_slots=math.inf), job(10, 0.2, most_slots=2)
    assert least_seconds_left([games, solve, job(0, 0)]) == pytest.approx(20)


def test_a_solve_that_has_met_its_target_is_not_measured_against_its_cap():
    solve = Solve.of("kuhn_poker")
    running = solve.job(target=1e-3)
    shares = [running.progress for _ in solve.steps(running, Pace(seconds=1, slots=1))]
    assert shares[-2:] == [1, 1]  # The last piece of work only writes the answer up.
    assert running.seconds == pytest.approx(solve.summary["seconds"])


def test_nothing_is_promised_until_every_strategy_and_solver_has_done_work(workspace):
    blocks = {
        "simulate": {"game": "the_game", "strategy": ["simple", "counter"], "players": [2, 3]},
        "solve": {"game": "kuhn_poker"},
    }
    planned, found = Plan(sweep_at(blocks), workspace_at(None)).first, []
    for place in (0, 1, 2, 4):
        planned[place].job.seconds = 0.1
        found.append(is_all_compiled(planned))
    assert found == [False, False, False, True]


def test_a_slow_start_is_not_expected_again():
    time_left = TimeLeft()
    assert time_left.seconds(share=0.01, work=2, now=60) is None
    assert time_left.seconds(share=0.02, work=4, now=61) is None
    assert time_left.seconds(share=0.05, work=10, now=64) == pytest.approx(95)


def test_overhead_that_lasts_is_counted():
    time_left = TimeLeft()
    time_left.seconds(share=0, work=0, now=0)
    assert time_left.seconds(share=0.5, work=600, now=3600) == pytest.approx(3600)
