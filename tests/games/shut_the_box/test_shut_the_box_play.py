import math

import numpy as np
import pytest
from pydantic import ValidationError
from shut_the_box_twin import Twin, histories
from tables import play, table

from parlour.games import IllegalMove, deal_stream, rule
from parlour.games.contract.engine import root_key
from parlour.games.shut_the_box import Choice, Policy, count, has, highest, total
from parlour.games.shut_the_box.engine import roll_dice
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import EITHER, box_for, legal_sets, prospects
from parlour.games.shut_the_box.strategies import STRATEGIES
from parlour.games.shut_the_box.view import RATE, listed

GAME = "shut_the_box"


def as_set(tiles):
    return sum(1 << tile - 1 for tile in tiles)


def best_sets(strategy, open_tiles, roll):
    box, position = box_for(ShutTheBoxRules()), as_set(open_tiles)
    (rate,) = STRATEGIES[strategy].rules[RATE]
    ratings = {}
    for tiles in legal_sets(box, position, roll):
        left = position - tiles
        ratings[tiles] = rate(
            Choice(9, 6, position, roll, tiles, left, prospects(box, left, EITHER))
        )
    return sorted(listed(tiles) for tiles in ratings if ratings[tiles] == max(ratings.values()))


@pytest.mark.parametrize(
    ("strategy", "open_tiles", "roll", "picks"),
    [
        ("random", [1, 7, 8], 8, [[1, 7], [8]]),
        ("shortest", [1, 7, 8], 8, [[8]]),
        ("shortest", [1, 2, 3, 4], 5, [[1, 4], [2, 3]]),
        ("longest", [1, 7, 8], 8, [[1, 7]]),
        ("greedy", [1, 2, 3], 3, [[3]]),
    ],
)
def test_what_each_rule_of_thumb_picks(strategy, open_tiles, roll, picks):
    assert best_sets(strategy, open_tiles, roll) == picks


@pytest.mark.parametrize("options", [{}, {"tiles": 10, "sides": 5, "one_die": "never"}], ids=str)
@pytest.mark.parametrize("strategy", ["random", "shortest", "longest", "greedy"])
def test_each_history_is_what_the_twin_allows_on_the_same_dice(strategy, options):
    twin, played = Twin(**options), play(GAME, strategy, 300, **options)
    for game, history in enumerate(histories(played)):
        deal, open_ = deal_stream(root_key(GAME, 0), game), twin.full
        for turn, tiles in enumerate([*history, None]):
            picks = twin.picks(strategy, open_, roll_dice(deal, turn, twin.dice(open_), twin.sides))
            assert set(tiles) in picks if tiles else not picks
            open_ -= set(tiles or ())
        assert sum(open_) == played["score"][game]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_histories_of_the_largest_box_replay_to_their_scores(strategy):
    played = play(GAME, strategy, 500, tiles=16, sides=8)
    for history, score in zip(histories(played), played["score"], strict=True):
        assert all(1 <= sum(tiles) <= 16 for tiles in history)
        assert 136 - sum(map(sum, history)) == score


@rule
def nan_near_the_end(choice):
    return math.nan if choice.open == 0b101 else float(choice.shut)


@pytest.mark.parametrize("interpreted", [False, True])
def test_a_bad_rating_fails_the_first_game_to_meet_it(interpreted):
    cursor = np.zeros(1, np.int64)
    broken = table(GAME, Policy(nan_near_the_end), interpreted=interpreted)
    with pytest.raises(IllegalMove, match=r"rated shutting \[1\] out of \[1, 3\] as NaN"):
        broken.play(0, 10_000, cursor)
    failed = int(cursor[0])
    assert failed > 0
    assert len(broken.play(0, failed, cursor)["score"]) == failed
    with pytest.raises(IllegalMove):
        broken.play(failed, 1, cursor)


def test_sets_rated_minus_infinity_are_still_played():
    hopeless = play(GAME, Policy(lambda choice: -math.inf), 50, interpreted=True)
    assert (hopeless["score"] == play(GAME, "random", 50)["score"]).all()


def test_one_die_is_offered_only_where_the_rules_allow():
    offered = []
    policy = Policy(lambda choice: 0, one_die=lambda turn: offered.append(turn.open))
    table(GAME, policy, interpreted=True, tiles=6, one_die="total_6_or_less").exact()
    assert max(map(total, offered)) == 6


def test_set_helpers():
    tiles = as_set([2, 9, 16])
    assert (count(tiles), total(tiles), highest(tiles), highest(0)) == (3, 27, 16, 0)
    assert [tile for tile in range(-70, 70) if has(tiles, tile)] == [2, 9, 16]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tiles": 0}, "greater than or equal to 1"),
        ({"tiles": 17, "sides": 10}, "less than or equal to 16"),
        ({"tiles": 13}, "no roll can shut tile 13: two dice of 6 sides allow at most 12 tiles"),
        ({"tiles": 1, "one_die": "never"}, "at least 2 tiles"),
    ],
)
def test_bad_rules_name_the_limit(options, message):
    with pytest.raises(ValidationError, match=message):
        ShutTheBoxRules(**options)
