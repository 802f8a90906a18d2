"""The starter and the example, through the whole pipeline."""

from pathlib import Path

import pytest

import parlour

ROOT = Path(__file__).parents[3]


@pytest.mark.filterwarnings("error")
def test_plug_ins_compile_and_play(tmp_path):
    restated = f"{ROOT}/examples/the_game_restated.py:restated"
    starter = f"{ROOT}/games/the_game/starter.py:mine"
    strategies = ["simple", restated, starter]
    parlour.simulate("the_game", strategy=strategies, games=500, workspace=tmp_path)
    query = "SELECT strategy, mean_cards_left FROM the_game_summary"
    rows = parlour.sql(query, workspace=tmp_path).itertuples(index=False)
    left = {name.split(":")[-1].split("@")[0]: mean for name, mean in rows}
    assert left["restated"] == left["simple"] > left["mine"]
