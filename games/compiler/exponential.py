"""The exponential function, with the same bits on every processor, compiled or not.

The C library's and NumPy's differ in the last bit by the instructions that a processor has.
"""

import math

import numpy as np

from parlour.games.compiler.kernels import borrowing

_LOWEST, _HIGHEST = -708.0, 709.0
_POWERS_OF_TWO = np.ldexp(1.0, np.arange(-1022, 1024))
_LN2_HEAD, _LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
"""The head's low bits are zeros, so its product with a whole number is exact."""
_TERMS = tuple(1 / math.factorial(n) for n in range(14))


@borrowing
def exp(power: float) -> float:
    """Returns e to a power, to within two units in the last place. Below -708 it is 0."""
    if not _LOWEST <= power <= _HIGHEST:
        return 0.0 if power < 0 else power * math.inf
    twos = math.floor(power * (1 / _LN2_HEAD) + 0.5)
    rest = power - twos * _LN2_HEAD - twos * _LN2_TAIL
    # Taylor's series, with its odd and even terms summed side by side for speed.
    square, even, odd = rest * rest, _TERMS[12], _TERMS[13]
    for term in range(10, 0, -2):
        even, odd = even * square + _TERMS[term], odd * square + _TERMS[term + 1]
    return float((1 + (rest + square * (even + rest * odd))) * _POWERS_OF_TWO[twos + 1022])
