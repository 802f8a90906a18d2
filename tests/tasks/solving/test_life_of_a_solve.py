"""However a solve is cut up, stopped, starved or topped up, it ends where an unbroken one does.

Every solver goes through all of these. A new one needs a line in `CASES`.
"""

import pickle
import subprocess
import sys
from functools import cache
from itertools import count, islice

import pytest
from solves import Solve

from parlour.base.errors import BadInput
from parlour.tasks import kept_on_worker
from parlour.tasks.job import Pace, WorkerMemory
from parlour.tasks.solving.contract.solver import SolveState
from parlour.tasks.solving.full_tree import recipes, state as full_tree
from parlour.tasks.solving.growing import state as growing
from parlour.tasks.solving.growing.state import GrowingState
from parlour.tasks.solving.logit.state import LogitState
from parlour.tasks.solving.solvers import SOLVERS

COINS = {"game": "coin_game", "coins": 2, "payoff": "zero_sum"}
CASES = {
    **dict.fromkeys(("auto", "cfr", "cfr_plus", "dcfr", "pcfr_plus", "gain"), (COINS, 400)),
    "growing": ({"game": "liars_dice", "dice": 2, "faces": 4}, 120),
    "logit": ({"game": "coin_game", "coins": 2}, 120),
}
"""A small game for each solver, and iterations that it does not finish with."""
BRIEF = Pace(seconds=1e-9, slots=3, free_slots=3)
IN_TWO = "growing, on two workers"
GROUPS = {"growing": "growing", IN_TWO: "growing", "logit": "coins"}


@pytest.fixture(
    params=[
        pytest.param(name, marks=pytest.mark.xdist_group(GROUPS.get(name, "full tree")))
        for name in (*SOLVERS, IN_TWO)
    ]
)
def name(request, monkeypatch):
    monkeypatch.setattr(full_tree, "_SHORTEST_SLICE", 0)
    monkeypatch.setattr(recipes, "_FIRST_LIFE", 50)
    if request.param == IN_TWO:
        monkeypatch.setattr(growing, "_LEAST_CELLS_TO_SPLIT", 1)
    lose_the_worker()
    return request.param.partition(",")[0]


@pytest.fixture
def iterations(name):
    return CASES[name][1]


def store_every(monkeypatch, *, checkpoint, solution):
    """Sets the seconds of work between those, for every solver."""
    assert {GrowingState, LogitState} < set(SolveState.__subclasses__())
    for state in SolveState.__subclasses__():
        monkeypatch.setattr(state, "checkpoint_gap", checkpoint)
        monkeypatch.setattr(state, "solution_gaps", (solution, solution))


def fresh(name):
    return Solve.of(algorithm=name, **CASES[name][0])


@cache
def unbroken(name, iterations, target=0):
    return fresh(name).run(iterations, target=target, seconds=100)


def lose_the_worker():
    kept_on_worker.drop(*list(kept_on_worker._kept))


def test_slices_workers_and_order_change_nothing(name, iterations):
    whole = unbroken(name, iterations)
    cut = fresh(name).run(iterations, target=0, seconds=1e-9, slots=3, order=1)
    assert cut.pieces > 5 * whole.pieces
    assert cut.results == whole.results
    assert not kept_on_worker._kept


