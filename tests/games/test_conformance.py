"""Each check must be able to fail."""

import itertools

import pytest
from tables import player

from parlour.games import rule
from parlour.games.contract.registry import simulation_of
from parlour.games.liars_dice import CALL, Bot
from parlour.games.shut_the_box import Policy
from parlour.games.shut_the_box.table import ShutTheBoxTable
from parlour.tasks.checks.conformance import check_conformance, representative_rules


def failures(strategy, game="shut_the_box", **keys):
    rules = simulation_of(game).rules()
    players = [player(game, strategy)] * rules.seat_count
    result = check_conformance(game, rules, players, games=200, seconds=10, **keys)
    assert not result.passed
    assert result.games_per_second is None
    return {check.name: check.failure for check in result.checks if not check.passed}


def test_an_illegal_move_is_reported_with_its_game():
    found = failures(Bot(lambda view: CALL), "liars_dice", interpreted=True)
    assert list(found) == ["legal play"]
    assert found["legal play"].startswith("in game 0, the strategy in seat")


def test_an_exception_is_a_finding():
    found = failures(Policy(lambda choice: 1 / 0), interpreted=True)
    assert "raised ZeroDivisionError" in found["legal play"]


def test_a_strategy_with_a_memory_is_caught():
    calls = itertools.count()
    found = failures(Policy(lambda choice: next(calls) % 7), interpreted=True)
    assert "when played a second time" in found["the same games again"]
    assert "when played out of order" in found["the same games in any chunks"]


@rule
def overflow(choice):
    return float(choice.shut * 2**62 * 4)


def test_relying_on_overflow_is_caught():
    assert list(failures(Policy(overflow))) == ["compiled and interpreted agree"]


@pytest.mark.parametrize(
    ("chances", "message"),
    [
        ({0: 0.5}, "sum to 0.5"),
        ({0: 1.0}, "has no exact chance"),
        (dict.fromkeys(range(46), 1 / 46), "but 22.5 exactly"),
    ],
)
def test_a_wrong_exact_distribution_is_caught(chances, message, monkeypatch):
    monkeypatch.setattr(ShutTheBoxTable, "exact", lambda table: {"score": chances})
    assert message in failures("greedy")["exact and simulated agree"]


def test_a_missing_column_is_caught(monkeypatch):
    monkeypatch.setattr(simulation_of("shut_the_box"), "columns", ("score", "turns", "luck"))
    assert failures("greedy") == {"the declared metrics": "luck is declared but not given"}


def test_representative_rules_cover_the_choices_and_the_table_sizes():
    found = representative_rules("liars_dice")
    assert found[0] == simulation_of("liars_dice").rules()
    assert {rules.wild for rules in found} == {"none", "ones", "highest"}
    assert {rules.sudden_death for rules in found} == {False, True}
    assert {rules.players for rules in found} == {2, 4, 12}
