"""Work that waits for other work, whatever its kind: in threads, and under Prefect on Dask."""

import re
import threading
from pathlib import Path

import pytest
from stored import last_run, rows, value

import parlour
from parlour.advice.advising import WorkspacePolicies
from parlour.flows.execution import batches
from parlour.flows.execution.in_threads import run_in_threads
from parlour.flows.execution.options import run_options
from parlour.games.contract.registry import solving_of
from parlour.tasks.block import Block, Goal
from parlour.tasks.simulation.block import SimulateBlock
from parlour.tasks.simulation.budget import GamesBudget
from parlour.tasks.simulation.job import SimulationJob
from parlour.tasks.simulation.request import GamesRequest
from parlour.tasks.solving import solving_first
from parlour.tasks.solving.contract.budget import SolveBudget
from parlour.tasks.solving.full_tree.state import FullTreeState
from parlour.tasks.sweeps.kinds import BLOCK_KINDS
from parlour.tasks.sweeps.locations import sweep_at

pytestmark = pytest.mark.usefixtures("workspace", "no_report")
DICE = {"game": "liars_dice", "dice": 1, "faces": 2}


def in_threads(document):
    outcome = run_in_threads(sweep_at(document), run_options(None))
    outcome.raise_any_error()


@pytest.fixture(params=["threads", pytest.param("dask", marks=pytest.mark.xdist_group("server"))])
def run(request):
    if request.param == "dask":
        request.getfixturevalue("servers")
    return in_threads if request.param == "threads" else parlour.run


def test_a_weak_solve_is_improved_before_it_is_seated_and_only_once(cli):
    cli("solve", "liars_dice", "dice=1", "algorithm=cfr", "iterations=1")
    command = "simulate", "liars_dice", "seats=solved+odds", "dice=1", "games=20k"
    assert "Warning" not in cli(*command).err
    wins = value("SELECT win_pct FROM liars_dice_summary WHERE strategy = 'solved'")
    assert wins == pytest.approx(50, abs=1.5)
    assert rows("SELECT algorithm FROM solve_summary WHERE is_best") == [("auto",)]
    assert "stored already" in cli(*command).err


def test_a_weak_solve_that_the_same_sweep_asks_for_is_improved_too(run):
    run({"simulate": {**DICE, "seats": "solved+odds"}, "solve": {**DICE, "iterations": 1}})
    [(asked, before, after, is_converged)] = rows("""
        SELECT asked, iterations_before, iterations_after, converged
        FROM run_configs JOIN solve_summary USING (config_id)
    """)
    assert (asked, before, after > 1, is_converged) == (2_000_000, 0, True, True)
    assert rows("SELECT games, is_current FROM configs WHERE kind = 'simulate'") == [(10_000, True)]


@pytest.mark.parametrize("position", ["kuhn_poker hand=1", "liars_dice hand=2 dice_left=1,1"])
def test_advice_improves_a_weak_policies_first(cli, position):
    cli("solve", position.split()[0], "algorithm=cfr", "iterations=1")
    advised = cli("advise", *position.split(), "--format", "json")
    assert advised.rows[0]["nash_conv"] <= 1e-4
    assert "only a weak solve so far" in advised.err


def test_a_hint_does_not_wait_and_says_how_weak_its_solve_is(cli, capsys):
    cli("solve", "liars_dice", "algorithm=cfr", "iterations=1")
    policies = WorkspacePolicies("liars_dice", None, may_wait=False)
    assert policies.stored(solving_of("liars_dice").rules()).nash_conv > 1
    assert "misses its target: its NashConv is 1.8" in capsys.readouterr().err
    assert value("SELECT count(*) FROM runs") == 1


def test_a_solve_that_has_used_its_default_budget_is_seated_with_a_warning(cli, monkeypatch):
    monkeypatch.setattr(solving_first, "_budget_to_play", lambda _: SolveBudget(2))
    # Its cache would keep that budget for later tests.
    monkeypatch.setattr(solving_first, "_usual_request", solving_first._usual_request.__wrapped__)
    cli("solve", "liars_dice", "faces=3", "algorithm=cfr", "iterations=2")
    result = cli("simulate", "liars_dice", "seats=solved+odds", "dice=1", "faces=3", "games=10")
    assert "cfr dice=1 faces=3 misses its target" in result.err
    assert value("SELECT count(*) FROM solve_summary") == 1


def test_when_time_is_up_the_solves_that_have_not_begun_still_give_a_policy(cli):
    keys = ["seats=solved+odds", "dice=3", "faces=2", "stop_after=0.001s", "--workers", "1"]
    result = cli("simulate", "liars_dice", *keys)
    assert (result.status, last_run("status")) == (0, "completed"), result.err
    assert value("SELECT count(*) FROM solve_summary") == 9
    assert value("SELECT games FROM configs WHERE kind = 'simulate'") > 0
    assert re.search(r"misses its target.*So do those of \d other rounds", result.err)
    assert "Time ran out" in result.err


