"""Helpers get no machine code of their own, and work in kernels all the same."""

import sys

import numba
import numpy as np
import pytest
from numba.core import event
from numba.core.codegen import JITCodeLibrary

from parlour.games.compiler import borrowing, compiled, kernel
from parlour.games.nets.net import Decisions


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("parlour.base.user_cache.cache_folder", lambda: tmp_path)


def test_only_the_kernel_is_built(monkeypatch):
    @compiled
    def counted(number):
        return len(np.zeros((number, 2), np.int16))

    @kernel
    def outer(number):
        return counted(number) + max(number, 1)

    kernel(lambda: 0)()  # Numba builds its own runtime once.
    built, usual = [], JITCodeLibrary._finalize_specific
    monkeypatch.setattr(JITCodeLibrary, "_finalize_specific", lambda x: built.append(x) or usual(x))
    assert outer(3) == 6
    assert [library.name for library in built] == [outer.py_func.__qualname__]


def test_a_named_tuple_goes_in_and_out_whole_and_its_arrays_are_let_go():
    @compiled
    def shortened(given):
        return Decisions(given.contexts[1:], given.rows, given.stride + 1, given.starts)

    cells = np.arange(3, dtype=np.float32)
    given = Decisions(cells, cells, 1, np.zeros(1, np.int64))
    twice = kernel(lambda given: shortened(shortened(given)))
    found = twice(given)
    assert (found.contexts.tolist(), found.rows.tolist(), found.stride) == ([2], [0, 1, 2], 3)
    holders = sys.getrefcount(cells)
    twice(given)
    assert sys.getrefcount(cells) == holders


def test_a_helper_is_lowered_once_whatever_calls_it():
    @borrowing
    def halved(number):
        return number // 2

    @compiled
    def quartered(number):
        return halved(halved(number))

    with event.install_recorder("numba:run_pass") as passes:
        assert numba.njit(lambda number: halved(number) + quartered(number))(8) == 6
    begun = [each.data for _, each in passes.buffer if each.is_start]
    lowered = [each["qualname"] for each in begun if each["name"].startswith("native_lowering")]
    assert lowered.count(halved.__qualname__) == 1


def test_a_helper_that_needs_python_can_reach_it(capsys):
    @compiled
    def say(number):
        print("holding", number, [number])

    kernel(lambda number: say(number))(3)
    numba.njit(lambda number: say(number))(4)  # A user's own, after the helper is compiled.
    assert capsys.readouterr().out == "holding 3 [3]\nholding 4 [4]\n"
