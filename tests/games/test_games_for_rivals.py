"""The example for two players, and the warnings for what a copy may leave out."""

from dataclasses import replace

import pytest
from stored import value

import parlour
from parlour.games.contract.registry import simulation_of

pytestmark = pytest.mark.usefixtures("pig_installed")


def test_pig_for_two_is_compared_and_ranked_as_a_game_for_rivals(cli):
    result = cli("compare", "pig_duel", "hold(at=8)", "hold", "games=2000")
    assert "hold is better" in result.out
    assert "Warning" not in result.err
    ranked = parlour.tournament("pig_duel", "hold(at=8)", "hold", "chase", games=4000)
    assert ranked.strategy.tolist() == ["chase", "hold", "hold(at=8)"]
    assert "hold comes first of 2" in cli("simulate", "pig_duel", "seats=hold(at=8)+hold").out


def test_a_figure_that_counts_zeros_is_not_taken_for_a_seats_number(cli, monkeypatch):
    """The first seat's figure is how often the metric is 0. What a 1 means, nobody has said."""
    duel = type(simulation_of("pig_duel"))
    monkeypatch.setattr(duel, "figures", (replace(duel.figures[0], seat_metric=""),))
    cli("simulate", "pig_duel", "seats=hold(at=2)+hold", "games=20")
    said = " ".join(cli("simulate", "pig_duel", "seats=hold(at=2)+hold", "games=2k").out.split())
    share = value("SELECT win_pct FROM pig_duel_summary")
    assert share < 30
    assert f"hold(at=2) wins {share:.1f} ±" in said
    assert ("comes first" in said, "clear lead" in said) == (False, False)


@pytest.mark.parametrize("command", ["simulate", "compare", "tournament"])
def test_leaving_out_rivals_or_within_is_loud(cli, monkeypatch, command):
    duel = type(simulation_of("pig_duel"))
    monkeypatch.delattr(duel, "rivals")
    monkeypatch.setattr(duel, "figures", (replace(duel.figures[0], within=None),))
    bots = [] if command == "simulate" else ["hold", "chase"]
    warned = cli(command, "pig_duel", *bots, "games=100").err
    assert "does not say whether they are `rivals`" in warned
    assert "gives its figure win_pct no `within`" in warned


def test_leaving_out_compared_by_is_loud(monkeypatch):
    monkeypatch.delattr(type(simulation_of("pig_duel")), "compared_by")
    assert simulation_of("pig_duel").warnings == []
    monkeypatch.setattr(type(simulation_of("liars_dice")), "compared_by", "")
    assert "compared by its main figure" in simulation_of("liars_dice").warnings[0]
