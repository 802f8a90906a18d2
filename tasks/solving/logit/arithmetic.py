"""Exponentials, logarithms and linear equations, with the same bits on every processor.

NumPy's differ in the last bit, which can lead a path to another equilibrium. These use only the
operations whose rounding IEEE 754 fixes, in a fixed order.
"""

import math

import numpy as np

from parlour.games.compiler import exp, kernel
from parlour.games.trees import Floats

_LN2 = 0.6931471805599453


def exponentials(powers: Floats) -> Floats:
    results = np.array(powers, order="C")
    _exponentiate(results.reshape(-1))
    return results


def logarithms_of(numbers: Floats) -> Floats:
    """Returns the natural logarithms of some positive numbers."""
    fractions, twos = np.frexp(numbers)
    _take_logarithms(fractions := np.ravel(fractions))
    results: Floats = fractions.reshape(twos.shape) + twos * _LN2
    return results


def length_of(vector: Floats) -> float:
    return math.sqrt((vector * vector).sum())


def solved(matrix: Floats, right: Floats) -> tuple[Floats, float]:
    """Returns the x for which `matrix @ x == right`, and the sign of the matrix's determinant.

    Raises `ZeroDivisionError` if the matrix is singular.
    """
    rows = np.ascontiguousarray(np.column_stack([matrix, right]))
    sign = _eliminate(rows)
    return rows[:, -1].copy(), sign


@kernel
def _exponentiate(cells: Floats) -> None:
    for index in range(len(cells)):
        cells[index] = exp(cells[index])


@kernel
def _take_logarithms(fractions: Floats) -> None:
    """For numbers from a half to 1, by the series of 2 artanh((x - 1) / (x + 1))."""
    for index in range(len(fractions)):
        ratio, series = (fractions[index] - 1) / (fractions[index] + 1), 0.0
        for odd in range(35, 0, -2):
            series = series * (ratio * ratio) + 1 / odd
        fractions[index] = 2 * ratio * series


@kernel
def _eliminate(rows: Floats) -> float:
    """Gaussian elimination with partial pivoting. The last column becomes the solution."""
    size, sign = len(rows), 1.0
    for step in range(size):
        pivot = step
        for row in range(step + 1, size):
            pivot = row if abs(rows[row, step]) > abs(rows[pivot, step]) else pivot
        for column in range(step, size + 1):
            rows[step, column], rows[pivot, column] = rows[pivot, column], rows[step, column]
        sign = -sign if (pivot != step) != (rows[step, step] < 0) else sign
        for row in range(step + 1, size):
            factor = rows[row, step] / rows[step, step]
            for column in range(step + 1, size + 1):
                rows[row, column] -= factor * rows[step, column]
    for step in range(size - 1, -1, -1):
        rows[step, size] /= rows[step, step]
        for row in range(step):
            rows[row, size] -= rows[row, step] * rows[step, size]
    return sign
