import re
import sys

import pytest
from terminal import Session

import parlour
from parlour.games.contract.registry import simulation_of

FAULTY = """\
from pathlib import Path
from parlour.games.the_game import PASS, Ruleset, play, play_best_plan

Path({marker!r}).touch()

def trip(view):
    if len(view.played) == 5:
        {fault}
    return PASS

mine = Ruleset(moves=[trip, play_best_plan])
"""


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    return Session(capsys, monkeypatch, tmp_path / "results")


def simulate(run, game, **keys):
    return parlour.simulate(game, workspace=run.workspace, workers=1, **keys).config_id[0]


def stored(run, game, config_id):
    rows = f"FROM {game}_games WHERE config_id = '{config_id}' ORDER BY game_index"
    return list(parlour.sql(rows, workspace=run.workspace).itertuples())


def plug_in(run, fault):
    """Stores a plug-in, then deletes it. Gives its configuration, and a file that loading makes."""
    file, marker = run.workspace.with_name("mine.py"), run.workspace.with_name("ran")
    file.write_text(FAULTY.format(marker=str(marker), fault=fault))
    if fault == "pass":
        simulate(run, "the_game", strategy=f"{file}:mine", games=2)
    else:
        with pytest.raises(parlour.WorkFailed, match="parlour replay"):
            simulate(run, "the_game", strategy=f"{file}:mine", games=2)
    file.unlink()
    marker.unlink()
    return parlour.sql("FROM configs", workspace=run.workspace).config_id[0], marker


@pytest.fixture
def unloaded(monkeypatch):
    """Forgets the plug-ins that this process has run, as a new process would have."""

    def forget():
        for name in [name for name in sys.modules if name.startswith("parlour_plugin_")]:
            monkeypatch.delitem(sys.modules, name)

    return forget


@pytest.mark.parametrize("empty_hand", ["sits_out", "ends_game"])
def test_the_game_shows_every_card_and_signal(run, empty_hand):
    keys = {"strategy": "best_signals", "players": 3, "empty_hand": empty_hand}
    config_id = simulate(run, "the_game", games=8, **keys)
    for game in stored(run, "the_game", config_id):
        run("replay", config_id[:5], game.game_index)
        assert run.out.endswith(f"Matches the stored result: cards_left = {game.cards_left}\n")
        assert len(set(re.findall(r"plays (\d+) on", run.out))) == 98 - game.cards_left
        assert "signals: claim" in run.out
        if game.cards_left:
            ending = run.out.partition("The end, with ")[2]
            held = " ".join(re.findall(r"holds ([\d ]+)", ending)).split()
            assert int(ending.split()[0]) + len(held) == game.cards_left
            assert "cannot play" in ending


@pytest.mark.parametrize("keys", [{}, {"tiles": 12}, {"tiles": 3, "one_die": "never"}])
def test_shut_the_box_shows_the_stored_history(run, keys):
    config_id = simulate(run, "shut_the_box", strategy="random", games=12, **keys)
    for game in stored(run, "shut_the_box", config_id):
        run("replay", config_id, game.game_index)
        shut = [list(map(int, tiles.split())) for tiles in re.findall(r"Shuts (.*)\.", run.out)]
        rolls = list(map(int, re.findall(r"Rolls .* (\d+)\.", run.out)))
        assert shut == [list(tiles) for tiles in game.tile_history]
        assert rolls[: len(shut)] == list(map(sum, shut))
        assert len(rolls) == len(shut) + (game.score > 0)
        assert f"Matches the stored result: score = {game.score}," in run.out


@pytest.mark.parametrize("keys", [{"wild": "ones"}, {"sudden_death": True, "dice": 1}])
def test_liars_dice_takes_dice_as_the_engine_did(run, keys):
    keys = {"dice": 2, **keys}
    config_id = simulate(run, "liars_dice", seats="odds+random+odds", games=8, **keys)
    for game in stored(run, "liars_dice", config_id):
        run("replay", config_id, game.game_index)
        losses = re.findall(r"Seat (\d) loses", run.out)
        out = [seat for seat in range(3) if losses.count(str(seat)) == keys["dice"]]
        assert out == [seat for seat in range(3) if seat != game.winner]
        assert run.out.count("\nRound ") == game.rounds
        assert f"Matches the stored result: winner = {game.winner}," in run.out


def test_bad_ids_and_numbers_are_explained(run):
    config_id = simulate(run, "shut_the_box", games=5, keep_games=2, seed=[0, 1])
    assert (run("replay", "", 0).status, "2 configurations" in run.err) == (2, True)
    assert "no configuration's id starts" in run("replay", "' OR true --", 0).err
    assert "has games 0 to 4, got 5" in run("replay", config_id, 5).err
    assert "GAME_INDEX must be a whole number" in run("replay", config_id, "first").err
    assert "not kept one by one" in run("replay", config_id, 3).out


def test_a_changed_game_is_flagged_and_fails_the_check(run, monkeypatch):
    config_id = simulate(run, "shut_the_box", strategy="longest", games=1)
    simulation = simulation_of("shut_the_box")
    strategies = simulation.strategies()
    monkeypatch.setattr(type(simulation), "revision", simulation.revision + 1)
    monkeypatch.setitem(strategies, "longest", strategies["shortest"])
    assert run("replay", config_id, 0).status == 1
    assert f"today's is {simulation.revision}" in run.err
    assert "differs from the stored game" in run.err


def test_stored_source_runs_only_with_leave(run, unloaded):
    config_id, marker = plug_in(run, "pass")
    unloaded()
    for typed in ([], [""], ["show", "no"], ["quit"]):
        assert run("replay", config_id, 1, typed=typed).status == 2
        assert "--trust" in run.err
        assert ("def trip(view)" in run.out) == ("show" in typed)
        assert not marker.exists()
    assert "Matches the stored result" in run("replay", config_id, 1, typed=["yes"]).out
    assert marker.exists()
    assert "Run it?" not in run("replay", config_id, 1, "--trust").out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ('raise ValueError("\\x1b[2J")', r"ValueError: \\x1b\[2J \(mine.py, line 8\):\n +raise"),
        ("return play(view.tops[0] + view.tops[1] - 1, 3)", r"mine.py:mine\S* played \d+"),
    ],
)
def test_a_failed_game_is_shown_up_to_the_failure(run, fault, said):
    config_id, _ = plug_in(run, fault)
    assert run("replay", config_id, 0, "--trust").status == 1
    assert run.out.count(" plays ") == 5
    assert re.search(said, run.err)
    assert "\x1b" not in run.err


def test_a_plug_in_that_never_answers_is_stopped_at_its_line(run, monkeypatch):
    monkeypatch.setattr("parlour.play.bots.PATIENCE", 0.2)
    file = run.workspace.with_name("slow.py")
    file.write_text(FAULTY.format(marker=str(file.with_name("ran")), fault="while True: pass"))
    assert run("play", "the_game", f"strategy={file}:mine", "seat=none", "seed=1").status == 1
    assert "did not answer within 0.2 s (slow.py, line " in run.err


def test_a_game_with_no_state_gives_its_result(run, monkeypatch):
    from parlour.games.contract.simulation import Simulation

    config_id = simulate(run, "shut_the_box", games=1)
    monkeypatch.setattr(type(simulation_of("shut_the_box")), "start", Simulation.start)
    title, result = run("replay", config_id, 0).out.splitlines()
    assert title == "Shut the Box: greedy, game 0"
    assert result.startswith("Matches the stored result: score = ")
