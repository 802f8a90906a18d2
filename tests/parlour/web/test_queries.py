import re
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from parlour.warehouse import workspace_at
from parlour.web.lab import queries


def test_the_cookbook_is_the_manuals():
    manual = (Path(__file__).parents[3] / "docs" / "sql.md").read_text().partition("## Cookbook")[2]
    recipes = re.findall(r"(.+?):?\n\n```sql\n((?s:.*?))\n```", manual)
    assert recipes
    assert queries.cookbook() == dict(recipes)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT wrong FROM configs;",
        "-- Mine\n\nSELECT 'é' AS a,\n  wrong\nFROM configs",
        f"SELECT {'1, ' * 80} wrong, {'2, ' * 80} FROM configs",
        "SELECT 1 AS a wrong",
    ],
)
def test_an_error_points_at_the_place(workspace, query):
    found = queries.answer(workspace_at(None), query)
    assert found.place == query.index("wrong")
    assert "LINE" not in found.error


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab (\n", max_size=12), st.text("ab (", max_size=12), st.integers(0, 12))
def test_a_pointer_is_placed_rightly_or_left_in_the_message(above, line, column):
    column, query = min(column, len(line)), f"{above}\n{line}"
    message = f"Wrong.\n\nLINE 2: {line}\n{' ' * (8 + column)}^"
    placed = ("Wrong.", len(above) + 1 + column)
    assert queries.placed(message, query) == (placed if query.count(line) == 1 else (message, None))


def test_a_long_query_is_stopped(workspace, monkeypatch):
    monkeypatch.setattr(queries, "MOST_SECONDS", 0.2)
    found = queries.answer(workspace_at(None), "SELECT sum(range) FROM range(1000000000000000)")
    assert "stopped after 0.2 s" in found.error