def test_every_kind_of_block_ends_a_stopped_run_cleanly(run):
    simple, endless = {"name": "simple", "reach": "0..9"}, {"iterations": "unlimited", "target": 0}
    run(
        {
            "stop_after": "0.001s",
            "simulate": {"game": "shut_the_box", "games": "1b"},
            "solve": {"game": "kuhn_poker", **endless},
            "tournament": {"game": "the_game", "strategy": ["simple", "best"], "games": "1b"},
            "tune": {"game": "the_game", "strategy": simple, "games": "1b"},
            "exploit": {**DICE, "strategy": "odds", "games": "1b"},
        }
    )
    assert rows("SELECT status, error, len(blocks) FROM runs") == [("completed", None, 5)]
    counts = [value(f"SELECT count(*) FROM {v}") for v in ("solve_summary", "standings", "trials")]
    assert counts == [1, 2, 0]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("iterations", "is_last"), [(100, False), (5000, True)])
def test_two_requests_for_one_solve_are_met_when_each_is(order, iterations, is_last, tmp_path):
    budgets = [{"iterations": "unlimited", "target": 1e-3}, {"iterations": iterations, "target": 0}]
    blocks = [{"game": "kuhn_poker", "algorithm": "cfr", **each} for each in budgets]
    in_threads({"stop_after": "20s", "solve": blocks[::order]})
    alone = parlour.solve(**blocks[is_last], workspace=tmp_path / "alone").iterations[0]
    assert rows("SELECT iterations, target, converged FROM solve_summary") == [(alone, 1e-3, True)]
    assert rows("SELECT iterations_before, iterations_after FROM run_configs") == [(0, alone)]


def test_games_wait_for_their_own_solve_and_not_for_its_batch(run, monkeypatch):
    """The other solve cannot end until games have been played by theirs."""
    monkeypatch.setattr(batches, "_MOST_TASKS", 1)
    played, accept, is_over = threading.Event(), SimulationJob.accept, FullTreeState.is_over.fget

    def take_games(job, *arguments):
        played.set()
        return accept(job, *arguments)

    def is_released(state):
        return played.is_set() if state.budget.is_endless else is_over(state)

    monkeypatch.setattr(SimulationJob, "accept", take_games)
    monkeypatch.setattr(FullTreeState, "is_over", property(is_released))
    other = {**DICE, "faces": 3, "iterations": "unlimited", "target": 0}
    games = {**DICE, "seats": "solved+odds", "games": 10}
    run({"stop_after": "60s", "solve": [other, DICE], "simulate": games})
    assert value("SELECT epoch(finished_at - started_at) FROM runs") < 60
    assert value("SELECT games FROM configs WHERE kind = 'simulate'") == 10


def test_a_sweep_is_planned_once(servers, monkeypatch):
    planned, jobs = [], GamesRequest.jobs
    monkeypatch.setattr(GamesRequest, "jobs", lambda own, s: planned.append(own) or jobs(own, s))
    parlour.run({"simulate": {"game": "shut_the_box", "games": 10, "seed": [1, 2]}})
    assert list(map(len, planned)) == [2]


class Doubling(Goal):
    """Doubles a configuration's games until they number `until`, or fails on the way."""

    def __init__(self, request, until):
        self.requests, self.until = [request], until

    def steps(self, run):
        [request] = self.requests
        while True:
            [(job, _)] = yield [request]
            if job.amount >= int(self.until):
                return
            request = GamesRequest(request.configuration, GamesBudget(2 * job.amount))


class DoublingBlock(Block):
    key, count = "double", 1

    def __init__(self, game, keys, folder):
        self.block, self.until = SimulateBlock(game, {"games": 10}, folder), keys["until"]

    def goals(self):
        return [Doubling(request, self.until) for request in self.block.requests()]


def test_a_new_kind_of_block_needs_only_its_line_in_the_list(run, cli, monkeypatch):
    monkeypatch.setitem(BLOCK_KINDS, "double", DoublingBlock)
    run({"double": {"game": "shut_the_box", "until": 70}})
    assert rows("SELECT asked, games_before, games_after FROM run_configs") == [(80, 0, 80)]
    assert re.search("completed .* double", cli("status").out)

    blocks = [{"game": "shut_the_box", "until": "soon"}, {"game": "the_game", "until": 20}]
    with pytest.raises(parlour.WorkFailed, match=r"shut_the_box .*unexpected ValueError") as failed:
        run({"double": blocks})
    assert rows("SELECT games FROM the_game_summary") == [(20,)]
    Path(str(failed.value).rpartition("log is ")[2].removesuffix(")")).unlink()
