import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from parlour.base.spans import grid_blocks, total, union
from parlour.games.contract.registry import simulation_of
from parlour.tasks.estimates import estimate, is_interval_sound
from parlour.tasks.job import Pace, Records
from parlour.tasks.simulation.job import ENDLESS, MissingGames, SimulationJob, judged_at
from parlour.tasks.sweeps.reading import sweep_of_block

MEAN, EXCELLENT, _ = simulation_of("the_game").figures


def run_job(pace, order, **keys):
    """Plays a job's work as a cluster might: several at once, landing in any order."""
    [request] = sweep_of_block("simulate", "the_game", {"strategy": "simple", **keys}).requests
    blocks = list(grid_blocks([range(request.budget.games or ENDLESS)]))
    job = SimulationJob(request.configuration, request.budget, MissingGames(uncounted=blocks))
    out, rows = [], []
    while not job.finished:
        while len(out) < pace.slots and (work := job.next_work(pace)):
            out.append(work)
        work = out.pop(order.randrange(len(out)))
        for each in job.accept(work, work.function(*work.arguments)):
            if isinstance(each, Records) and each.kind == "histograms":
                rows += each.table.to_pylist()
    histogram = Counter()
    for row in rows:
        histogram[row["value"]] += row["games"]
    blocks = {range(row["first_game"], row["first_game"] + row["block_size"]) for row in rows}
    return histogram, blocks


PACES = [Pace(seconds=5, slots=1), Pace(seconds=0.002, slots=7), Pace(seconds=1e-5, slots=3)]


def test_each_game_is_played_once_in_blocks_of_the_grid_whatever_the_pace():
    outcomes = [run_job(pace, random.Random(1), games=3001) for pace in PACES]
    for histogram, blocks in outcomes:
        assert histogram == outcomes[0][0]
        assert union(blocks) == [range(3001)]
        assert total(blocks) == 3001
        assert all(list(grid_blocks([block])) == [block] for block in blocks)


@pytest.mark.slow
def test_precision_stops_at_the_first_judged_count_that_is_narrow_enough_in_any_order():
    outcomes = [run_job(pace, random.Random(n), precision=0.25) for n, pace in enumerate(PACES)]
    histogram = outcomes[0][0]
    assert all(other == histogram for other, _ in outcomes)
    assert estimate(MEAN, histogram).margin <= 0.25
    counts = sorted({judged_at(games) for games in range(1, histogram.total() + 1)})
    assert counts[-1] == histogram.total()
    earlier, _ = run_job(PACES[0], random.Random(0), games=counts[-2])
    assert estimate(MEAN, earlier).margin > 0.25


@pytest.mark.parametrize(("precision", "games", "played"), [(1e-3, 3000, 3000), (50, 9000, 1024)])
def test_precision_has_a_cap_and_a_minimum(precision, games, played):
    histogram, _ = run_job(PACES[1], random.Random(0), precision=precision, games=games)
    assert histogram.total() == played


def test_intervals_are_students_and_wilsons():
    histogram = {0: 3, 5: 10, 12: 7}
    values = list(Counter(histogram).elements())
    student = stats.ttest_1samp(values, 0).confidence_interval()
    wilson = stats.binomtest(13, 20).proportion_ci(method="wilson")
    assert estimate(MEAN, histogram)[1:] == pytest.approx(tuple(student))
    assert estimate(EXCELLENT, histogram) == pytest.approx((65, 100 * wilson[0], 100 * wilson[1]))


# Cards left by `best_full_signals` with `hand_size=14`, in 300,000 games.
RARE = {0: 296507, 1: 2709, 2: 524, 3: 134, 4: 62, 5: 18, 6: 10, 7: 4, 8: 9, 9: 1, 10: 6, 11: 3}
RARE |= {12: 5, 13: 2, 14: 3, 15: 1, 16: 1, 21: 1}


def test_where_precision_stops_on_a_rare_outcome_the_interval_covers_94_in_100():
    values, chances = np.array(list(RARE)), np.array(list(RARE.values())) / 300_000
    luck, covered = np.random.default_rng(0), []
    for _ in range(6000):
        games, histogram = np.zeros(len(values), int), {}
        while not (histogram and is_interval_sound(MEAN, histogram)):
            games += luck.multinomial(judged_at(int(games.sum()) + 1) - games.sum(), chances)
            histogram = dict(zip(RARE, games.tolist(), strict=True))
        _, low, high = estimate(MEAN, histogram)
        covered.append(low <= values @ chances <= high)
    assert np.mean(covered) >= 0.94


def test_precision_waits_for_enough_unusual_games():
    keys = {"strategy": "best_full_signals", "hand_size": 11, "precision": 1}
    histogram, _ = run_job(PACES[0], random.Random(0), **keys)
    assert 500 <= histogram.total() - histogram[0] < 700


def test_an_outcome_that_never_differs_does_not_wait_for_ever():
    assert is_interval_sound(EXCELLENT, {0: 1024})
    assert [is_interval_sound(MEAN, {0: games}) for games in (1024, 2**22)] == [False, True]
