import numpy as np
import pytest
from scipy.stats import chisquare
from shut_the_box_twin import Twin
from tables import play, table

from parlour.games.shut_the_box.strategies import STRATEGIES

GAME = "shut_the_box"

# Tiles, one-die rule, strategy, mean score and shut %, from a calculation made apart from Parlour.
REFERENCE = [
    (9, "high_tiles_shut", "random", 20.4142272246, 2.1397186392),
    (9, "high_tiles_shut", "shortest", 11.8006102918, 7.3209683608),
    (9, "high_tiles_shut", "longest", 24.1683543577, 1.0830677804),
    (9, "high_tiles_shut", "greedy", 11.2325276812, 7.5772027999),
    (9, "high_tiles_shut", "optimal_score", 11.0092085932, None),
    (9, "high_tiles_shut", "optimal_shut", None, 9.7613716170),
    (9, "never", "random", 20.4188122282, 2.0393495599),
    (9, "never", "shortest", 11.8333268123, 6.4537253739),
    (9, "never", "longest", 24.1712511273, 1.0374703812),
    (9, "never", "greedy", 11.2694286960, 6.9204349750),
    (9, "never", "optimal_score", 11.1575084442, None),
    (9, "never", "optimal_shut", None, 7.1431622306),
    (9, "total_6_or_less", "random", 20.4042954346, 2.3724316903),
    (9, "total_6_or_less", "shortest", 11.6972102429, 9.0446259534),
    (9, "total_6_or_less", "longest", 24.1671974638, 1.1243228545),
    (9, "total_6_or_less", "greedy", 11.1319088224, 9.5198099030),
    (9, "total_6_or_less", "optimal_score", 11.0211205462, None),
    (9, "total_6_or_less", "optimal_shut", None, 9.7613716170),
    (12, "high_tiles_shut", "random", 49.7016110969, 0.0259430073),
    (12, "high_tiles_shut", "shortest", 35.5263502233, 0.3814065642),
    (12, "high_tiles_shut", "longest", 53.8694628750, 0.0131842283),
    (12, "high_tiles_shut", "greedy", 35.1493858996, 0.3925910937),
    (12, "high_tiles_shut", "optimal_score", 35.0754798799, None),
    (12, "high_tiles_shut", "optimal_shut", None, 0.4749909306),
]
SMALL_BOXES = [
    {"tiles": 7, "sides": 4},
    {"tiles": 6, "sides": 3, "one_die": "total_6_or_less"},
    {"tiles": 5, "sides": 8, "one_die": "never"},
    {"tiles": 1, "sides": 2},
]


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


@pytest.mark.parametrize(("tiles", "one_die", "strategy", "mean_score", "shut_pct"), REFERENCE)
def test_reference_figures(tiles, one_die, strategy, mean_score, shut_pct):
    scores = table(GAME, strategy, tiles=tiles, one_die=one_die).exact()["score"]
    if mean_score is not None:
        assert mean(scores) == pytest.approx(mean_score, abs=1e-9)
    if shut_pct is not None:
        assert 100 * scores[0] == pytest.approx(shut_pct, abs=1e-9)


def test_published_chances_of_shutting_the_box():
    # Durango Bill, and UnaryPlus/shut-the-box-strategy.
    two_dice = table(GAME, "optimal_shut", one_die="never").exact()["score"][0]
    assert round(100 * two_dice, 4) == 7.1432
    assert table(GAME, "optimal_shut").exact()["score"][0] == pytest.approx(
        956177159 / 9795520512, abs=1e-14
    )


@pytest.mark.parametrize("options", SMALL_BOXES, ids=str)
@pytest.mark.parametrize("strategy", ["random", "shortest", "longest", "greedy"])
def test_distribution_agrees_with_the_twin(strategy, options):
    twin = Twin(**options)
    expected = {score: float(chance) for score, chance in twin.scores(strategy, twin.full).items()}
    assert table(GAME, strategy, **options).exact()["score"] == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("options", SMALL_BOXES, ids=str)
def test_the_optimum_is_given_beside_any_strategy(options):
    twin, exact = Twin(**options), table(GAME, "longest", **options).exact()
    assert mean(exact["optimal_score"]) == pytest.approx(-twin.value("optimal_score", twin.full))
    assert mean(exact["optimal_shut"]) == pytest.approx(twin.value("optimal_shut", twin.full))


@pytest.mark.parametrize("options", [{}, {"tiles": 12, "one_die": "total_6_or_less"}], ids=str)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_simulation_fits_the_exact_distribution(strategy, options):
    games = 200_000
    played = play(GAME, strategy, games, **options)
    exact = table(GAME, strategy, **options).exact()
    for metric in ("score", "turns"):
        seen = np.bincount(played[metric], minlength=100)[list(exact[metric])]
        expected = games * np.array(list(exact[metric].values()))
        pooled = np.where(expected < 5, expected.argmax(), np.arange(len(expected)))
        bins = np.unique(pooled, return_inverse=True)[1]
        assert chisquare(np.bincount(bins, seen), np.bincount(bins, expected)).pvalue > 1e-4
