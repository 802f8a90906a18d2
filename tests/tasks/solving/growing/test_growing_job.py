"""What is particular to a growing solve. `test_life_of_a_solve.py` has the rest."""

import pickle
from functools import partial
from itertools import groupby, islice

import numpy as np
import pytest
from solves import Solve

from parlour.base.errors import WorkFailed
from parlour.tasks import kept_on_worker
from parlour.tasks.job import Pace, WorkerMemory
from parlour.tasks.solving.growing import state, worker_calls
from parlour.tasks.solving.growing.checkpoints import cells_in
from parlour.tasks.solving.growing.growth import Growth

pytestmark = pytest.mark.xdist_group("growing")
STEP_BY_STEP = Pace(1e-9, 1)


def two_dice():
    return Solve.of("liars_dice", dice=2)


def cells_of(solve):
    return cells_in(solve.bundles["checkpoints"].tables)


def lose_the_worker():
    kept_on_worker.drop(*list(kept_on_worker._kept))


@pytest.fixture(autouse=True)
def _a_new_worker():
    lose_the_worker()


def test_it_ends_at_a_check_and_a_slice_may_be_one_iteration():
    solve = two_dice().run(75, target=0, seconds=1e-9)
    assert (solve.summary["iterations"], solve.pieces) == (70, 61)


def test_a_target_ends_it_at_the_same_check_after_a_stop_between_checks():
    expected, solve = two_dice().run(5000, target=0.1), two_dice()
    job = solve.job(5000, target=0.1)
    for number, _ in enumerate(solve.steps(job, STEP_BY_STEP)):
        if number == 34:
            job.wind_down()
    assert (solve.summary["iterations"], solve.bundles["checkpoints"].version) == (40, 44)
    lose_the_worker()
    assert solve.run(5000, target=0.1).results == expected.results


def test_an_early_solution_is_stored_and_later_slices_send_next_to_nothing(monkeypatch):
    solve = two_dice()
    job = solve.job(300, target=0)
    with monkeypatch.context() as patch:
        patch.setattr(state, "_FIRST_SOLUTION", 0)
        list(islice(solve.steps(job, STEP_BY_STEP), 100))
    assert solve.summary["value_low"] < -0.017 < solve.summary["value_high"]
    work = job.next_work(STEP_BY_STEP)
    assert len(pickle.dumps((work, work.function(*work.arguments)))) < 2000


def test_a_tree_that_fills_its_worker_stops_growing_and_keeps_its_proof(monkeypatch):
    monkeypatch.setattr(worker_calls, "_LEAST_CELLS", 20_000)
    monkeypatch.setattr(worker_calls, "PROGRAM_BYTES", 0)
    solve, small = two_dice(), WorkerMemory(30_000 * worker_calls.PEAK_BYTES_PER_CELL)
    job = solve.job(1000, small, target=0)
    list(solve.steps(job, Pace(1, 1)))
    assert "has filled its worker's memory" in job.warnings[0]
    assert 25_000 < cells_of(solve) <= 30_000
    assert solve.summary["value_low"] < -0.017 < solve.summary["value_high"]

    cramped = solve.summary["nash_conv"]
    assert solve.run(1500, target=0).summary["nash_conv"] < cramped / 5
    with pytest.raises(WorkFailed, match=r"trees have grown to need .* What is stored stands"):
        solve.run(1600, target=0, memory=small)


def test_only_a_long_solve_says_what_it_will_cost():
    assert two_dice().job(5000).forecast is None
    forecast = Solve.of("liars_dice", dice=5).job(1800, target=0.01).forecast
    assert "1,800 iterations take up to about 3m" in forecast
    assert "GB of memory. It ends sooner at NashConv 0.01." in forecast


def test_solves_on_one_worker_share_its_memory(monkeypatch):
    monkeypatch.setattr(worker_calls, "_LEAST_CELLS", 20_000)
    monkeypatch.setattr(worker_calls, "PROGRAM_BYTES", 0)
    first = two_dice()
    list(islice(first.steps(first.job(1000, target=0), STEP_BY_STEP), 400))
    [at_work] = [kept_on_worker.take(key) for key in list(kept_on_worker._kept)]
    memory = WorkerMemory((at_work.cells + 30_000) * worker_calls.PEAK_BYTES_PER_CELL)
    job = (second := two_dice()).job(1000, memory, target=0)
    list(second.steps(job, Pace(1, 1)))
    assert cells_of(second) <= 30_000 < at_work.cells


def test_the_trees_part_while_two_workers_are_free_and_join_with_the_same_bits(monkeypatch):
    expected, solve, calls = two_dice().run(200, target=0), two_dice(), []
    monkeypatch.setattr(state, "_LEAST_CELLS_TO_SPLIT", 1)
    monkeypatch.setattr(state, "_LEAST_SECONDS_TO_CHECKPOINT", 0)
    monkeypatch.setattr(state, "_SECONDS_PER_CELL_TO_CHECKPOINT", 0)
    job = solve.job(200, target=0)
    while not job.finished:
        is_free = 50 <= 200 - job.left < 120
        out = list(iter(partial(job.next_work, Pace(1e-9, 2, 1 + is_free)), None))
        calls.append([work.function.__name__ for work in out])
        assert len({work.state_key for work in out}) == len(out)
        for work in out:
            solve.take(job, work)
    kinds = [kind for kind, _ in groupby(each for each in calls if each != ["write_up"])]
    assert kinds == [["grow"], ["grow_one_tree"] * 2, ["grow"]]
    assert solve.results == expected.results
    ours, theirs = (
        Growth.from_checkpoint(s.bundles["checkpoints"].tables) for s in (solve, expected)
    )
    for one, other in zip(ours.defences, theirs.defences, strict=True):
        assert all(map(np.array_equal, (one.edges, *one.tables), (other.edges, *other.tables)))
    assert not kept_on_worker._kept
