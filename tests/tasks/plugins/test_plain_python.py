"""A plug-in whose compiled code departs from its Python is played as plain Python."""

from pathlib import Path

import pytest
from stored import rows, value

import parlour
from parlour.tasks.players import vetting
from parlour.tasks.simulation import SimulateBlock

pytestmark = pytest.mark.usefixtures("workspace")

SOURCE = """\
import numpy as np
from parlour.games.shut_the_box import Policy

def hashed(choice, salt: int = 2**40):
    return int(choice.shut) * salt * 6364136223846793005 % 1009

def hashed_if_asked(choice, noise: float = 0.0):
    return hashed(choice, 2**40) if noise else 1.0 * choice.shut

def uncompiled(choice):
    return hashed(choice, int("{}".format(2**40)))

def summed(choice):  # NumPy adds in pairs and Numba in order, so the last bits differ.
    return choice.shut + np.sum(np.sqrt(np.arange(1000.0) + choice.open))

def masked(choice):  # It wraps, but its low bits do not.
    return int(choice.shut) * 6364136223846793005 & 1023

def slow(choice):  # One answer takes more lines of Python than a whole trial usually does.
    state = int(choice.shut)
    for _ in range(600_000):
        state = state * 6364136223846793005 % (2**61 - 1)
    return state % 1009

wraps, wraps_if_asked, plain = Policy(hashed), Policy(hashed_if_asked), Policy(uncompiled)
rounds, masks, wraps_slowly = Policy(summed), Policy(masked), Policy(slow)
"""
DEPARTS = "its compiled code plays otherwise than its Python"


@pytest.fixture(autouse=True)
def _plug_in(workspace):
    Path("mine.py").write_text(SOURCE)


def is_demoted(strategy, game="shut_the_box"):
    [request] = SimulateBlock(game, {"strategy": strategy}, Path()).requests()
    return "plain-python" in request.configuration.params["strategy"]


def scores(name):
    return rows(
        "SELECT score FROM shut_the_box_games JOIN configs USING (config_id) "
        f"WHERE configs.strategy = 'mine.py:{name}' ORDER BY game_index"
    )


def test_it_plays_what_its_python_says_and_is_told_so(cli):
    played = cli("simulate", "shut_the_box", "strategy=mine.py:wraps,mine.py:plain", "games=50")
    assert " ".join(played.err.split()).count(DEPARTS) == 1
    assert scores("wraps") == scores("plain") != []
    config_id = value("SELECT config_id FROM configs WHERE strategy = 'mine.py:wraps'")
    assert "Matches the stored result" in cli("replay", config_id, 7, "--trust").out
    moves = parlour.moves(config_id, games=range(20), trust=True)
    assert moves.game_index.nunique() == 20


def test_check_finds_the_same(cli):
    checked = cli("check", "mine.py:wraps")
    assert DEPARTS in " ".join(checked.err.split())
    assert (checked.status, "core, compiled" in checked.out) == (0, False)


@pytest.mark.parametrize(
    ("strategy", "departs"),
    [
        ("wraps_if_asked", False),
        ("wraps_if_asked(noise=0.5)", True),
        ("wraps_slowly", True),
        ("rounds", False),
        ("masks", False),
    ],
)
def test_only_other_play_is_demoted(strategy, departs, monkeypatch):
    monkeypatch.setattr(vetting, "read_cached", lambda _: None)
    assert is_demoted(f"mine.py:{strategy}") == departs


@pytest.mark.slow
@pytest.mark.parametrize("game", ["the_game", "liars_dice", "coin_game"])
def test_a_starter_stays_compiled(cli, game):
    cli("new", game, "starter.py")
    assert not is_demoted("starter.py:mine", game)


def test_a_verdict_is_remembered(monkeypatch):
    assert is_demoted("mine.py:wraps")
    monkeypatch.delattr(vetting, "guarded")
    assert is_demoted("mine.py:wraps")


def test_games_that_were_stored_from_wrapped_play_are_not_given_back(monkeypatch):
    def exact_score(name):
        found = parlour.simulate("shut_the_box", strategy=f"mine.py:{name}", games=50)
        return found.exact_mean_score[0]

    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(vetting, "known_to_depart", lambda _: False)
        wrapped = exact_score("wraps")
    assert exact_score("wraps") == exact_score("plain") != wrapped
    assert rows("SELECT games FROM configs WHERE strategy = 'mine.py:wraps'") == [(50,), (50,)]


DICE = """\
from parlour.games import PolicyTables
from parlour.games.liars_dice import CALL, Bot, safest_raise

def move(view, doubt: int = 50):
    hashed = (int(view.last.quantity) * 7 + int(view.last.face)) * 6364136223846793005 % 100
    is_doubted = view.last.quantity > 1 or (view.last.quantity > 0 and hashed < doubt)
    return CALL if is_doubted else safest_raise(view)

def with_tables(view, tables: PolicyTables):
    return move(view, 50 * min(1, len(tables)))

mine, seated = Bot(move), Bot(with_tables)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "exploit liars_dice dice.py:mine dice=1 faces=4 games=20",
        "tournament liars_dice dice.py:mine odds players=2 dice=1 faces=4 games=20",
        "simulate liars_dice strategy=dice.py:seated players=2 dice=1 faces=4 games=20",
    ],
)
def test_other_commands_and_a_plug_in_that_plays_by_solves_find_the_same(cli, words):
    Path("dice.py").write_text(DICE)
    result = cli(*words.split())
    assert (result.status, DEPARTS in " ".join(result.err.split())) == (0, True)
