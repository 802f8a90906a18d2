"""What each kind of job has done is stored when its run is told to stop."""

from concurrent.futures import Future
from functools import partial

import pytest
from stored import last_run, rows, value

from parlour.base import RunCancelled
from parlour.flows.execution import Watcher, dispatcher, run_in_threads, run_options
from parlour.flows.execution.pools import threads
from parlour.flows.execution.run import open_run
from parlour.flows.planning import Plan
from parlour.tasks import Pace
from parlour.tasks.sweeps import sweep_of_block
from parlour.warehouse import workspace_at

pytestmark = [pytest.mark.usefixtures("workspace"), pytest.mark.xdist_group("learning")]
SMALL = {"dice": 2, "faces": 4}


@pytest.fixture
def stopped(monkeypatch):
    """Runs a block in small pieces, and stops it as Ctrl-C does once a job has come so far."""

    def run(kind, game, keys, is_far_enough):
        stop, land = Future(), dispatcher.Dispatcher._land

        def land_and_stop(self, future):
            land(self, future)
            if not stop.done() and any(is_far_enough(job) for job in self.tickets):
                stop.set_result("Interrupted.")

        plan = Plan(sweep_of_block(kind, game, keys), workspace_at(None))
        with monkeypatch.context() as patch:
            patch.setattr(dispatcher.Dispatcher, "_land", land_and_stop)
            patch.setattr(dispatcher.Dispatcher, "_pace", lambda _: Pace(0.002, 1))
            patch.setattr(dispatcher, "_SECONDS_TO_STORE", 300)  # The write-up may need compiling.
            with pytest.raises(RunCancelled):
                _work_through(plan, stop)
        assert last_run("status") == "interrupted"
        return plan.first[0].job

    return run


def _work_through(plan, stop):
    with open_run(plan, Watcher(), partial(threads, 1), stop) as run:
        for batch in run.batches():
            run.start(batch)


def finish(kind, game, keys, workspace=None):
    run_in_threads(sweep_of_block(kind, game, keys), run_options(workspace)).raise_any_error()


@pytest.mark.parametrize("games", [20, 1020])
def test_a_training_stores_every_game_that_it_counts(stopped, cli, games):
    keys = {**SMALL, "games": 3000}
    stopped("train", "liars_dice", keys, lambda job: job.games_played >= games)
    assert games <= value("SELECT games FROM trainings") == last_run("games_played") < 3000
    is_tested = value("SELECT test_games FROM trainings") > 0
    assert ("has not been tested" in " ".join(cli("summary").out.split())) != is_tested
    assert cli("report").status == 0

    for workspace in (None, "whole"):
        finish("train", "liars_dice", keys, workspace)
    for query in ("SELECT weights FROM trainings", "SELECT * EXCLUDE seconds FROM training_curve"):
        assert rows(query) == rows(query, "whole")


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("kuhn_poker", {"algorithm": "cfr"}),
        ("liars_dice", {"algorithm": "growing", "dice": 1, "faces": 4}),
        ("coin_game", {"algorithm": "logit", "players": 3, "coins": 2}),
    ],
)
def test_a_solve_stores_how_far_it_has_come(stopped, game, keys):
    endless = {**keys, "iterations": "unlimited", "target": 0}
    job = stopped("solve", game, endless, lambda job: job.needs_worker_to_store)
    assert value("SELECT iterations FROM solve_summary") == job.amount > 0
    assert job.finished


def test_a_search_goes_on_from_the_games_of_its_unfinished_trials(stopped):
    keys = {"strategy": "simple", "strategy.reach": "0..9", "trials": 2, "games": 5000}
    stopped("tune", "the_game", keys, lambda job: job.games_played)
    before = last_run("games_played")
    for workspace in (None, "whole"):
        finish("tune", "the_game", keys, workspace)
    assert 0 < before == value("SELECT games_played FROM runs", "whole") - last_run("games_played")
    assert rows("SELECT label, value FROM trials") == rows(
        "SELECT label, value FROM trials", "whole"
    )


def test_a_counter_stores_every_game_that_it_counts(stopped):
    keys = {"strategy": "odds", "dice": 1, "faces": 2, "games": "1b"}
    stopped("exploit", "liars_dice", keys, lambda job: job.games_played)
    assert 0 < value("SELECT games FROM exploits") == last_run("games_played")
