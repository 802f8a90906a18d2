"""What does and does not make a new `config_id`."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest
from pydantic import Field
from stored import rows

import parlour
from parlour.base import BadInput
from parlour.games import AddedLater, Strategy
from parlour.games.contract.registry import simulation_of, solving_of
from parlour.results.game_catalog import catalog
from parlour.tasks.keys.parse_values import without_noise
from parlour.tasks.solving.solvers import SOLVERS
from parlour.tasks.sweeps.reading import sweep_of_block


@pytest.fixture
def release(workspace):
    """Changes the code, as a later release would."""
    with pytest.MonkeyPatch.context() as patch:

        def change(target, name, value):
            (patch.setitem if isinstance(target, dict) else patch.setattr)(target, name, value)
            catalog.cache_clear()

        yield change
    catalog.cache_clear()


def ids(game, **keys):
    return [
        each.configuration.config_id for each in sweep_of_block("simulate", game, keys).requests
    ]


def test_a_sweep_gives_each_configuration_the_id_and_label_that_it_has_alone():
    axes = {"seats": ["simple+best", "best+best"], "strategy.reach": [2, 9], "seed": [0, 1, 7]}
    swept = [each.configuration for each in sweep_of_block("simulate", "the_game", axes).requests]
    assert len({each.config_id for each in swept}) == 12
    assert [each.config_id for each in swept] == [replace(each).config_id for each in swept]
    table = "simple(reach=2)+best(reach=2) players=2"
    assert [each.label for each in swept[:3]] == [table, f"{table} seed=1", f"{table} seed=7"]


def test_true_is_not_taken_for_a_1_that_was_read_before():
    ids("the_game", players=1)
    with pytest.raises(BadInput, match="players"):
        ids("the_game", players=True)


def test_the_noise_of_arithmetic_makes_no_second_configuration():
    def swept(values):
        return ids("liars_dice", strategy={"name": "personality", "aggressiveness": values})

    assert swept(np.linspace(0, 0.4, 5)) == swept([0, 0.1, 0.2, 0.3, 0.4])
    assert len(swept([0.3, 0.1 * 3, 0.3000001])) == 2


def test_only_noise_is_taken_off():
    tenths = [without_noise(value) for value in np.linspace(-100, 100, 2001).tolist()]
    assert tenths == [number / 10 for number in range(-1000, 1001)]
    assert without_noise(0.1 * 3 - 0.3) == 0
    assert all(without_noise(value) == value for value in (1 / 3, 1e-20, 0.123456789012))


def test_an_option_added_later_keeps_the_ids_and_is_a_column(release):
    simulation, solving = simulation_of("the_game"), solving_of("kuhn_poker")
    [played] = parlour.simulate("the_game", games=10).config_id
    [solved] = parlour.solve("kuhn_poker", iterations=5).config_id
    for part in (simulation, solving):

        class Later(part.rules):
            jokers: Annotated[int, AddedLater()] = Field(0, ge=0, description="Jokers.")

        release(part, "rules", Later)

    found = parlour.simulate("the_game", jokers=[0, 2], games=10)
    assert (found.config_id[0], list(found.jokers)) == (played, [0, 2])
    assert ["jokers" in params for params in found.params] == [False, True]
    found = parlour.solve("kuhn_poker", jokers=[0, 2], iterations=5)
    assert (found.config_id[0], list(found.jokers)) == (solved, [0, 2])
    compared = parlour.compare("the_game", "best", "simple", jokers=[0, 2], games=10)
    assert list(compared.jokers) == [0, 2]


def test_a_parameter_added_later_keeps_the_ids(release):
    strategies = simulation_of("shut_the_box").strategies()
    before, greedy = ids("shut_the_box", strategy="greedy"), strategies["greedy"]

    def extra(view, nerve: Annotated[float, AddedLater()] = 0.5):
        return nerve

    rules = {question: [*own, extra] for question, own in greedy.rules.items()}
    release(strategies, "greedy", Strategy(rules))
    usual, other = ids("shut_the_box", strategy={"name": "greedy", "nerve": [0.5, 1]})
    assert [usual] == before != [other]


def test_a_new_revision_of_one_algorithm_outdates_only_its_own_solves(release):
    keys = {"algorithm": ["auto", "cfr"], "iterations": 5}
    parlour.solve("kuhn_poker", **keys)
    release(SOLVERS["auto"], "revision", 3)
    parlour.solve("kuhn_poker", **keys)
    assert rows("SELECT algorithm, revision, is_current FROM solve_summary ORDER BY ALL") == [
        ("auto", "1+solver2", False),
        ("auto", "1+solver3", True),
        ("cfr", "1", True),
    ]


def test_a_parameter_may_be_named_as_a_seats_policies_are():
    from parlour.tasks.configuration import Configuration, SeatChoice

    seat = SeatChoice("mine", {"policies": 3}, "mine")
    given = Configuration(
        kind="simulate", game="pig", options={}, seats=(seat,), seed=0, code_revision=1, label=""
    )
    assert Configuration.from_row(given.as_row(), {}) == given
