"""`--cluster FILE`: a Dask cluster that is opened for the run."""

from pathlib import Path

import pytest
from stored import last_run, results, write_sweep

LOCAL = 'class = "distributed.LocalCluster"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size = 2", "it must name a class with its package"),
        ('class = "nowhere.Cluster"', "cannot import"),
        ('class = "pathlib.Path"', "is not a Dask cluster class"),
        (LOCAL + "sise = 2", 'Did you mean "size"'),
        (LOCAL + "size = 0", "size must be"),
        (LOCAL + "size = 2\nadapt = { maximum = 2 }", "either size or adapt"),
        (LOCAL + "adapt = { minimum = 1 }", "adapt needs an upper limit"),
        (LOCAL + "adapt = { minimum = 3, maximum = 2 }", "minimum must be"),
        (LOCAL + "adapt = 4", "adapt must be a table"),
        (LOCAL + "[arguments]\nsize = 2", "size belongs above the line [arguments]"),
        ("class = distributed.LocalCluster", "go in quotes"),
    ],
)
@pytest.mark.parametrize("command", [["run"], ["schedule", "--cron", "0 2 * * *"]])
def test_a_mistake_is_named_before_anything_starts(cli, workspace, command, text, message):
    Path("cluster.toml").write_text(text)
    result = cli(*command, write_sweep("games = 10"), "--cluster", "cluster.toml")
    assert (result.status, workspace.exists()) == (2, False)
    assert "cluster.toml: " in result.err
    assert message in result.err


@pytest.mark.slow
@pytest.mark.parametrize("size", ["size = 2", "adapt = { minimum = 0, maximum = 2 }"])
def test_it_is_opened_for_the_run_and_closed_after(processes, prefect, sweep, unbroken, size):
    arguments = "[arguments]\nn_workers = 0\nthreads_per_worker = 1"
    Path("cluster.toml").write_text(f"{LOCAL}{size}\n{arguments}")
    run = processes.parlour("run", sweep, "--cluster", "cluster.toml")
    run.says("games/s")
    assert run.member("cluster.toml")
    run.ends_with(0)
    assert run.family() == []
    assert results() == unbroken


@pytest.mark.slow
def test_a_class_that_refuses_its_arguments_fails_the_run_with_its_reason(
    processes, prefect, sweep
):
    Path("cluster.toml").write_text('class = "dask_jobqueue.SLURMCluster"\nsize = 1')
    run = processes.parlour("run", sweep, "--cluster", "cluster.toml")
    run.ends_with(1)
    assert "the Dask cluster did not start: ValueError: You must specify how much" in run.output
    assert last_run("status") == "failed"
