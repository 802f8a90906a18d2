"""Work that goes to Dask in batches, on a cluster inside this process."""

import threading
from concurrent.futures import Future

import pytest
from distributed import Client, LocalCluster
from processes import wait_for

from parlour.flows.execution.pools.dask_tasks import DaskTasks
from parlour.tasks import Work

let_go = threading.Event()


def held(number):
    let_go.wait(300)
    return 60 // number


@pytest.fixture
def cluster():
    let_go.clear()
    settings = {"processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    settings["dashboard_address"] = "127.0.0.1:0"
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        yield cluster
        let_go.set()


def test_a_batch_waits_on_the_scheduler_and_each_piece_gets_its_own_outcome(cluster):
    scheduler, results = cluster.scheduler, [Future() for _ in range(8)]
    with Client(cluster.scheduler_address, set_as_default=False) as client:
        tasks = DaskTasks(client)
        pieces = [(Work(held, (number,)), result) for number, result in enumerate(results)]
        DaskTasks(client).send(pieces[:4], None)
        wait_for(lambda: len(scheduler.tasks) == 4)
        tasks.send(pieces[4:6], None)  # Too few for Dask to queue them unasked.
        unwanted = tasks.send(pieces[6:], None)[-1:]
        wait_for(lambda: len(scheduler.queued) == 4)
        assert len(scheduler.task_groups) == 2
        tasks.cancel(unwanted)
        wait_for(lambda: unwanted[0].is_over)
        let_go.set()
        assert isinstance(results[0].exception(120), ZeroDivisionError)
        assert [each.result(120).result for each in results[1:7]] == [60, 30, 20, 15, 12, 10]
        assert not results[7].done()
