"""A workspace that a release wrote, with a training, counters, Leduc poker, news and plug-ins.

Never write `format-1-trained/` anew. Every later version must open it and top it up.
`format-1-trained.json` has the rows that the release itself showed.
"""

import json
import shutil
from pathlib import Path

import pytest
from stored import last_run, rows, value

import parlour
from parlour.flows.execution.in_threads import run_in_threads
from parlour.flows.execution.options import run_options
from parlour.tasks.sweeps.reading import sweep_of_block

FIXTURE = Path(__file__).with_name("format-1-trained")
SHOWN = json.loads(FIXTURE.with_suffix(".json").read_text())
ROWS = {
    "runs": 7, "run_configs": 11, "histograms": 105, "exact_distributions": 227, "plugins": 1,
    "convergence": 40, "policies": 224, "infosets": 112, "standings_history": 4,
    "leduc_poker_games": 1200, "shut_the_box_games": 100,
}  # fmt: skip
LEDUC, DICE = {"ranks": 2, "raises": 1}, {"players": 2, "dice": 1, "faces": 2}
CUP = "leduc_poker", "random", "solved(algorithm=cfr, iterations=20, target=0)"
TRAINING, COUNTER = "283757ee282f29d1", "a5d47205ed2aade8"
WITH_DATA, WRAPPED = "124e00b95343fd39", "43c913e0ed497fd1"


@pytest.fixture(autouse=True)
def _old_workspace(workspace):
    shutil.copytree(FIXTURE, workspace)


def assert_whole(cli):
    assert {view: value(f"SELECT count(*) FROM {view}") for view in ROWS} == ROWS
    for view, shown in SHOWN.items():
        columns = ", ".join(f'"{name}"' for name in shown[0])
        found = cli("sql", f"SELECT {columns} FROM {view} ORDER BY ALL", "--format=json").rows
        assert rounded(found) == rounded(shown), view
    assert value("SELECT count(*) FROM _stored.news() WHERE contains(text, 'clear lead')") == 1


def rounded(found):
    return json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 9))


def last_top_up():
    return rows("SELECT config_id, games_before, games_after FROM run_configs")[-1]


def write_plug_in():
    Path("mine.py").write_text(value("SELECT source FROM plugins"))
    Path("sign.txt").write_text("-1\n")


def test_it_opens_whole(cli, workspace):
    assert_whole(cli)
    for command in ["status", "report", "summary"]:
        result = cli(command)
        assert (result.status, "Warning" in result.err) == (0, False)
    assert not (workspace / "set-aside").exists()


def test_it_merges_whole_and_its_games_replay(cli, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("parlour.reports.refresh_report", lambda _: None)
    assert cli("merge", workspace.rename(tmp_path / "old")).status == 0
    assert_whole(cli)
    for config_id in (WITH_DATA, "8bff8bc6", "98bdd903"):
        assert "Matches the stored result" in cli("replay", config_id, 7, "--trust").out


@pytest.mark.xdist_group("learning")
def test_its_training_goes_on_from_its_weights():
    sweep = sweep_of_block("train", "liars_dice", {**DICE, "games": 60})
    run_in_threads(sweep, run_options(None))
    assert last_top_up() == (TRAINING, 40, 60)


def test_its_exact_counter_is_not_worked_out_again():
    assert parlour.exploit("leduc_poker", "random", **LEDUC).config_id[0] == "5d5a19785af744f6"
    assert last_run("cpu_seconds") == 0


@pytest.mark.slow
def test_its_counter_plays_on(cli):
    assert "nothing to check" in cli("replay", COUNTER, 7).out
    parlour.exploit("liars_dice", "odds", **DICE, games=250)
    assert last_top_up() == (COUNTER, 200, 250)
    assert "Matches the stored result" in cli("replay", COUNTER, 249).out
    winners = parlour.moves(COUNTER, range(250)).groupby("game_index").winner.first()
    won = value(f"SELECT win_pct FROM exploits WHERE config_id = '{COUNTER}'")
    assert 100 * (winners == 0).mean() == pytest.approx(won)


def test_its_tournament_is_topped_up_and_its_news_is_not_told_again():
    assert list(parlour.tournament(*CUP, **LEDUC, games=650).deals) == [650] * 2
    assert (last_run("games_played"), value("SELECT count(*) FROM configs")) == (2 * 50, 9)
    assert value("SELECT count(text) FROM _stored.news()") == 1


def test_its_solve_goes_on_from_the_checkpoint():
    parlour.solve("leduc_poker", **LEDUC, algorithm="cfr", iterations=30, target=0)
    added = rows("SELECT config_id, iterations_before, iterations_after FROM run_configs")[-1]
    assert added == ("db457554f1a30829", 20, 30)


def test_its_plug_in_is_topped_up():
    write_plug_in()
    parlour.simulate("shut_the_box", strategy="mine.py:mine", games=80)
    assert last_top_up() == (WITH_DATA, 50, 80)


def test_its_games_from_wrapped_play_are_kept_but_not_used():
    write_plug_in()
    parlour.simulate("shut_the_box", strategy="mine.py:wraps", games=50)
    config_id, *games = last_top_up()
    assert (config_id != WRAPPED, games) == (True, [0, 50])
    assert value(f"SELECT games FROM configs WHERE config_id = '{WRAPPED}'") == 50
    assert rows("SELECT config_id FROM configs WHERE NOT is_current") == [(WRAPPED,)]
