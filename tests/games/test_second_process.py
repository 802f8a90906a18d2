"""A second process compiles what the first will need, and only if there is compiling to do."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from processes import wait_for

from parlour.games.coin_game import engine
from parlour.games.compiler import compiling_ahead, disk_cache, kernel, second_process
from parlour.tasks.simulation import compile_engine, compile_kernels
from parlour.tasks.sweeps import sweep_of_block


def one():
    return 1


@pytest.fixture
def started(tmp_path, monkeypatch):
    """The second processes so far, which share a new cache with this one."""
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path))
    monkeypatch.setattr("parlour.base.user_cache.cache_folder", lambda: tmp_path)
    children, usual = [], second_process.start_child

    def start(*arguments, **options):
        children.append(usual(*arguments, **options))
        return children[-1]

    monkeypatch.setattr(second_process, "start_child", start)
    return children


def test_the_engine_that_it_compiles_is_the_one_that_is_played(started, tmp_path, monkeypatch):
    [request] = sweep_of_block("simulate", "coin_game", {"strategy": "likeliest"}).requests
    with compiling_ahead(partial(compile_engine, request.configuration)):
        kernel(one)()
        wait_for(lambda: started[0].poll() is not None)
    assert {file.name.partition("-")[0] for file in tmp_path.rglob("*.z")} >= {"play_games"}
    assert not list(tmp_path.rglob("answer-*"))
    unloaded = disk_cache.cached_kernel(engine.play_games.py_func, engine.play_games._cache._key)
    monkeypatch.setattr("parlour.games.coin_game.table.play_games", unloaded)
    compile_kernels(request.configuration)
    assert (len(unloaded.stats.cache_hits), len(unloaded.stats.cache_misses)) == (1, 0)


def test_it_starts_once_and_only_for_compiling_and_ends_with_the_work(started):
    never_ends = partial(time.sleep, 1000)
    with compiling_ahead(never_ends):
        kernel(one)()
        kernel(lambda: 2)()
    with compiling_ahead(never_ends):
        kernel(one)()
        with ThreadPoolExecutor() as others:
            others.submit(kernel(lambda: 4)).result()
    kernel(lambda: 3)()
    assert [child.poll() is None for child in started] == [False]
