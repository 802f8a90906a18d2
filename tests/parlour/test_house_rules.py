"""Each house rule through the commands: swept, a column, replayed, compared and reported."""

from pathlib import Path

import pytest
from stored import rows

RULES = [
    ("the_game", "on_fire", ["false", "true"], "simple best", "on fire"),
    ("shut_the_box", "scoring", ["sum", "count", "digits"], "longest greedy", "as one number"),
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
