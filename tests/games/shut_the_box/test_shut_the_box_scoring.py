"""The three ways of scoring."""

import pytest
from shut_the_box_twin import Twin, histories
from tables import play, table

from parlour.games.shut_the_box import Policy
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import box_for

GAME = "shut_the_box"


def mean_of(chances):
    return sum(value * chance for value, chance in chances.items())


@pytest.mark.parametrize(("scoring", "score"), [("sum", 13), ("count", 3), ("digits", 1210)])
def test_tiles_1_2_and_10(scoring, score):
    assert box_for(ShutTheBoxRules(tiles=12, scoring=scoring)).scores[0b1000000011] == score


# Worked out independently of Parlour, for the rules as the manual states them.
@pytest.mark.parametrize(
    ("tiles", "scoring", "optimum"),
    [
        (9, "sum", 11.009208593217634),
        (9, "count", 2.1533857901077713),
        (9, "digits", 14761.332236645721),
        (12, "sum", 35.07547987990517),
        (12, "count", 4.34775210904347),
        (12, "digits", 14218295605.614752),
    ],
)
def test_optimal_score_plays_for_the_scoring_in_force(tiles, scoring, optimum):
    exact = table(GAME, "optimal_score", tiles=tiles, scoring=scoring).exact()
    assert mean_of(exact["score"]) == pytest.approx(optimum, rel=1e-12)
    assert exact["optimal_score"] == exact["score"]


@pytest.mark.parametrize("scoring", ["count", "digits"])
def test_scores_agree_with_the_twin(scoring):
    twin, options = Twin(tiles=7, scoring=scoring), {"tiles": 7, "scoring": scoring}
    exact, played = table(GAME, "greedy", **options).exact(), play(GAME, "random", 200, **options)
    assert exact["score"] == pytest.approx(dict(twin.scores("greedy", twin.full)))
    assert mean_of(exact["optimal_score"]) == pytest.approx(-twin.value("optimal_score", twin.full))
    left = [twin.full.difference(*history) for history in histories(played)]
    assert played["score"].tolist() == list(map(twin.score, left))


def test_a_strategy_sees_the_score_that_a_choice_leaves():
    by_score = Policy(lambda choice: -choice.score)
    found, expected = (
        table(GAME, each, tiles=6, scoring="count", interpreted=True).endings()
        for each in (by_score, "longest")
    )
    assert found == expected


def test_digits_take_twelve_tiles_at_most(cli, workspace):
    result = cli("simulate", GAME, "scoring=digits", "tiles=13", "sides=8")
    assert (result.status, workspace.exists()) == (2, False)
    assert "scoring=digits takes at most 12 tiles, got 13" in result.err