def test_more_iterations_go_on_from_the_checkpoint(name, iterations):
    solve = fresh(name)
    for more in (1, 37, iterations // 2, iterations):
        assert solve.run(more, target=0).results == unbroken(name, more).results
    job = solve.job(2 * iterations, target=0)
    job.accept(work := job.next_work(BRIEF), work.function(*work.arguments))
    assert job.left <= iterations


def test_a_lower_target_goes_on_from_the_checkpoint(name, iterations):
    trail = [row["nash_conv"] for row in unbroken(name, iterations).rows("convergence")]
    solve, stops = fresh(name), []
    for target in (trail[0], 1.01 * min(trail[:-1])):
        solve.run(iterations, target=target, seconds=1e-9, slots=2)
        assert solve.results == unbroken(name, iterations, target).results
        assert solve.summary["nash_conv"] <= target
        stops.append(solve.summary["iterations"])
    assert stops[0] < stops[1]


def test_a_smaller_budget_needs_no_work(name, iterations):
    solve = unbroken(name, iterations)
    for job in (solve.job(iterations // 2, target=0), solve.job(10 * iterations, target=100)):
        assert (job.finished, job.left, job.amount) == (True, 0, solve.summary["iterations"])


@pytest.mark.parametrize("results_in_time", [0, 1, 4, 15])
def test_a_stopped_solve_stores_what_that_many_iterations_would(name, iterations, results_in_time):
    solve = fresh(name)
    job = solve.job(iterations, target=0)
    steps = solve.steps(job, BRIEF)
    list(islice(steps, results_in_time))
    job.wind_down()
    assert len(list(steps)) <= 20
    assert 0 < job.amount == solve.summary["iterations"] < iterations
    assert job.left
    assert solve.bundles["checkpoints"].version >= job.amount
    assert solve.results == unbroken(name, job.amount).results

    later = solve.job(iterations, target=0)
    later.wind_down()
    assert (later.finished, later.next_work(BRIEF)) == (True, None)
    lose_the_worker()
    assert solve.run(iterations, target=0).results == unbroken(name, iterations).results


@pytest.mark.parametrize("results_before_each_kill", [7, 13])
def test_a_killed_solve_goes_on(name, iterations, results_before_each_kill, monkeypatch):
    store_every(monkeypatch, checkpoint=0, solution=1e3)
    solve = fresh(name)
    for kills in count():
        job = solve.job(iterations, target=0)
        list(islice(solve.steps(job, BRIEF, kills), results_before_each_kill))
        lose_the_worker()
        if job.finished:
            break
    assert kills > 1
    assert solve.results == unbroken(name, iterations).results


@pytest.mark.parametrize("checkpoint_gap", [0, 1e3])
def test_a_lost_workers_work_is_done_again(name, iterations, checkpoint_gap, monkeypatch):
    store_every(monkeypatch, checkpoint=checkpoint_gap, solution=1e3)
    solve = fresh(name)
    job = solve.job(iterations, target=0)
    for number in count():
        if job.finished:
            break
        work = job.next_work(BRIEF)
        if number in (5, 22):
            assert ("checkpoints" in solve.bundles) == (checkpoint_gap == 0)
            copy = pickle.loads(pickle.dumps(work))
            copy.function(*copy.arguments)  # Its result never comes back.
            lose_the_worker()
        solve.take(job, work)
    assert number > 22
    assert solve.results == unbroken(name, iterations).results


@pytest.mark.parametrize("lost", ["solutions", "checkpoints"])
def test_either_bundle_can_be_lost(name, iterations, lost):
    solve = fresh(name).run(iterations // 2, target=0)
    del solve.bundles[lost]
    for more in (iterations // 2, iterations):
        assert solve.run(more, target=0).results == unbroken(name, more).results


def test_a_long_solve_stores_solutions_on_the_way(name, monkeypatch):
    store_every(monkeypatch, checkpoint=1e3, solution=0)
    solve = fresh(name)
    job = solve.job(48, target=0)
    seen = [(job.amount, job.progress) for _ in solve.steps(job, BRIEF)]
    amounts, shares = zip(*seen, strict=True)
    assert len(set(amounts)) > 3
    assert (amounts[-1], shares[-1]) == (unbroken(name, 48).summary["iterations"], 1)
    assert list(shares) == sorted(shares)
    assert job.seconds == pytest.approx(solve.summary["seconds"])


def test_with_too_little_memory_it_is_refused_or_makes_do(name):
    large = {"game": "liars_dice", "dice": 2} if name != "logit" else {"game": "coin_game"}
    solve, little = Solve.of(algorithm=name, **large), WorkerMemory(100_000_000)
    if solve.solver.least_memory(solve.problem.size):
        with pytest.raises(BadInput, match=r"need about .* a worker has 100 MB. algorithm=growing"):
            solve.run(20, memory=little)
        assert not solve.bundles
    else:
        usual = Solve.of(algorithm=name, **large).run(20)
        assert solve.run(20, memory=little).results == usual.results


def test_the_coordinator_loads_no_compiler_and_a_query_no_arrow():
    code = """
import sys
from parlour.tasks.solving import current_revisions
print(*{"numba", "numpy", "pyarrow"} & set(sys.modules))
import parlour.tasks.solving.job, parlour.tasks.solving.logit.state
import parlour.tasks.solving.full_tree.state, parlour.tasks.solving.growing.state
print(*{"numba"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
