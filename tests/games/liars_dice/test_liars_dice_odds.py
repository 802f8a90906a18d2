from itertools import product

import numba
import pytest

from parlour.games.liars_dice import chance_called, chance_true, chance_true_given_bid


# Worked out apart from Parlour, from the formulas in docs/liars-dice.md.
@pytest.mark.parametrize(
    ("n", "m", "a", "k", "p", "s", "plain", "given"),
    [
        (10, 5, 1, 3, 1 / 6, 5, 0.1962448560, 0.5856686721),
        (20, 5, 2, 5, 1 / 6, 4, 0.4677751335, 0.5989277339),
        (20, 5, 2, 8, 1 / 3, 5, 0.3816281616, 0.5084940405),
        (60, 5, 0, 10, 1 / 6, 5, 0.4362742867, 0.4610855881),
    ],
)
def test_the_odds_table(n, m, a, k, p, s, plain, given):
    assert chance_true(n, m, a, k, p) == pytest.approx(plain, abs=1e-10)
    assert chance_true_given_bid(n, m, a, k, p, s) == pytest.approx(given, abs=1e-10)


@pytest.mark.parametrize(("faces", "good"), [(4, 1), (3, 2), (2, 2)])
@pytest.mark.parametrize("k", range(1, 7))
def test_the_odds_against_every_roll(faces, good, k):
    n, m, s, p = 6, 2, 3, good / faces

    def every_roll(dice):
        return [sum(die < good for die in roll) for roll in product(range(faces), repeat=dice)]

    def share(dice, needed):
        return sum(found >= needed for found in every_roll(dice)) / faces**dice

    safety = [share(n - s, k - held) for held in every_roll(s)]
    for a in range(m + 1):
        assert chance_true(n, m, a, k, p) == pytest.approx(share(n - m, k - a))
        truth = [share(n - m - s, k - a - held) for held in every_roll(s)]
        given = sum(w * t for w, t in zip(safety, truth, strict=True)) / sum(safety)
        assert chance_true_given_bid(n, m, a, k, p, s) == pytest.approx(given)
    called = sum(chance < 0.4 for chance in safety) / len(safety)
    assert chance_called(n, s, k, p, 0.4) == pytest.approx(called)


def test_compiled_code_gets_the_same_odds():
    def odds(k):
        return (
            chance_true(20, 5, 2, k, 1 / 6),
            chance_true_given_bid(20, 5, 2, k, 1 / 6, 4),
            chance_called(20, 5, k, 1 / 6, 0.3),
        )

    assert numba.njit(odds)(5) == pytest.approx(odds(5), abs=1e-13)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((10, 5, 6, 3, 0.5, 5), "matching dice"),
        ((10, 5, 1, 3, 0.5, 6), "must fit within the dice in play"),
        ((10, 5, 1, 3, 6, 5), "at most 1"),
    ],
)
def test_impossible_tables_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        chance_true_given_bid(*arguments)
