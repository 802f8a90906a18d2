"""The limit on the tiles that one roll may shut."""

import pytest
from shut_the_box_twin import histories
from tables import play, table

import parlour
from parlour.games.shut_the_box.card import card_for
from parlour.games.shut_the_box.options import ShutTheBoxRules

GAME = "shut_the_box"


# The first is Durango Bill's. The others are from a dynamic program apart from Parlour.
@pytest.mark.parametrize(
    ("one_die", "shut_pct"),
    [("total_6_or_less", 7.419435), ("high_tiles_shut", 7.875497), ("never", 5.348829)],
)
def test_the_best_chance_of_shutting_the_box_two_tiles_at_a_time(one_die, shut_pct):
    exact = table(GAME, "optimal_shut", most_tiles=2, one_die=one_die).exact()
    assert 100 * exact["score"][0] == pytest.approx(shut_pct, abs=1e-6)
    assert 100 * exact["optimal_shut"][1] == pytest.approx(shut_pct, abs=1e-6)


def test_a_strategy_that_would_shut_more_cannot():
    played = histories(play(GAME, "longest", 200, most_tiles=2))
    assert {len(tiles) for history in played for tiles in history} == {1, 2}


def test_a_person_advice_and_the_card_keep_to_the_limit(cli):
    state = parlour.start(GAME, most_tiles=2, seed=1)
    with pytest.raises(parlour.BadInput, match="at most 2 tiles"):
        state.play("1 3 4")
    stuck = cli("advise", GAME, "open=1,2,3", "roll=6", "most_tiles=2").out
    assert "No set of at most 2 open tiles adds up to 6" in stuck
    [sets] = card_for(ShutTheBoxRules(most_tiles=2)).tables
    assert sets.rows[5][1] == "6, 5+1, 4+2"


def test_a_limit_under_which_tile_1_cannot_be_shut_is_refused():
    with pytest.raises(ValueError, match="most_tiles of at least 2"):
        ShutTheBoxRules(most_tiles=1, one_die="never")
