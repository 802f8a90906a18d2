"""The manual's SLURM recipe, on Debian's SLURM, on a host of its own."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from hosts import Network
from processes import wait_for
from stored import result_files, results, rows, write_sweep

import parlour

pytestmark = pytest.mark.slow
PAGE = (Path(__file__).parents[3] / "docs" / "cluster.md").read_text()
[RECIPE] = re.findall(r"^```toml\n(# slurm.toml\n.*?)^```", PAGE, re.M | re.S)
[COMMAND] = re.findall(r"^\$ (parlour run \S+ --cluster slurm.toml.*)", PAGE, re.M)
SETTINGS = """
ClusterName=test
SlurmctldHost={name}({address})
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
KillWait=3
NodeName={name} NodeAddr={address} CPUs=4 RealMemory=64000
PartitionName=all Nodes=ALL Default=YES
"""
SLOWED = """
import os, time
from parlour.games import Memory
from parlour.games.the_game import *

def linger(view, memory: Memory):
    if not memory[0] and not os.path.exists({go!r}):
        time.sleep(0.2)
    memory[0] = 1
    return PASS

mine = Ruleset(moves=[linger, play_trick, play_close_card, stop_if_allowed, play_smallest_gap])
"""


class Slurm:
    """One node, with room for one of the recipe's jobs at a time."""

    def __init__(self, processes, folder):
        self.host, file = Network(processes).host(), folder / "slurm.conf"
        name, self.env = socket.gethostname().partition(".")[0], {"SLURM_CONF": str(file)}
        file.write_text(SETTINGS.format(name=name, address=self.host.address, folder=folder))
        (folder / "key").write_bytes(os.urandom(128))
        places = {
            "key-file": "key",
            "socket": "munge.socket",
            "pid-file": "pid",
            "seed-file": "seed",
        }
        self.host.start("munged", "-F", "-f", *(f"--{k}={folder / v}" for k, v in places.items()))
        wait_for((folder / "munge.socket").exists)
        self.controller = self.host.start("slurmctld", "-D", env=self.env)
        self.host.start("slurmd", "-D", env=self.env)
        wait_for(lambda: self.ask("sinfo", "-h", "-o", "%T") == ["idle"], 60, "the node")

    def ask(self, *command):
        done = subprocess.run(
            [*self.host.entering, *command],
            env=os.environ | self.env,
            capture_output=True,
            text=True,
        )
        return done.stdout.split()

    def jobs(self, state):
        return self.ask("squeue", "-h", "-o", "%i", "-t", state)

    def run_the_recipe(self, recipe):
        Path("slurm.toml").write_text(recipe)
        # Dask gives a job's workers 15 s to come back.
        hasty = {"DASK_DISTRIBUTED__DEPLOY__LOST_WORKER_TIMEOUT": "2s"}
        return self.host.start(*COMMAND.split(), env=self.env | hasty)


@pytest.fixture
def slurm(processes):
    if not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
        pytest.skip("needs Debian's slurmctld, slurmd, slurm-client and munge")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # A short path.
        started = Slurm(processes, Path(folder))
        yield started
        started.ask("scancel", "--partition", "all")
        wait_for(lambda: not started.jobs("RUNNING,COMPLETING"), 60, "the jobs to end")


def job_logs():
    return list(Path("slurm-logs").glob("*.err"))


def test_a_small_sweep_gets_a_worker_and_gives_it_back(slurm):
    write_sweep("games = 1000")
    run = slurm.run_the_recipe(RECIPE)
    run.ends_with(0)
    assert "Warning" not in run.output
    assert "Dask dashboard: http://127.0.0.1:" in run.output
    assert re.search("Start worker at: +tls://", "".join(map(Path.read_text, job_logs())))
    assert not list(Path().glob(".dask-jobqueue*"))
    assert not slurm.jobs("PENDING,RUNNING")
    parlour.simulate("the_game", games=1000, workspace="here")
    assert results() == results("here")


def test_jobs_that_end_at_their_walltime_are_replaced(slurm, tmp_path):
    Path("mine.py").write_text(SLOWED.format(go=str(tmp_path / "go")))
    write_sweep('strategy = "mine.py:mine"\nplayers = 1\ngames = 2500')
    run = slurm.run_the_recipe(re.sub('walltime = ".*"', 'walltime = "00:01:00"', RECIPE))
    wait_for(lambda: slurm.jobs("TIMEOUT") or run.poll() is not None, 240, "a job's walltime")
    Path("go").touch()
    run.ends_with(0, seconds=300)
    joined, left = re.search(
        r"During the run (\d+) workers joined and (\d+) left", run.output
    ).groups()
    assert int(joined) > int(left) > 0
    assert slurm.jobs("TIMEOUT")
    assert not slurm.jobs("PENDING,RUNNING")
    parlour.simulate("the_game", strategy="simple", players=1, games=2500)
    same = "SELECT count(*) FROM the_game_games GROUP BY game_index, cards_left"
    assert rows(same) == [(2,)] * 2500


@pytest.mark.parametrize("size", ["size = 2", "adapt = { minimum = 0, maximum = 3 }"])
def test_a_job_of_two_processes_is_sent_again_when_refused_stillborn_or_cancelled(
    slurm, workspace, size
):
    def workers_that_joined():
        return sum(log.read_text().count("Registered to") for log in job_logs())

    write_sweep('games = "unlimited"')
    recipe = re.sub("adapt = .*", size, RECIPE).replace("processes = 1", "processes = 2")
    prologue = "job_script_prologue = ['test -e mended || exit 1']\n"
    slurm.ask("scontrol", "update", "PartitionName=all", "State=DRAIN")
    run = slurm.run_the_recipe(recipe + prologue)
    run.says("will be tried again: sbatch: error: Batch job submission failed")
    slurm.ask("scontrol", "update", "PartitionName=all", "State=UP")
    run.says("A job ended before any worker of it joined. Its log is in slurm-logs.")
    Path("mended").touch()
    wait_for(lambda: result_files(workspace, "histograms"), 240)
    wait_for(lambda: workers_that_joined() == 2)
    [first] = slurm.jobs("PENDING,RUNNING")
    assert not slurm.jobs("CANCELLED")
    slurm.ask("scancel", first)
    wait_for(lambda: workers_that_joined() == 4, what="the job's replacement")
    run.send_signal(signal.SIGINT)
    run.ends_with(130)
    assert run.output.count("will be tried again") == 1
    assert not slurm.jobs("PENDING,RUNNING")
