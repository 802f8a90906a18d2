"""A workspace that the second release wrote, with the kinds of result that the first lacked.

Never write `format-1-all-kinds/` anew. Every later version must open it and top it up.
"""

import shutil
from pathlib import Path

import pytest
from stored import last_run, rows, value

import parlour
from parlour.flows.execution.in_threads import run_in_threads
from parlour.flows.execution.options import run_options
from parlour.reports.charts_of_solves import _CONVERGENCE, _VALUES
from parlour.tasks.solving import solving_first
from parlour.tasks.sweeps.reading import sweep_of_search

FIXTURE = Path(__file__).with_name("format-1-all-kinds")
ROWS = {
    "runs": 5, "configs": 12, "run_configs": 12, "histograms": 288, "exact_distributions": 95,
    "plugins": 1, "plugin_files": 1, "trials": 4, "standings": 3, "head_to_head": 6,
    "liars_dice_games": 600, "shut_the_box_games": 100, "solve_summary": 3, "convergence": 134,
    "policies": 182, "infosets": 68, "liars_dice_matches": 2, "exploits": 0,
}  # fmt: skip
CUP = "liars_dice", "solved", "odds", "random"
RATINGS = {"solved@4c3583": 1571.37186, "odds": 1547.68492, "random": 1380.94322}


@pytest.fixture(autouse=True)
def _old_workspace(workspace):
    shutil.copytree(FIXTURE, workspace)


def iterations_added():
    return rows("SELECT iterations_before, iterations_after FROM run_configs")[-1]


def test_it_opens_whole(cli, workspace):
    assert {view: value(f"SELECT count(*) FROM {view}") for view in ROWS} == ROWS
    assert value("SELECT bool_and(is_current) FROM configs")
    for command in ["status", "report", "summary"]:
        result = cli(command)
        assert (result.status, "Warning" in result.err) == (0, False)
    assert "a tournament of 3. solved@4c3583 is ahead" in " ".join(result.out.split())
    assert "the best of 4 trials of simple is simple(reach=6)" in result.out
    assert not (workspace / "set-aside").exists()


@pytest.mark.xdist_group("growing")
def test_its_growing_solve_is_not_resumed_and_is_played_until_it_is_beaten(workspace, monkeypatch):
    old, keys = "a63478ffc6c250fa", {"algorithm": "growing", "faces": 3, "target": 0}
    query = f"FROM policies WHERE config_id = '{old}' ORDER BY ALL"
    policy, files = rows(query), sorted(workspace.glob(f"data/*/{old}*/*"))
    monkeypatch.setattr(solving_first, "_meets_target", lambda _: True)  # It had 60 iterations.

    def played():
        found = parlour.simulate("liars_dice", seats="solved+odds", dice=1, faces=3, games=10)
        return found.params[0]

    [new] = parlour.solve("liars_dice", **keys, iterations=10).config_id
    assert (new != old, iterations_added()) == (True, (0, 10))
    assert f"{old}:60:" in played()
    current = "SELECT config_id, is_best FROM solve_summary WHERE faces = 3 AND is_current"
    assert dict(rows(current)) == {old: True, new: False}
    for chart, point in ((_CONVERGENCE, "series, x"), (_VALUES, "x, y")):
        assert not rows(f"SELECT {point} FROM ({chart}) GROUP BY ALL HAVING count(*) > 1")

    parlour.solve("liars_dice", **keys, iterations=300)
    assert f"{new}:300:" in played()
    assert dict(rows(current)) == {new: True}
    seating = f"SELECT is_current FROM configs WHERE contains(params, '{old}:60:')"
    assert set(rows(seating)) == {(False,)}
    assert (rows(query), sorted(workspace.glob(f"data/*/{old}*/*"))) == (policy, files)
    assert {file.parts[-3] for file in files} == {"checkpoints", "solutions"}


@pytest.mark.xdist_group("coins")
def test_its_logit_solve_goes_on_from_the_checkpoint(tmp_path):
    keys = {"players": 2, "coins": 1, "iterations": 66, "target": 0}
    topped_up = parlour.solve("coin_game", **keys).nash_conv[0]
    assert iterations_added() == (60, 66)
    fresh = parlour.solve("coin_game", **keys, workspace=tmp_path / "fresh").nash_conv[0]
    assert topped_up == pytest.approx(fresh, rel=0.05)  # That release had other last bits.


def test_its_tournament_keeps_its_policy_and_is_topped_up(cli):
    found = parlour.tournament(*CUP, dice=1, faces=2, games=100)
    assert dict(zip(found.strategy, found.rating, strict=True)) == pytest.approx(RATINGS)
    assert last_run("games_played") == 0
    assert list(parlour.tournament(*CUP, dice=1, faces=2, games=150).deals) == [150] * 3
    assert (last_run("games_played"), value("SELECT count(*) FROM configs")) == (6 * 50, 12)
    assert "Matches the stored result" in cli("replay", "ce65b97f", 7).out


def test_its_plug_in_replays_from_the_stored_data_and_is_topped_up(cli):
    assert "Matches the stored result" in cli("replay", "4030de9d", 7, "--trust").out
    Path("mine.py").write_text(value("SELECT source FROM plugins"))
    Path("sign.txt").write_text("-1\n")
    parlour.simulate("shut_the_box", strategy="mine.py:mine", games=150)
    assert rows("SELECT games_before, games_after FROM run_configs")[-1] == (100, 150)


def test_its_search_is_judged_without_another_game(workspace):
    keys = {"strategy.reach": "0..12", "players": 2, "games": 50, "trials": 4}
    outcome = run_in_threads(sweep_of_search("the_game", "simple", keys), run_options(None))
    assert "over 50 pairs of games" in outcome.findings[0].text
    assert last_run("games_played") == 0
