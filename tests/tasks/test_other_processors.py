"""Solves and searches give the same results on an old processor as on this one."""

import math
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from parlour.games.compiler import exp
from parlour.tasks.solving.logit.arithmetic import exponentials, logarithms_of, solved

OLD_PROCESSOR = {
    "OPENBLAS_CORETYPE": "Nehalem",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2",
    "NUMBA_CPU_NAME": "nehalem",
    "NUMBA_CPU_FEATURES": "",
}
SOLVES = """
from solves import Solve
for options in ({"coins": 3}, {"coins": 2, "hands": "dealt"}):
    found.append(Solve.of("coin_game", **options).run(180, target=0).results)
"""
SEARCH = """
from pathlib import Path
from parlour.tasks.tuning.method import Trial
from parlour.tasks.tuning.space import SearchSpace
method = SearchSpace("the_game", "counter", {"weights": "all"}, Path()).method
for generation in range(20):
    tried = method.next_round(found, "id")
    found += [Trial(values, sum(abs(each - 3) for each in values.values())) for values in tried]
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Only an old x86 can be imitated.")
@pytest.mark.xdist_group("coins")
@pytest.mark.parametrize("program", [SOLVES, SEARCH], ids=["logit", "cma-es"])
def test_the_results_are_the_same_to_the_bit(program):
    exec(program, here := {"found": []})
    support = Path(__file__).parents[1] / "support"
    there = subprocess.check_output(
        [sys.executable, "-c", f"found = []\n{program}\nprint(found)"],
        env=os.environ | OLD_PROCESSOR | {"PYTHONPATH": str(support)},
        text=True,
    )
    assert there.split() == str(here["found"]).split()


def test_the_exponential_is_accurate_and_the_same_compiled_or_not():
    powers = np.random.default_rng(0).uniform(-1, 1, (3, 2000)) * [[1e-3], [2], [708]]
    assert exponentials(powers) == pytest.approx(np.exp(powers), rel=5e-16, abs=0)
    assert exponentials(powers.T).T.tolist() == [list(map(exp, row)) for row in powers.tolist()]
    ends = exponentials(np.array([0, -800, -math.inf, 800, math.nan]))
    np.testing.assert_array_equal(ends, [1, 0, 0, math.inf, math.nan])


def test_the_logarithm_is_accurate():
    numbers = np.geomspace(1, 1e6, 2000).reshape(20, 100).T
    assert logarithms_of(numbers) == pytest.approx(np.log(numbers), rel=5e-16, abs=5e-16)


@pytest.mark.parametrize("size", [1, 2, 3, 7, 30])
def test_linear_equations_are_solved_as_numpy_solves_them(size):
    for *matrix, right in np.random.default_rng(size).normal(size=(10, size + 1, size)):
        found, sign = solved(np.array(matrix), right)
        assert found == pytest.approx(np.linalg.solve(matrix, right), rel=1e-9)
        assert sign == np.linalg.slogdet(matrix).sign
    with pytest.raises(ZeroDivisionError):
        solved(np.zeros((size, size)), np.ones(size))
