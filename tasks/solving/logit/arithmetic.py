"""Exponentials, logarithms and linear equations, with the same bits on every processor.

NumPy's differ in the last bit, which can lead a path to another equilibrium. These use only the
operations whose rounding IEEE 754 fixes, in a fixed order.

The coordinator imports this file, so the compiled code is imported only when a call is made.
"""

import math

import numpy as np

from parlour.games.trees import Floats

_LN2 = 0.6931471805599453


def exponentials(powers: Floats) -> Floats:
    from parlour.tasks.solving.logit.arithmetic_kernels import exponentiate

    results = np.array(powers, order="C")
    exponentiate(results.reshape(-1))
    return results


def logarithms_of(numbers: Floats) -> Floats:
    """Returns the natural logarithms of some positive numbers."""
    from parlour.tasks.solving.logit.arithmetic_kernels import take_logarithms

    fractions, twos = np.frexp(numbers)
    take_logarithms(fractions := np.ravel(fractions))
    results: Floats = fractions.reshape(twos.shape) + twos * _LN2
    return results


def length_of(vector: Floats) -> float:
    return math.sqrt((vector * vector).sum())


def solved(matrix: Floats, right: Floats) -> tuple[Floats, float]:
    """Returns the x for which `matrix @ x == right`, and the sign of the matrix's determinant.

    Raises `ZeroDivisionError` if the matrix is singular.
    """
    from parlour.tasks.solving.logit.arithmetic_kernels import eliminate

    rows = np.ascontiguousarray(np.column_stack([matrix, right]))
    sign = eliminate(rows)
    return rows[:, -1].copy(), sign
