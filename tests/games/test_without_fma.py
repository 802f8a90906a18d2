"""On a processor with no fused multiply-add, the net has the same bits and calls no library."""

import os
import platform
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from parlour.games.compiler import HALF_WIDE

PROGRAM = """
import sys
import numba
import numpy as np
from parlour.games.compiler import HALF_WIDE, load_half, multiply_add, store

@numba.njit
def fused(factors, numbers, sums):
    for at in range(0, len(sums), HALF_WIDE):
        store(sums, at, multiply_add(load_half(factors, at), numbers[at], load_half(sums, at)))

given = np.frombuffer(sys.stdin.buffer.read(), np.float32).reshape(3, -1).copy()
fused(*given)
[code] = fused.inspect_asm().values()
assert "fmaf" not in code and "vfmadd" not in code
sys.stdout.buffer.write(given[2].tobytes())
"""


def hard_cases():
    """Sums a hair from halfway between two float32s, at all sizes, and products with zero."""
    luck, shape = np.random.default_rng(0), (120, HALF_WIDE)
    hairs = luck.integers(1, 200, (120, 1)) * 2.0**-23
    sums = luck.choice([-1, 1], shape) * luck.uniform(1, 2, shape)
    sums = (sums * 2.0 ** luck.choice([-140, -126, -20, 0, 60], shape)).astype(np.float32)
    # (1 + hair) * (1 - hair) falls short of 1 by less than float64 keeps of the sum.
    factors = luck.choice([-1, 1], shape) * np.spacing(sums).astype(float) * 2.0**39 * (1 + hairs)
    numbers = np.broadcast_to((1 - hairs) * 2.0**-40, shape).copy()
    factors[80:], numbers[80:] = luck.normal(size=(40, HALF_WIDE)), luck.normal(size=(40, 1))
    numbers[110:] = 0
    return np.array([factors, numbers, sums], np.float32).reshape(3, -1)


def rounded_once(factor, number, added):
    exact = Fraction(factor) * Fraction(number) + Fraction(added)
    near = np.float32(float(exact))
    around = [near, *(np.nextafter(near, np.float32(way)) for way in (-np.inf, np.inf))]
    return min(around, key=lambda n: (abs(Fraction(float(n)) - exact), n.view(np.uint32) % 2))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Other processors all have it.")
def test_a_multiply_add_is_rounded_once_by_vector_instructions():
    given = hard_cases()
    expected = np.array(list(map(rounded_once, *given.tolist())))
    rounded_twice = (given[0].astype(float) * given[1] + given[2]).astype(np.float32)
    assert (rounded_twice != expected).sum() > 500
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        input=given.tobytes(),
        env=os.environ | {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert ran.stdout == expected.tobytes()
