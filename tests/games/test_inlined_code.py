"""Helpers get no machine code of their own, and work in kernels all the same."""

import numba
from numba.core import event

from parlour.games.compiler import borrowing, compiled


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

    numba.njit(lambda number: say(number))(3)
    assert capsys.readouterr().out == "holding 3 [3]\n"
