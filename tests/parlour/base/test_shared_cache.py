"""Workers that share no disk compile each kernel once between them."""

from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest
from processes import wait_for

from parlour.base import made_once, read_cached, shared_cache, write_cached
from parlour.flows.execution import run_options
from parlour.flows.execution.pools import open_dask_pool
from parlour.games.coin_game import starter
from parlour.tasks.simulation.chunk import Chunk
from parlour.tasks.simulation.worker_calls import play_chunk
from parlour.tasks.sweeps import sweep_of_block


@pytest.fixture
def cluster(processes, tmp_path):
    """A client of two workers with caches of their own, and how often each file is offered."""
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        offers, handlers = Counter(), cluster.scheduler.handlers
        usual = handlers["set_metadata"]
        handlers["set_metadata"] = lambda keys, value: offers.update(keys[1:]) or usual(keys, value)
        for name in "ab":
            own = {"PARLOUR_CACHE": str(tmp_path / name)}
            processes.worker(cluster.scheduler_address, name, env=own)
        with Client(cluster, set_as_default=False) as client:
            yield client, offers


@contextmanager
def a_run_on(client):
    with open_dask_pool(run_options(Path("results"), scheduler=client).cluster, print, print):
        wait_for(lambda: client.get_metadata("parlour-cache", {}))
        yield
    wait_for(lambda: client.get_metadata("parlour-cache") == {})


def on_both(client, function, *arguments):
    futures = [client.submit(function, *arguments, workers=[name], pure=False) for name in "ab"]
    return client.gather(futures)


@pytest.mark.slow
def test_an_engine_a_bot_and_a_plug_in_are_each_compiled_once(cluster, tmp_path):
    client, offers = cluster
    Path("mine.py").write_text(Path(starter.__file__).read_text())
    with a_run_on(client):
        for strategy in ("likeliest", "mine.py:mine"):
            [request] = sweep_of_block("simulate", "coin_game", {"strategy": strategy}).requests
            chunk = Chunk(request.configuration, [range(64)], 9, 0, True, False, 20)
            on_both(client, play_chunk, chunk)
    kept = [{file.stem for file in (tmp_path / name).glob("kernels/*/*.z")} for name in "ab"]
    assert kept[0] == kept[1] == {Path(name).name for name in offers}
    assert sorted(name.partition("-")[0] for name in kept[0]) == [*["answer"] * 4, "play_games"]
    assert set(offers.values()) == {1}


@pytest.mark.slow
def test_neither_a_failure_nor_an_earlier_runs_claim_makes_a_worker_wait(cluster):
    def make(content):
        from parlour.base import shared_cache

        shared_cache._LONGEST_WAIT = 10_000
        with made_once("thing"):
            if content and not read_cached("thing"):
                write_cached("thing", content)
        return read_cached("thing")

    def made_on(worker, content):
        return client.submit(make, content, workers=[worker], pure=False).result(100)

    client, _ = cluster
    with a_run_on(client):
        _, claim = client.submit(shared_cache._fetch, "thing").result()  # It is never released.
        assert claim
    with a_run_on(client):
        found = [made_on("a", None), made_on("b", b"made"), made_on("a", b"made again")]
    assert found == [None, b"made", b"made"]
    client.submit(shared_cache._offer, "late", b"made", None).result()
    assert client.get_metadata("parlour-cache") == {}
