"""The starter and the example, through the whole pipeline."""

from pathlib import Path

import parlour
from parlour.tasks.players.compiling import compile_players
from parlour.tasks.sweeps.reading import sweep_of_block

ROOT = Path(__file__).parents[3]


def test_plug_ins_compile_and_play(tmp_path, capsys):
    restated = f"{ROOT}/examples/the_game_restated.py:restated"
    starter = f"{ROOT}/games/the_game/starter.py:mine"
    strategies = ["simple", restated, starter]
    parlour.simulate("the_game", strategy=strategies, games=500, workspace=tmp_path)
    assert "interpreted" not in capsys.readouterr().err
    for request in sweep_of_block("simulate", "the_game", {"strategy": strategies[1:]}).requests:
        seats = compile_players(request.configuration).table().seats
        assert not seats.interpreted
        assert all(seats.answers(q)["code"].all() for q in seats.players[0].strategy.rules)
    query = "SELECT strategy, mean_cards_left FROM the_game_summary"
    rows = parlour.sql(query, workspace=tmp_path).itertuples(index=False)
    left = {name.split(":")[-1].split("@")[0]: mean for name, mean in rows}
    assert left["restated"] == left["simple"] > left["mine"]
