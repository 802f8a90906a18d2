"""A game's file through the commands, and its results once the file has changed or gone."""

import subprocess
import sys
from pathlib import Path

import pytest
from game_files import BRISCOLA, RACE, write_game
from stored import rows, value
from terminal import Session

import parlour
from parlour.tasks.plugins import game_files

AGENT = """
from parlour.games import Agent

def roll(view, moves, rng, share: float = 1.0):
    return "Roll" if rng.random() < share else "Rest"

roller = Agent(roll)
"""
TELLTALE = "import os\nos.makedirs(os.environ['PARLOUR_WORKSPACE'] + '-ran', exist_ok=True)\n"


def forget_loaded_games():
    game_files._game.cache_clear()
    for name in [name for name in sys.modules if name.startswith("parlour_plugin_")]:
        del sys.modules[name]


def test_options_are_axes_and_columns_and_the_games_can_be_read_back(cli):
    write_game("race.py", RACE + AGENT)
    found = parlour.simulate("race.py", seats="race.py:roller+random", goal=[1, 30], games=300)
    assert found["goal"].tolist() == [1, 1, 30, 30]
    wins = found["win_pct"].tolist()
    assert wins[:2] == [50, 50], "the opener always wins, and both open as often"
    assert wins[2] > 75
    assert found["mean_payoff"].tolist() == pytest.approx([each / 100 for each in wins])
    config_id = found["config_id"].iloc[-1]
    moves = parlour.moves(config_id, games=range(4), trust=True)
    assert moves[moves["turn"] == 0]["seat"].tolist() == [0, 1, 0, 1]
    assert moves["view"][0] == '{"seat": 0, "places": [0, 0]}'
    kept = f"SELECT sum(moves) FROM race_games WHERE config_id = '{config_id}' AND game_index < 4"
    assert value(kept) == len(moves)
    assert "Matches the stored result" in cli("replay", config_id, 3, "--trust").out
    assert (
        "stored already"
        in cli(
            "simulate", "./race.py:Race", "seats=race.py:roller+random", "goal=30", "games=300"
        ).err
    )


def test_results_are_read_without_running_the_file_and_a_replay_asks_first(
    cli, workspace, capsys, monkeypatch
):
    write_game("race.py", TELLTALE + RACE)
    [config_id, *_] = parlour.simulate("race.py", goal=[5, 9], games=50)["config_id"]
    (ran := Path(f"{workspace}-ran")).rmdir()
    forget_loaded_games()
    Path("race.py").unlink()
    assert "Race: payoffs" in cli("summary").out
    assert cli("plot", "race.py", "y=mean_moves", "--output", "a.png").status == 0
    assert cli("merge", workspace, "--workspace", "other").status == 0
    assert rows("SELECT goal FROM race_summary WHERE is_current ORDER BY 1", "other") == [
        (5,),
        (9,),
    ]
    assert "Nothing to remove" in cli("prune").out
    with pytest.raises(parlour.BadInput, match=r"race\.py.*trust=True"):
        parlour.moves(config_id)
    session = Session(capsys, monkeypatch, workspace)
    assert session("replay", config_id, 0, typed=["no"]).status == 2
    assert not ran.exists()
    assert "Matches the stored result" in session("replay", config_id, 0, typed=["yes"]).out
    assert ran.exists()


def test_an_edit_outdates_results_whose_options_are_gone(cli):
    parlour.simulate(write_game(), goal=5, games=20)
    write_game(
        "race.py", RACE, "goal: int = 20", "length: float = 7.5", "rules.goal", "rules.length"
    )
    assert rows("SELECT is_current FROM race_summary") == [(False,)]
    parlour.simulate("race.py", games=20)
    found = rows("SELECT is_current, coalesce(goal, length) FROM race_summary ORDER BY ALL")
    assert found == [(False, 5), (True, 7.5)]
    assert "Removed 1 configuration " in cli("prune", "--yes").out
    assert "Removed 1 configuration " in cli("prune", "--game", "race.py", "--yes").out


def test_two_files_of_one_name_are_never_taken_for_each_other(cli):
    write_game("a/race.py")
    write_game("b/race.py", RACE, "is_over = ", "is_over = True or ")
    for file in ("a/race.py", "b/race.py"):
        parlour.simulate(file, goal=[10, 20], games=20)
    found = rows(
        "SELECT source, max(mean_moves) FROM race_summary WHERE is_current GROUP BY 1 ORDER BY 2"
    )
    assert [moves == 1 for _, moves in found] == [True, False]
    assert all(f"source={mark}" in cli("summary").out for mark, _ in found)
    [line, *_] = parlour.plot("b/race.py", y="mean_moves").axes[0].lines
    assert set(line.get_ydata()) == {1}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            ("% len(self.places)", "// 0"),
            "ZeroDivisionError: integer division or modulo by zero (race.py, line 22)",
        ),
        (("rng.randint", "__import__('random').randint"), "The game keeps global state"),
        (
            ("        is_over =", "        __import__('os')._exit(3)\n        is_over ="),
            "the game ended its process",
        ),
    ],
)
def test_a_broken_game_is_blamed_and_not_its_agent_and_stores_nothing(cli, changes, message):
    file = write_game("race.py", RACE + AGENT, *changes)
    failed = cli("simulate", file, "strategy=race.py:roller", "games=100")
    assert (failed.status, message in " ".join(failed.err.split())) == (1, True), failed.err
    assert value("SELECT count(*) FROM race_summary") == 0


