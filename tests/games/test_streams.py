import numba
import numpy as np
import pytest
from scipy.stats import chisquare, kstest

from parlour.games import below, deal_stream, draw, luck_stream, uniform
from parlour.games.contract.engine import root_key


def test_draws_are_the_top_63_bits_of_splitmix64():
    # The first outputs of Vigna's splitmix64.c from the state 0.
    outputs = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [draw(0, counter) for counter in range(3)] == [output >> 1 for output in outputs]


def test_compiled_draws_are_the_plain_ones():
    def draws(key, counter):
        streams = deal_stream(key, counter), luck_stream(key, counter)
        return draw(key, counter), below(key, counter, 65_536), uniform(key, counter), streams

    fast = numba.njit(draws)
    for key in (0, 1, -1, 2**63 - 1, root_key("a game", 3)):
        for counter in (-1, 0, 1, 10**12, 2**63 - 1):
            assert fast(key, counter) == draws(key, counter)


def test_numpy_integers_do_not_overflow():
    assert draw(np.int64(2**62), np.int64(2**62)) == draw(2**62, 2**62)


@pytest.mark.parametrize("bound", [2, 6, 98])
def test_below_is_even(bound):
    counts = np.bincount([below(7, counter, bound) for counter in range(10_000)])
    assert len(counts) == bound
    assert chisquare(counts).pvalue > 1e-3


def test_uniform_is_even_across_neighbouring_keys():
    assert kstest([uniform(key, 0) for key in range(5000)], "uniform").pvalue > 1e-3


def test_games_seeds_and_purposes_have_streams_of_their_own():
    keys = [
        stream(root_key(game, seed), index)
        for stream in (deal_stream, luck_stream)
        for game in ("one", "another")
        for seed in range(20)
        for index in range(20)
    ]
    assert len(set(keys)) == len(keys)
