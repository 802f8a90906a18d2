"""The compiled loops of `arithmetic.py`. They change their arrays in place."""

from parlour.games.compiler import exp, kernel
from parlour.games.trees import Floats


@kernel
def exponentiate(cells: Floats) -> None:
    for index in range(len(cells)):
        cells[index] = exp(cells[index])


@kernel
def take_logarithms(fractions: Floats) -> None:
    """For numbers from a half to 1, by the series of 2 artanh((x - 1) / (x + 1))."""
    for index in range(len(fractions)):
        ratio, series = (fractions[index] - 1) / (fractions[index] + 1), 0.0
        for odd in range(35, 0, -2):
            series = series * (ratio * ratio) + 1 / odd
        fractions[index] = 2 * ratio * series


@kernel
def eliminate(rows: Floats) -> float:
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
