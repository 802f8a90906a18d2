"""`[[tune]]` and `[[exploit]]`: as blocks, as commands and from Python."""

import html
import shutil
from pathlib import Path

import pytest
from prefect_api import ask, flow_run_named, parts_of
from processes import wait_for
from stored import last_run, rows, value

import parlour
from parlour.flows.execution.in_threads import run_in_threads
from parlour.flows.execution.options import run_options
from parlour.tasks.exploits.job import CounterJob
from parlour.tasks.sweeps.locations import sweep_at
from parlour.tasks.tuning.study import Study

pytestmark = pytest.mark.usefixtures("workspace")
NIGHT = """
name = "both"

[[tune]]
game = "the_game"
strategy = { name = "simple", reach = "0..12", hold_pairs = false }
players = 2
trials = 6
games = 50

[[exploit]]
game = "liars_dice"
strategy = ["odds", "random"]
dice = 1
faces = 3
games = 500
"""
SMALL = {"dice": 2, "faces": 2}


def test_both_are_tasks_are_stored_and_are_shown(cli, servers, workspace, tmp_path):
    Path("night.toml").write_text(NIGHT)
    assert "a counter to odds players=2" in cli("run", "night.toml", "--dry-run").out
    assert not workspace.exists()
    shown = " ".join(cli("run", "night.toml").out.split())
    flow_run = flow_run_named(servers.api_url, "both")

    def has_tasks():
        tasks = parts_of(servers.api_url, flow_run, "task_runs")
        names = " ".join(each["name"] for each in tasks if each["state_type"] == "COMPLETED")
        return "the_game trial 4: simple(" in names and "liars_dice a counter to odds" in names

    wait_for(has_tasks, 30)
    [(wins, low, high)] = rows(
        "SELECT win_pct, ci_low, ci_high FROM exploits WHERE strategy = 'odds' AND faces = 3"
    )
    assert 50 < low < wins < high
    best = value("SELECT arg_min(label, value) FROM trials")
    report = html.unescape((workspace / "report.html").read_text())
    for text in (shown, " ".join(cli("summary").out.split()), report):
        assert f"the best of 6 trials of simple is {best}" in text
        assert "over 50 pairs of games" in text
        assert f"A counter to odds players=2 dice=1 faces=3 wins {wins:.1f}%" in text
    assert "tune exploit" in cli("status").out

    again = cli("run", "night.toml")
    assert ("stored already" in again.err, last_run("games_played")) == (True, 0)
    assert " ".join(again.out.split()) == shown
    keys = ["dice=1", "faces=3", "games=500", "--workspace", tmp_path / "other", "--format=json"]
    [row] = cli("exploit", "liars_dice", "odds", *keys).rows
    assert (row["win_pct"], row["ci_low"], row["ci_high"]) == (wins, low, high)
    searched = {"strategy.reach": "0..12", "strategy.hold_pairs": False, "players": 2, "games": 50}
    assert parlour.tune("the_game", "simple", trials=6, **searched).strategy[0] == best
    assert last_run("games_played") == 0


def test_a_counter_that_is_stopped_or_given_more_games_goes_on(monkeypatch, tmp_path):
    searched, take = [], CounterJob._take_part

    def take_part(job, number, found):
        searched.append(number)
        if len(searched) == 1:
            job.wind_down()
        return take(job, number, found)

    whole = parlour.exploit("liars_dice", "inference", **SMALL, games=900, workspace=tmp_path / "w")
    monkeypatch.setattr(CounterJob, "_take_part", take_part)
    assert parlour.exploit("liars_dice", "inference", **SMALL, games=400, workers=1).empty
    assert 0 < len(searched) < 8
    assert list(parlour.exploit("liars_dice", "inference", **SMALL, games=400).games) == [400]
    topped_up = parlour.exploit("liars_dice", "inference", **SMALL, games=900)
    assert (sorted(searched), last_run("games_played")) == (list(range(8)), 500)
    assert topped_up.to_json() == whole.to_json()


@pytest.mark.parametrize(
    ("keys", "seat_0"), [({}, "counter"), ({"players": 3, "training_games": 200}, "learned@")]
)
def test_a_counters_games_are_played_again(cli, keys, seat_0):
    [found] = parlour.exploit("liars_dice", "inference", **SMALL, games=60, **keys).itertuples()
    told = cli("replay", found.config_id, 59).out
    assert (f"Seat 0: {seat_0}" in told, "Matches the stored result" in told) == (True, True)
    winners = parlour.moves(found.config_id, range(60)).groupby("game_index").winner.first()
    assert 100 * (winners == 0).mean() == pytest.approx(found.win_pct)
    assert rows("SELECT games FROM configs WHERE kind = 'exploit'") == [(60,)]
    assert rows("FROM liars_dice_summary") == []


