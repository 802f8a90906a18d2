"""Clusters of several hosts, with the timeouts of the compose file, on a network that fails."""

import re
import time
from pathlib import Path

import numpy as np
import pytest
import yaml
from hosts import Network
from processes import wait_for
from stored import result_files, results, rows, write_sweep

import parlour

pytestmark = pytest.mark.slow
COMPOSE = yaml.safe_load((Path(__file__).parents[3] / "docker-compose.yml").read_text())
PATIENT = COMPOSE["x-patient"]
"""Its timeouts. Its keys are files in a container, and test_compose.py tries those."""
QUIET = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
OUTAGE = 35


class Cluster:
    def __init__(self, processes, workers):
        self.network = Network(processes)
        self.coordinator, self.scheduler = self.network.host(), self.network.host()
        self.hosts = [self.network.host() for _ in range(workers)]
        self.address = f"tcp://{self.scheduler.address}:8786"
        command = ["dask", "scheduler", "--host", self.address, *QUIET]
        self.scheduler.start(*command, env=PATIENT)
        self.workers = [self._worker(host) for host in self.hosts]
        for worker in self.workers:
            worker.says("Registered to")

    def _worker(self, host):
        own = ["--host", host.address, "--name", host.port, "--nthreads", 1, *QUIET]
        return host.start("dask", "worker", self.address, *own, env={**PATIENT, "IS_WORKER": "1"})

    def run(self, sweep):
        return self.coordinator.start("parlour", "run", sweep, "--scheduler", self.address)

    def cut_off_for_a_while(self, host):
        self.network.cut_off(host)
        time.sleep(OUTAGE)
        self.network.reconnect(host)


@pytest.mark.parametrize("victim", ["scheduler", "coordinator"])
def test_a_scheduler_that_is_silent_for_a_while(processes, workspace, sweep, unbroken, victim):
    cluster = Cluster(processes, workers=1)
    run = cluster.run(sweep)
    wait_for(lambda: result_files(workspace, "histograms"))
    cluster.cut_off_for_a_while(getattr(cluster, victim))
    run.ends_with(0)
    assert re.search(
        r"scheduler at \S+ does not answer.* for up to 10m.*answers again", run.output, re.S
    )
    assert results() == unbroken


def test_a_worker_that_is_cut_off_comes_back(processes, workspace, sweep, unbroken):
    cluster = Cluster(processes, workers=1)
    run = cluster.run(sweep)
    wait_for(lambda: result_files(workspace, "histograms"))
    cluster.cut_off_for_a_while(cluster.hosts[0])
    run.ends_with(0)
    assert re.search(r"worker port3 \S+ does not answer.*port3 \S+ answers again", run.output, re.S)
    assert cluster.workers[0].poll() is None
    assert results() == unbroken


def test_workers_that_cannot_reach_each_other_each_get_the_data(processes, tmp_path):
    Path("mine.py").write_text(
        "import os, pathlib, time\nimport numpy as np\n"
        "from parlour.games.the_game import *\n"
        'REACH = np.load(pathlib.Path(__file__).with_name("reach.npy"))\n'
        f"SEEN = {str(tmp_path / 'seen')!r}\n"
        "def meet(view):\n"
        "    if 'IS_WORKER' in os.environ:  # The coordinator tries a few games too.\n"
        "        os.makedirs(f'{SEEN}/{os.getppid()}', exist_ok=True)\n"
        "        time.sleep(0.001 * (len(os.listdir(SEEN)) < 2))\n"
        "    return play_close_card(view, int(REACH[0]))\n"
        "mine = Ruleset(moves=[play_trick, meet, stop_if_allowed, play_smallest_gap])\n"
    )
    np.save("reach.npy", [2])
    cluster = Cluster(processes, workers=2)
    cluster.network.keep_apart(*cluster.hosts)
    run = cluster.run(write_sweep('strategy = "mine.py:mine"\nplayers = 2\ngames = 400'))
    run.ends_with(0)
    for worker in cluster.workers:
        assert any((tmp_path / "seen" / str(each.pid)).exists() for each in worker.family())
    parlour.simulate("the_game", strategy="simple(reach=2)", players=2, games=400)
    assert rows("SELECT count(*) FROM the_game_summary GROUP BY games, mean_cards_left") == [(2,)]