def test_an_agent_forfeits_by_its_own_faults_and_not_by_the_games(cli):
    keys = ("random", "mine.py:mine", "on_error=forfeit", "games=20", "--format=json")
    assert "check mine.py --game race.py" in cli("new", write_game(), "mine.py").out
    write_game("mine.py", Path("mine.py"), "return moves[0]", "return 'Run'", "= 0.5", "= 1.0")
    assert cli("tournament", "race.py", *keys).rows[0]["strategy"] == "random"
    assert rows("SELECT DISTINCT win_pct FROM race_summary WHERE player = 'random'") == [(100,)]
    failed = cli("tournament", write_game("race.py", RACE, '"seat": seat', "0: 1 / 0"), *keys)
    assert (failed.status, "the game raised ZeroDivisionError" in failed.err) == (1, True)


def test_a_tournament_goes_by_payoffs_where_no_seat_wins_alone(cli):
    write_game("race.py", RACE + AGENT, "place >= self.goal)", "place > min(self.places))")
    entrants = ("race.py:roller", "random", "race.py:roller(share=0)")
    keys = ("race.py", *entrants, "players=3", "games=60")
    assert "the row had the better first seat payoff" in cli("tournament", *keys).out
    ranked = cli("tournament", *keys, "tables=mixed", "metric=mean_payoff", "--format=json").rows
    assert ranked[0]["metric"] == "payoff_above_mean"
    assert [row["strategy"][-4:] for row in ranked[1:]] == ["ndom", "0.0)"]


def test_a_tournament_goes_by_the_amounts_where_a_game_pays_more_than_a_win(cli):
    """A roll pays less than a rest in five games of six, and yet three times as much in all."""
    paid = ("int(place >= self.goal)", "18 * (place == 6) + ((seat, 'Rest') in self.history)")
    seats = ("for place in self.places]", "for seat, place in enumerate(self.places)]")
    ends = ("self.places[self.mover] >= self.goal", "self.mover == 1")
    write_game("race.py", RACE + AGENT, *paid, *seats, *ends)
    keys = ("race.py:roller", "race.py:roller(share=0)", "games=400", "--format=json")
    rolls, rests = cli("tournament", "race.py", *keys).rows
    assert (rests["strategy"][-4:], rolls["metric"]) == ("0.0)", "payoff_above_mean")
    assert 0 < rolls["rating_ci_low"] < 1 < rolls["rating_ci_high"]


def test_a_team_has_no_winner_and_is_compared_by_its_payoff(cli):
    team = ("    class Options", "    rivals = False\n\n    class Options")
    paid = ("int(place >= self.goal)", "-len(self.history)")
    write_game("race.py", RACE + AGENT, *team, *paid)
    [row] = cli("compare", "race.py", "random", "race.py:roller", "games=200", "--format=json").rows
    assert (row["metric"], row["ci_low"] > 0) == ("mean_payoff", True)
    assert "Race: payoffs" in cli("summary").out


def test_a_person_plays_with_hints_and_takes_the_game_up_again(workspace, capsys, monkeypatch):
    session, file = Session(capsys, monkeypatch, workspace), write_game("games/race.py")
    session("play", file, "seed=1", "goal=9", "--save", "a.json", typed=["hint", "roll"])
    assert "Ada (mcts)" in session.out
    Path("games").rename("moved")
    session("play", "moved/race.py", "--resume", "a.json", typed=["roll"] * 9)
    assert (session.status, "The game is over." in session.out) == (0, True), session.err
    assert session("advise", "moved/race.py", "seed=1", "moves=rest,Roll").out.count("Roll") >= 2


def test_a_mistake_in_play_is_told_by_its_line(workspace, capsys, monkeypatch):
    file = write_game("race.py", RACE, "% len(self.places)", "// 0")
    session = Session(capsys, monkeypatch, workspace)("play", file, typed=["roll"])
    assert (session.status, "race.py, line 22" in session.err) == (1, True)
    assert "unexpected" not in session.err


@pytest.mark.slow
def test_a_sweep_sends_its_games_to_a_cluster_and_reports_on_them(cli, servers):
    write_game("night/briscola.py", BRISCOLA)
    write_game("night/race.py", RACE + AGENT)
    Path("night/night.toml").write_text("""
        [[tournament]]
        game = "briscola.py"
        strategy = ["random", "mcts(simulations=3)"]
        games = 10
        [[tune]]
        game = "race.py"
        strategy = { name = "race.py:roller", share = "0.0..0.9" }
        trials = 4
        games = 100
        [[simulate]]
        game = "openspiel:tic_tac_toe"
        games = 50
    """)
    done = cli("run", "night/night.toml")
    assert done.status == 0, done.err
    assert rows("SELECT strategy, deals FROM standings ORDER BY 1") == [
        ("mcts(simulations=3)", 10),
        ("random", 10),
    ]
    Path("night").rename("gone")
    subprocess.run([sys.executable, "-m", "parlour", "report"], check=True)
    page = Path("results/report.html").read_text()
    assert all(text in page for text in ("Briscola", "the best of 4 trials", "Tic Tac Toe"))
