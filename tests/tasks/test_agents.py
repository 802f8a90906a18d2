"""`Agent`, `random` and `mcts` through the pipeline and the commands."""

import shutil
from pathlib import Path

import pytest
from game_files import HANDS
from terminal import Session

import parlour
from parlour.games import plain_games

AGENTS = """
import random
from parlour.games import Agent


def choose(view, moves, rng, haste: float = 0.5):
    '''Often makes the last move.'''
    return moves[-1] if rng.random() < haste else rng.choice(moves)


def fail(view, moves, rng):
    return view["cards"]


hasty, broken = Agent(choose), Agent(fail)
wild = Agent(lambda view, moves, rng: random.choice(moves))
"""


@pytest.fixture(autouse=True)
def _agents(workspace):
    Path("mine.py").write_text(AGENTS)


def test_an_agent_is_simulated_stored_and_replayed_beside_compiled_bots(cli):
    keys = "seats=mine.py:hasty(haste=0.25)+odds+mcts(simulations=2)", "dice=1", "games=20"
    assert cli("simulate", "liars_dice", *keys).status == 0
    rows = cli("sql", "FROM liars_dice_summary ORDER BY first_seat", "--format", "json").rows
    assert [row["strategy"] for row in rows] == ["mine.py:hasty", "odds", "mcts"]
    assert sum(row["win_pct"] for row in rows) == pytest.approx(100)
    replayed = cli("replay", rows[0]["config_id"], 3, "--trust")
    assert replayed.status == 0, replayed.err
    moves = parlour.moves(rows[0]["config_id"], games=[3], trust=True)
    state = parlour.start("liars_dice", players=3, dice=1, seed=0, game_index=3)
    seats = ["mine.py:hasty(haste=0.25)", "odds", "mcts(simulations=2)"]
    while state.mover is not None:
        state.play(parlour.ask(seats[state.mover], state))
    assert [seat for seat, _ in state.history] == list(moves["seat"])


@pytest.mark.parametrize("game", ["shut_the_box", "kuhn_poker"])
def test_a_game_with_exact_figures_claims_none_for_mcts_and_misses_none(cli, game):
    for _ in range(2):
        done = cli("simulate", game, "strategy=mcts(simulations=3)", "games=10")
        assert done.status == 0, done.err
        assert "Warning" not in done.err
    metrics = cli("sql", "SELECT DISTINCT metric FROM exact_distributions", "--format", "json").rows
    optimal = {"optimal_score", "optimal_shut"} if game == "shut_the_box" else set()
    assert {row["metric"] for row in metrics} == optimal


def test_a_failure_names_the_one_agent_at_fault_and_its_line(cli):
    done = cli("simulate", "spoof", "seats=mine.py:hasty+mine.py:broken", "games=5")
    assert done.status == 1
    said = " ".join(done.err.split())
    assert "in game 0, mine.py:broken raised KeyError: 'cards' (mine.py, line 12)" in said


def test_an_agent_with_a_random_source_of_its_own_is_refused(cli):
    done = cli("simulate", "spoof", "seats=mine.py:wild+random", "games=100")
    assert done.status == 1
    assert "from the `rng` that is given" in " ".join(done.err.split())


def test_the_time_that_mcts_thinks_is_not_held_against_a_game(cli):
    keys = "strategy=mcts(simulations=1500)", "games=1", "time_limit=0.2s"
    done = cli("simulate", "kuhn_poker", *keys)
    assert done.status == 0, done.err


def test_check_tries_an_agent_in_the_game_that_is_named(cli):
    done = cli("check", "mine.py:hasty", "--game", "kuhn_poker")
    assert done.status == 0, done.err
    assert "passed 4 checks" in done.out
    assert "in plain Python" in done.out
    assert cli("check", "mine.py:broken", "--game", "kuhn_poker").status == 1


@pytest.mark.parametrize(
    "command",
    [
        ("exploit", "liars_dice", "mine.py:hasty"),
        ("train", "liars_dice", "against=mcts"),
        ("advise", "liars_dice", "hand=2,3", "dice_left=2,2", "against=mine.py:hasty"),
    ],
)
def test_what_runs_in_compiled_code_refuses_them_with_the_reason(cli, command):
    done = cli(*command)
    assert done.status == 2
    assert "plays move by move in Python" in " ".join(done.err.split())


def test_a_game_with_no_state_refuses_them(cli, pig_installed):
    assert "unknown strategy" in cli("simulate", "pig", "strategy=mcts").err
    assert "is not a strategy for pig" in cli("simulate", "pig", "strategy=mine.py:hasty").err


def test_a_game_in_a_file_gets_its_hints_reviews_and_advice_from_mcts(cli):
    shutil.copy(Path(plain_games.__file__).with_name("starter.py"), "draws.py")
    advice = cli("advise", "draws.py", "limit=30", "seed=1", "moves=Draw", "--format", "json").rows
    assert [row["move"] for row in advice] == ["draw", "stop"]
    table = parlour.table("draws.py", seats="you+random", limit=30, seed=1)
    assert table.hint().sentence == "Play draw."
    table.play("stop")
    [row] = parlour.review(table).to_dict("records")
    assert (row["move"], row["best"], row["verdict"]) == ("stop", "draw", "blunder")


def test_a_refused_hint_or_review_gives_its_reason_and_the_game_goes_on(
    capsys, monkeypatch, workspace
):
    Path("hides.py").write_text(HANDS)
    play = Session(capsys, monkeypatch, workspace)
    typed = ["hint", "rock", "review", "save"]
    done = play("play", "hides.py", "seats=you+random", "seed=1", typed=typed)
    assert done.status == 0, done.err
    assert " ".join(done.out.split()).count("mcts can give no advice, as the game hides") == 2
    assert "The game is saved" in done.out


def test_a_person_sits_at_a_table_with_them():
    table = parlour.table("the_game", seats="mine.py:hasty+you+random", seed=1)
    while table.advance() is not None and table.state.mover is not None:
        table.play(table.state.legal_moves()[0])
    assert parlour.table(table.saved()).state.payoffs() == table.state.payoffs()
