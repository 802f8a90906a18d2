"""Each house rule through the commands: swept, a column, replayed, compared and reported."""

from pathlib import Path

import pytest
from stored import rows

import parlour
from parlour.games.contract import simulation_of

RULES = [
    ("the_game", "on_fire", ["false", "true"], "simple best", "on fire"),
    ("shut_the_box", "scoring", ["sum", "count", "digits"], "longest greedy", "as one number"),
    ("shut_the_box", "most_tiles", ["16", "2"], "longest greedy", "shuts at most 2 tiles"),
    ("liars_dice", "palifico", ["false", "true"], "odds inference", "In a palifico round"),
    ("liars_dice", "calza", ["false", "true"], "odds inference", "claims calza on"),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rule", "values", "bots", "told"), RULES, ids=[r[1] for r in RULES]
)
def test_a_house_rule_works_everywhere(cli, game, rule, values, bots, told):
    axis = f"{rule}={','.join(values)}"
    compared = cli("compare", game, *bots.split(), axis, "games=500", "--format=json").rows
    assert [str(row[rule]).lower() for row in compared] == values
    stored = rows(
        f"SELECT DISTINCT {rule}::VARCHAR, contains(params, '{rule}') FROM {game}_summary"
    )
    assert dict(stored) == {value: value != values[0] for value in values}
    replayed = cli("replay", compared[-1]["config_b"], 1).out
    assert told in replayed
    assert "Matches the stored result" in replayed
    assert cli("report").status == 0
    assert f"{rule}={values[-1]}" in Path("results/report.html").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "solve perudo",
        "play perudo strategy=solved",
        "play perudo seats=you+solved",
        "simulate perudo seats=solved+odds",
    ],
)
def test_whatever_needs_a_solve_is_refused_under_calza_for_two(cli, command):
    result = cli(*command.split(), "calza_for_two=true")
    assert (result.status, "no solve allows for calza_for_two" in result.err) == (2, True)


@pytest.mark.parametrize("players", [2, 4])
def test_no_shipped_net_is_taken_to_know_calza_for_two(players):
    usual, changed = (
        parlour.start("perudo", players=players, calza_for_two=is_on).rules
        for is_on in (False, True)
    )
    learning = simulation_of("liars_dice").learning()
    assert learning.shipped_for(usual)
    assert not learning.shipped_for(changed)
    assert learning.at_table_of(changed, 2).calza
