"""Searches of many weights, and who is named the winner."""

import json
from pathlib import Path

import numpy as np
import pytest
from stored import last_run, rows

import parlour
from parlour.base import BadInput
from parlour.tasks.tuning.method import Trial
from parlour.tasks.tuning.space import SearchSpace


def space_of(strategy="counter", **keys):
    return SearchSpace("the_game", strategy, keys, Path())


def test_noisy_weights_are_found_on_a_made_up_figure():
    best = {"dead": 240.0, "room": 6.0, "spread": -3.0, "own_skips": 2.0, "fade": 1.0}
    space, luck, trials = space_of(weights=list(best), players=4), np.random.default_rng(0), []

    def loss(values):
        return sum(((values[key] - value) / value) ** 2 for key, value in best.items())

    while len(trials) < space.trials:
        tried = space.method.next_round(trials, "id")
        trials += [Trial(values, loss(values) + luck.normal(0, 0.1)) for values in tried]
    assert loss(space.method.candidate(trials)) < 0.1
    assert all(0 <= values["fade"] <= 1 for values, _ in trials)
    assert max(len(repr(value)) for values, _ in trials for value in values.values()) <= 6
    resumed = space_of(weights=list(best), players=4).method
    assert resumed.next_round(trials, "id") == space.method.next_round(trials, "id")


def test_all_is_every_number_that_is_not_held():
    [values, *_] = space_of(weights="all", **{"strategy.depth": 2}).method.next_round([], "id")
    assert (len(values), "depth" in values) == (35, False)
    [values, *_] = space_of("simple", weights="ALL").method.next_round([], "id")
    assert {key: type(value) for key, value in values.items()} == {"reach": int}


def test_a_range_is_tried_in_round_figures():
    method = space_of(**{"strategy.dead": "10..200", "strategy.fade": "0.1..0.9"}).method
    tried = [value for values in method.next_round([], "id") for value in values.values()]
    assert max(len(repr(value)) for value in tried) <= 5


@pytest.mark.parametrize(
    ("strategy", "keys", "message"),
    [
        ("counter", {"weights": ["daed"]}, 'Did you mean "dead"'),
        ("counter", {"weights": "dead", "strategy.room": "1..9"}, "not both"),
        ("counter", {"weights": "dead", "strategy.dead": 5}, "also given a value"),
        ("simple", {"weights": "hold_pairs"}, "is not a number"),
        ("simple", {"weights": "all", "strategy.reach": 2}, "no free number"),
    ],
)
def test_bad_weights_are_refused(strategy, keys, message):
    with pytest.raises(BadInput, match=message):
        space_of(strategy, **keys)


def test_a_search_of_weights_resumes_and_wins_back_a_loss(workspace, servers, no_report):
    def tune(trials, **more):
        return parlour.tune(
            "the_game", "simple(reach=14)", weights="all", trials=trials, games=100, **more
        )

    tune(11)
    found = tune(24)
    assert last_run("games_played") <= 13 * 100 + 2 * 1000
    assert int(found.attrs["winner"].removeprefix("simple(reach=").removesuffix(")")) < 10
    assert "The winner is better" in found.attrs["verdicts"][0]
    assert tune(24, workspace="unbroken").attrs == found.attrs
    trials = "SELECT trial, params, value, seed FROM trials"
    assert rows(trials) == rows(trials, "unbroken")
    assert len({seed for *_, seed in rows(trials)}) == 3
    _, params, value, seed = rows(trials)[-1]
    again = parlour.simulate(
        "the_game", strategy={"name": "simple", **json.loads(params)}, games=100, seed=seed
    )
    assert again.mean_cards_left[0] == pytest.approx(value)


def test_a_candidate_that_is_not_shown_better_is_no_winner(cli, servers, no_report):
    command = ["tune", "the_game", "simple", "strategy.reach=20..30", "trials=2", "games=200"]
    said = " ".join(cli(*command).out.split())
    assert said.endswith("so the winner is the strategy as given. Winner: simple")
    assert "The default is better" in said
    assert "the winner is the strategy as given" in " ".join(cli("summary").out.split())
