from types import SimpleNamespace

import pytest
from solves import Solve

from parlour.flows.runtime.progress import seconds_left, share_done
from parlour.tasks.job import Pace


def job(seconds, progress):
    return SimpleNamespace(seconds=seconds, progress=progress, finished=progress == 1)


def test_jobs_weigh_by_their_length_and_those_not_begun_by_the_middle_one():
    assert share_done([job(0, 0)]) == 0
    begun = [job(1, 1), job(1, 0.5), job(10, 0.1)]
    assert share_done(begun) == pytest.approx(12 / 103)
    assert share_done([*begun, job(0, 0), job(0, 1)]) == pytest.approx(12 / 105)


def test_a_solve_that_has_met_its_target_is_not_measured_against_its_cap():
    solve = Solve.of("kuhn_poker")
    running = solve.job(target=1e-3)
    shares = [running.progress for _ in solve.steps(running, Pace(seconds=1, slots=1))]
    assert shares[-2:] == [1, 1]  # The last piece of work only writes the answer up.
    assert running.seconds == pytest.approx(solve.summary["seconds"])


def test_nothing_is_promised_while_workers_compile():
    assert seconds_left(share=0.02, elapsed=40, busy=0.2) is None


def test_a_slow_start_is_not_expected_again():
    assert seconds_left(share=0.01, elapsed=50, busy=20) == pytest.approx(99 * 20)


def test_overhead_that_lasts_is_counted():
    assert seconds_left(share=0.5, elapsed=3600, busy=600) == pytest.approx(3600, rel=0.02)