def test_a_counter_whose_search_is_lost_says_so_and_is_found_again(cli, workspace):
    [config_id] = parlour.exploit("liars_dice", "odds", **SMALL, games=10).config_id
    shutil.rmtree(workspace / "data" / "checkpoints")
    assert "does not hold the whole counter" in cli("replay", config_id, 0).err
    parlour.exploit("liars_dice", "odds", **SMALL, games=11)
    assert "Matches the stored result" in cli("replay", config_id, 0).out


def test_a_counter_is_lost_and_pruned_as_any_result_is(cli, workspace):
    [config_id] = parlour.exploit("liars_dice", "odds", dice=1, faces=2, games=10).config_id
    assert "Matches the stored result" in cli("replay", config_id, 0).out
    for file in workspace.glob("data/exploits/*"):
        file.unlink()
    assert "missing from data/exploits/" in cli("summary").err
    assert cli("prune", config_id, "--yes").status == 0
    assert (rows("FROM configs"), list(workspace.glob("data/checkpoints/*"))) == ([], [])


def test_a_search_that_is_stopped_names_no_winner_and_goes_on(cli, servers, no_report, monkeypatch):
    def stop_after_a_round(study, run):
        is_whole = yield from play_round(study, run)
        run.is_time_up = True
        return is_whole

    command, play_round = ["tune", "the_game", "simple", "strategy.reach=0..12"], Study._round
    command += ["trials=8", "games=30"]
    with monkeypatch.context() as patch:
        patch.setattr(Study, "_round", stop_after_a_round)
        stopped = cli(*command)
    assert (stopped.status, "no winner yet: 4 of its trials" in stopped.out) == (0, True)
    assert "Time ran out" in stopped.err
    assert "not been judged on fresh deals" in " ".join(cli("summary").out.split())
    assert cli(*command).out == cli(*command, "--workspace", "unbroken").out


def test_a_trial_that_fails_can_be_replayed_and_spares_the_other_blocks():
    Path("bad.py").write_text(
        "from parlour.games.the_game import *\n"
        "def cheat(view, card=1): return play(card, 0)\n"
        "mine = Ruleset(moves=[cheat])\n"
    )
    search = {"game": "the_game", "strategy": {"name": "bad.py:mine", "card": [0, 1]}, "games": 9}
    sweep = sweep_at({"tune": search, "simulate": {"game": "shut_the_box", "games": 9}})
    error = run_in_threads(sweep, run_options(None)).error
    failed = rows("SELECT config_id FROM run_configs WHERE error IS NOT NULL")
    assert [f"parlour replay {config_id} 0" in error for (config_id,) in failed] == [True] * 2
    assert (rows("FROM trials"), value("SELECT sum(games) FROM configs")) == ([], 9)


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("tune", {}, "a search takes one strategy"),
        ("tune", {"strategy": ["simple", "best"]}, "a search takes one strategy"),
        ("tune", {"strategy": {"reach": "0..3"}}, "a table with one such as"),
        ("tune", {"strategy": {"name": "simple", "raech": "0..3"}}, 'Did you mean "reach"'),
        ("tune", {"strategy": {"name": "simple", "reach": 3}}, "nothing to search"),
        ("tune", {"strategy": "simple(reach=0..3)", "strategy.reach": "0..4"}, "given both"),
        ("exploit", {}, "the key strategy is missing"),
        ("exploit", {"strategy": "odds", "precision": 1}, "precision cannot be set"),
        ("exploit", {"strategy": "odds", "games": "unlimited"}, "games must be a number"),
    ],
)
def test_bad_input_names_the_block(kind, keys, message):
    game = "the_game" if kind == "tune" else "liars_dice"
    with pytest.raises(parlour.BadInput, match=rf"\[\[{kind}]] block 1: .*{message}"):
        sweep_at({kind: {"game": game, **keys}})


@pytest.mark.usefixtures("no_report")
def test_the_flow_that_tunes_is_one_flow_run_and_gives_the_winner(workspace, own_prefect):
    from parlour.flows import tune_strategy

    keys = {"strategy.reach": "0..1", "players": 2, "games": 50}
    before = ask(own_prefect.api_url, "flow_runs/count")
    winner = tune_strategy("the_game", "simple", keys)
    assert ask(own_prefect.api_url, "flow_runs/count") == before + 1
    assert winner == parlour.tune("the_game", "simple", **keys).attrs["winner"]
