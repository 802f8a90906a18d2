"""`--cluster FILE`: a Dask cluster that is opened for the run."""

from contextlib import AbstractContextManager
from pathlib import Path

import pytest
from processes import BIN
from stored import last_run, results, write_sweep

from parlour.flows.execution.pools.cluster_kinds import ClusterRecipe
from parlour.flows.execution.pools.cluster_opening import opened

LOCAL = 'class = "distributed.LocalCluster"\n'
SLURM = 'class = "dask_jobqueue.SLURMCluster"\n'
SSH = 'class = "distributed.SSHCluster"\n'
HOSTS = '[arguments]\nhosts = ["127.0.0.1", "127.0.0.1"]\n'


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
        (LOCAL + "[arguments]\nmemory_limt = 1", 'Did you mean "memory_limit"'),
        (LOCAL + "[arguments]\nscheduler_kwargs = { idle_timout = 1 }", 'mean "idle_timeout"'),
        (LOCAL + "adapt = { maximum = 2, minimun = 1 }", 'adapt: unknown argument "minimun"'),
        (SLURM + "[arguments]\nwaltime = 1", 'Did you mean "walltime"'),
        (SLURM + "[arguments]\nscheduler_options = 1", "scheduler_options: it must be a table"),
        (SSH + HOSTS + "worker_options = { ntreads = 1 }", 'Did you mean "nthreads"'),
        (SSH + HOSTS + "connect_options = { usernme = 1 }", 'Did you mean "username"'),
        (SSH + HOSTS + "connect_options = [{}]", "one for each host"),
        (SSH + "size = 2\n" + HOSTS, "its hosts decide"),
        (SSH, "hosts must list"),
    ],
)
@pytest.mark.parametrize(
    "command", [["run", "--dry-run"], ["run"], ["schedule", "--cron", "0 2 * * *"]]
)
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


@pytest.mark.parametrize(
    "text",
    [
        LOCAL + "adapt = { maximum_cores = 2, wait_count = 1, memory_ratio = 2 }",
        LOCAL + "[arguments]\nresources = { GPU = 1 }\nenv = {}\nlocal_directory = '.'",
        SLURM + "adapt = { maximum_jobs = 2 }\n[arguments]\nqueue = 'a'\ndeath_timeout = 9",
        SSH + HOSTS + "worker_options = { n_workers = 2 }\nconnect_options = { port = 22 }",
    ],
)
def test_arguments_that_a_class_passes_on_are_taken(cli, text):
    Path("cluster.toml").write_text(text)
    result = cli("run", write_sweep("games = 10"), "--cluster", "cluster.toml", "--dry-run")
    assert result.status == 0, result.err


@pytest.mark.slow
@pytest.mark.parametrize("size", ["size = 1", "adapt = { maximum = 1 }"])
def test_a_worker_that_refuses_a_value_fails_the_run_with_its_reason(
    processes, prefect, sweep, size
):
    arguments = "[arguments]\nn_workers = 0\nlifetime = 'ages'"
    Path("cluster.toml").write_text(f"{LOCAL}{size}\n{arguments}")
    run = processes.parlour("run", sweep, "--cluster", "cluster.toml")
    run.ends_with(1)
    assert "ages" in run.output


class KubeCluster(AbstractContextManager):
    """Has the name and the argument of dask-kubernetes's class, which needs a Kubernetes."""

    def __init__(self, name):
        self.name = name

    def __exit__(self, *_):
        pass


@pytest.mark.parametrize("name", ["parlour", "n" * 53])
def test_two_runs_of_one_kubernetes_file_have_a_cluster_each(tmp_path, name):
    wanted = ClusterRecipe(KubeCluster, {"name": name, "security": False})
    with opened(wanted, tmp_path, "") as one, opened(wanted, tmp_path, "") as other:
        assert one.name != other.name
        assert one.name.startswith(name[:40])
        assert len(f"{one.name}-scheduler") <= 63


@pytest.mark.slow
def test_a_run_whose_jobs_are_all_refused_fails_with_the_queues_words(processes, prefect, sweep):
    (sbatch := Path("refusing/sbatch").absolute()).parent.mkdir()
    sbatch.write_text("#!/bin/sh\necho 'Invalid account' >&2; exit 1")
    sbatch.chmod(0o755)
    arguments = "cores = 1\nmemory = '1GB'\nscheduler_options = { host = '127.0.0.1' }"
    Path("cluster.toml").write_text(f"{SLURM}size = 1\n[arguments]\n{arguments}")
    options = ["--cluster", "cluster.toml", "--wait-for-workers", "1s"]
    run = processes.parlour("run", sweep, *options, env={"PATH": f"{sbatch.parent}:{BIN}"})
    run.ends_with(1)
    assert "Invalid account" in last_run("error")
