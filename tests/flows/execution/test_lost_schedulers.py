"""A run waits for a scheduler that it has had, and can be stopped meanwhile."""

import re
import signal

import pytest
from processes import wait_for
from stored import last_run, result_files, results

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]


@pytest.fixture
def under_way(processes, workspace, sweep):
    def start(*options):
        scheduler, address = processes.scheduler()
        processes.worker(address, "first")
        run = processes.parlour("run", sweep, "--scheduler", address, *options)
        wait_for(lambda: result_files(workspace, "histograms"))
        return scheduler, address, run

    return start


def test_a_scheduler_that_is_restarted(processes, under_way, unbroken):
    scheduler, address, run = under_way()
    scheduler.kill()
    run.says("Waiting to reconnect, for up to 10m")
    processes.scheduler(address=address)
    processes.worker(address, "second")
    run.ends_with(0)
    assert "answers again" in run.output
    assert re.search(r"During the run \d workers? joined and 1 left", run.output)
    assert results() == unbroken


@pytest.mark.parametrize("fault", [signal.SIGSTOP, signal.SIGKILL])
def test_ctrl_c_works_while_it_waits(under_way, rerun_is_whole, fault):
    scheduler, _, run = under_way()
    scheduler.send_signal(fault)
    run.says("Waiting to reconnect")
    run.send_signal(signal.SIGINT)
    run.ends_with(130, seconds=15)
    assert last_run("status") == "interrupted"
    assert rerun_is_whole()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--stop-after=15s", "as stop_after has passed"),
        ("--wait-for-workers=12s", "was lost, and has not answered for 12 s"),
    ],
)
def test_the_wait_has_an_end(under_way, rerun_is_whole, option, message):
    scheduler, _, run = under_way(option)
    scheduler.send_signal(signal.SIGSTOP)
    run.ends_with(1, seconds=60)
    assert message in run.output
    assert rerun_is_whole()
