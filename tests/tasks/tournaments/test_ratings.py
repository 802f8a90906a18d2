"""Ratings and their intervals, on made-up results with known strengths."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from parlour.games import Figure
from parlour.tasks.tournaments.mixed_tables import mixed_tables
from parlour.tasks.tournaments.rivals import payoff_leads, rate_by_payoff, rate_rivals
from parlour.tasks.tournaments.rivals import wins_at_mixed_tables
from parlour.tasks.tournaments.shared_deals import rate_by_figure
from parlour.tasks.tournaments.standings import Batches

ELO = np.array([1800, 1600, 1590, 1400, 1110])


def in_batches(scores):
    totals = scores.reshape(*scores.shape[:-1], 50, -1).sum(axis=-1)
    return Batches(np.full(totals.shape, scores.shape[-1] / 50), totals)


def duels(chances, luck, deals=500, *, shared=False):
    """Two games a deal for each pairing. If `shared`, the same luck decides all of them."""
    size = len(chances)
    draws = luck.random((1, 1, 2, deals) if shared else (size, size, 2, deals))
    upper = np.triu(np.ones((size, size)), 1)[..., None]
    scores = (draws < chances[..., None, None]).mean(axis=2) * upper
    batches = in_batches(scores + (upper - scores).transpose(1, 0, 2))
    return batches._replace(deals=batches.deals * (1 - np.eye(size))[..., None])


def by_elo(ratings):
    return 1 / (1 + 10 ** ((ratings - ratings[:, None]) / 400))


def test_known_strengths_are_found_and_close_ones_are_not_told_apart():
    precise = rate_rivals(duels(by_elo(ELO), np.random.default_rng(0), 100_000))
    assert precise.ratings == pytest.approx(ELO, abs=3)
    assert (precise.order, precise.circle) == ([0, 1, 2, 3, 4], [])
    rough = rate_rivals(duels(by_elo(ELO), np.random.default_rng(0), 200))
    assert (rough.is_told_apart[0, 1], rough.is_told_apart[1, 2]) == (True, False)


@pytest.mark.parametrize("shared", [False, True], ids=["independent", "on shared luck"])
def test_intervals_cover_as_they_say(shared):
    luck, chances = np.random.default_rng(1), by_elo(ELO)
    found = [rate_rivals(duels(chances, luck, shared=shared)) for _ in range(400)]
    covered = np.mean([(each.low <= ELO) & (each.high >= ELO) for each in found], axis=0)
    assert covered.min() > 0.92
    assert covered.mean() < 0.975
    pairs = [each.score_low[0, 1] <= 100 * chances[0, 1] <= each.score_high[0, 1] for each in found]
    assert 0.92 < np.mean(pairs) < 0.98


def test_equals_are_seldom_told_apart_and_never_put_in_a_circle():
    luck = np.random.default_rng(2)
    found = [rate_rivals(duels(np.full((12, 12), 0.5), luck, 100)) for _ in range(200)]
    assert 0.02 < np.mean([each.is_told_apart[0, 1:] for each in found]) < 0.07
    assert not any(each.circle for each in found)


def test_a_bot_that_never_wins_has_a_finite_rating():
    chances = np.array([[0, 0.6, 1], [0.4, 0, 1], [0, 0, 0]])
    found = rate_rivals(duels(chances, np.random.default_rng(3), 5000))
    assert np.isfinite([found.ratings, found.low, found.high]).all()
    assert found.order == [0, 1, 2]
    assert found.high[2] - found.low[2] > 100
    assert found.is_told_apart[0, 1]


def test_a_circle_is_found_in_its_order():
    chances = np.array([[0, 0.3, 0.7, 0.9], [0.7, 0, 0.3, 0.9], [0.3, 0.7, 0, 0.9], [0.1] * 4])
    assert rate_rivals(duels(chances, np.random.default_rng(4))).circle in (
        [0, 2, 1],
        [2, 1, 0],
        [1, 0, 2],
    )


def test_on_shared_deals_a_small_lead_shows_through_much_luck():
    figure = Figure(name="mean", metric="score", comment="", higher_is_better=False, verdict="")
    luck, apart = np.random.default_rng(5), []
    for _ in range(300):
        scores = luck.integers(0, 100, 500) + luck.integers(0, 2, (3, 500)) + [[1], [0], [1]]
        histograms = [
            dict(zip(*np.unique(each, return_counts=True), strict=True)) for each in scores
        ]
        found = rate_by_figure(figure, in_batches(scores), histograms)
        assert (found.order[0], found.is_told_apart[1, 0]) == (1, True)
        assert found.low[0] < found.high[1]
        apart.append(found.is_told_apart[0, 2])
    assert 0.02 < np.mean(apart) < 0.08


def mixed(strengths, luck, seats=3, deals=100, *, shared=False, is_a_win=True):
    """A seat wins, or else loses, by its share of the strength."""
    tables = np.array(mixed_tables(len(strengths), seats))
    weights = 10 ** (strengths[tables] / (400 if is_a_win else -400))
    ends = (weights / weights.sum(axis=1, keepdims=True)).cumsum(axis=1)
    draws = luck.random((1 if shared else len(tables), 1, deals))
    named = (draws > ends[..., None]).sum(axis=1)[:, None] == np.arange(seats)[:, None]
    counted = named.reshape(len(tables), seats, 50, -1).sum(axis=-1)
    return wins_at_mixed_tables(tables, counted, np.full(50, deals / 50), is_a_win=is_a_win)


@pytest.mark.parametrize("is_a_win", [True, False], ids=["wins", "losses"])
@pytest.mark.parametrize("shared", [False, True], ids=["independent", "on shared luck"])
def test_intervals_from_mixed_tables_cover_as_they_say(shared, is_a_win):
    luck = np.random.default_rng(6)
    found = [rate_rivals(mixed(ELO, luck, shared=shared, is_a_win=is_a_win)) for _ in range(400)]
    covered = np.mean([(each.low <= ELO) & (each.high >= ELO) for each in found], axis=0)
    assert covered.min() > 0.92
    assert covered.mean() < 0.975


def test_intervals_of_payoffs_from_mixed_tables_cover_as_they_say():
    luck, skills = np.random.default_rng(7), np.array([0.3, 0.1, 0.0, -0.1, -0.3])
    tables = np.array(mixed_tables(5, 3))
    means = skills[tables[:, 0]] - skills[tables[:, 1:]].mean(axis=1)
    truth = [means[tables[:, 0] == entrant].mean() for entrant in range(5)]
    deals, covered = (1 - np.eye(5))[..., None] * np.ones(50), []
    for _ in range(400):
        first_seats = means[:, None] + luck.normal(size=50) + luck.normal(size=(len(tables), 50))
        found = rate_by_payoff(Batches(deals, payoff_leads(tables, first_seats)))
        covered.append((found.low <= truth) & (found.high >= truth))
    assert 0.92 < np.mean(covered, axis=0).min() <= np.mean(covered) < 0.975


def test_intervals_from_a_gauntlet_cover_as_they_say():
    luck, is_rival = np.random.default_rng(8), np.isin(range(5), [1, 3])
    meet = (is_rival[:, None] != is_rival)[..., None]
    played = (duels(by_elo(ELO), luck, shared=True) for _ in range(400))
    found = [rate_rivals(Batches(each.deals * meet, each.totals * meet)) for each in played]
    covered = np.mean([(each.low <= ELO) & (each.high >= ELO) for each in found], axis=0)
    assert 0.92 < covered.min() <= covered.mean() < 0.975


@pytest.mark.parametrize(
    ("entrants", "seats"), [(4, 3), (6, 4), (7, 3), (8, 3), (9, 5), (13, 6), (30, 3), (30, 4)]
)
def test_mixed_tables_are_balanced_over_seats_and_company(entrants, seats):
    tables = mixed_tables(entrants, seats)
    assert len(set(tables)) == len(tables) <= max(120, entrants * (entrants - 1))
    assert {len(set(table)) for table in tables} == {seats}
    sat = Counter(place for table in tables for place in enumerate(table))
    assert (len(sat), len(set(sat.values()))) == (entrants * seats, 1)
    met = Counter(pair for table in tables for pair in permutations(table, 2))
    assert (len(met), len(set(met.values()))) == (entrants * (entrants - 1), 1)
    judged = mixed_tables(entrants, seats, by_first_seat=True)
    after_first = Counter((table[0], other) for table in set(judged) for other in table[1:])
    assert (len(after_first), len(set(after_first.values()))) == (len(met), 1)
