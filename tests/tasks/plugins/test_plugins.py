import re
import textwrap
from pathlib import Path

import pytest
from stored import last_run, rows, value

import parlour
from parlour.tasks.players import guarded_process, vetting
from parlour.tasks.plugins.sources import Plugin

pytestmark = pytest.mark.usefixtures("workspace")

EXAMPLES = Path(__file__).parents[3] / "examples"
TEMPLATE = """\
import numpy as np
from parlour.games.the_game import *

def meddle(view: View, level: int = 1) -> int:
{body}
    return PASS

mine = Ruleset(moves=[meddle, play_trick, play_close_card, stop_if_allowed, play_smallest_gap])
"""


def write(body="pass", file="mine.py", top=""):
    """A plug-in that plays as `simple` does, after running `body`, which begins on line 5."""
    Path(file).write_text(top + TEMPLATE.format(body=textwrap.indent(body, "    ")))
    return f"{file}:mine"


def cards_left(*strategies, games=200, **keys):
    found = parlour.simulate("the_game", strategy=strategies, players=2, games=games, **keys)
    return found.mean_cards_left.tolist()


@pytest.mark.parametrize(
    "game",
    [
        "shut_the_box",
        *(pytest.param(g, marks=pytest.mark.slow) for g in ("the_game", "liars_dice")),
    ],
)
def test_a_new_strategy_runs_at_once_and_it_and_the_example_pass_the_checks(cli, game):
    assert cli("new", game, "mine.py").status == 0
    played = cli("simulate", game, "strategy=mine.py:mine", "games=300")
    assert (played.status, "interpreted" in played.err) == (0, False)
    assert "mine.py:mine" in played.out
    [example] = EXAMPLES.glob(f"{game}_*.py")
    for file in ["mine.py", example]:
        checked = cli("check", file)
        assert checked.status == 0, checked.out
        assert "games/s on one core, compiled" in checked.out


def test_new_never_overwrites(cli):
    Path("mine.py").write_text("precious")
    assert cli("new", "the_game", "mine.py").status == 2
    assert Path("mine.py").read_text() == "precious"


def test_what_numba_cannot_compile_runs_interpreted_with_one_warning_that_names_the_line(capsys):
    strategy = write('"{}".format(view.deck_size)')
    simple, *mine = cards_left("simple", {"name": strategy, "level": [1, 2]})
    assert mine == [simple, simple]
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "Warning" in line]
    assert "interpreted" in warning
    assert "mine.py, line 5" in warning


def test_an_edit_plays_as_new_code_beside_the_old():
    Path("dials.py").write_text("def patience():\n    return 3\n")
    body = "if view.played_this_turn >= view.minimum + dials.patience():\n    return END_TURN"
    strategy = write(body, top="import dials\n")
    [before] = cards_left(strategy)
    Path("dials.py").write_text("def patience():\n    return 0\n")
    assert value("SELECT is_current FROM the_game_summary") is False
    [after] = cards_left(strategy)
    assert after != before
    summary = "SELECT mean_cards_left, is_current FROM the_game_summary ORDER BY is_current"
    assert rows(summary) == [(before, False), (after, True)]
    assert rows("SELECT count(DISTINCT label), count(DISTINCT revision) FROM configs") == [(2, 2)]
    stored = "SELECT source FROM plugins WHERE file = 'dials.py' ORDER BY used_at"
    assert [source[-2] for (source,) in rows(stored)] == ["3", "0"]
    Path("mine.py").unlink()
    assert rows(summary) == [(before, False), (after, True)]


def test_local_packages_travel_with_a_plug_in():
    Path("tools").mkdir()
    Path("tools/__init__.py").write_text("from .inner import ANSWER\n")
    Path("tools/inner.py").write_text("from tools.deep import more\nANSWER = more.N\n")
    Path("tools/deep").mkdir()
    Path("tools/deep/more.py").write_text("N = 7\n")
    Path("unused.py").write_text("")
    write(top="import tools.inner\nfrom tools import ANSWER\nassert ANSWER == tools.inner.ANSWER\n")
    sources = Plugin.read(Path("mine.py")).sources
    assert sorted(sources) == [
        "mine.py",
        "tools/__init__.py",
        "tools/deep/more.py",
        "tools/inner.py",
    ]
    assert list(Plugin(sources, "/nowhere").strategies()) == ["mine"]


RARELY = "if view.deck_size < 10 and 50 in view.hand and 51 in view.hand:\n    "


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deed", "message"),
    [
        ("return play(1, 0)", "played"),
        ("raise ValueError('no idea')", "raised ValueError: no idea (mine.py, line 6)"),
        ("return view.tops[3 + level]", "raised IndexError"),
        ("return int(np.ones(2)[1 + level])", "raised IndexError"),
        ("while level: level = level % 5 + 1", "did not return within the time_limit of 1 s"),
        ("import os; os._exit(3)", "ended its process with status 3"),
    ],
)
def test_a_failure_names_the_strategy_and_the_game_and_spares_the_others(cli, deed, message):
    strategy = write(RARELY + deed)
    result = cli(
        "simulate", "the_game", f"strategy=simple,{strategy}", "players=2", "time_limit=1s"
    )
    assert result.status == 1
    assert message in result.err
    [(config_id, error)] = rows("SELECT config_id, error FROM run_configs WHERE error NOT NULL")
    game = re.match(r"in game (\d+), mine.py:mine", error)[1]
    assert int(game) > 0
    assert f"parlour replay {config_id} {game}" in result.err
    assert value("SELECT games FROM the_game_summary WHERE strategy = 'simple'") == 10_000
    assert last_run("status") == "failed"


def test_the_time_limit_counts_cpu_time_and_a_far_longer_one_stops_a_sleeper(monkeypatch):
    def nap(seconds):
        top = "import time\nnaps = [" + repr(seconds) + "]\n"
        return write("if naps: time.sleep(naps.pop())", top=top)

    assert cards_left(nap(1), games=2, time_limit="0.3s") == cards_left("simple", games=2)
    monkeypatch.setattr(guarded_process, "_LEAST_WAIT", 1)
    monkeypatch.setattr(vetting, "TIME_LIMIT", 0.3)
    monkeypatch.setattr(guarded_process, "_WAIT_PER_SECOND_OF_LIMIT", 1)
    with pytest.raises(parlour.WorkFailed, match="slept or was blocked, and did not return in 1 s"):
        cards_left(nap(1000), games=2, time_limit="0.3s")


def test_writing_to_the_view_fails_and_check_says_so(cli):
    write("view.tops[0] = 1")
    result = cli("check", "mine.py")
    assert result.status == 1
    assert "FAILED  legal play: in game 0" in result.out


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:\n", "mine.py, line 1"),
        ("\nimport no_such_module\n", "mine.py, line 2 failed to load"),
        ("raise SystemExit\n", "failed to load"),
        ("x = 1\n", 'unknown strategy in mine.py "mine"'),
        (TEMPLATE.format(body="").replace("level: int = 1", "level"), "have a default"),
        (
            "from parlour.games.liars_dice import *\nmine = Bot(safest_raise)\n",
            "not a strategy for",
        ),
    ],
)
def test_a_broken_plug_in_is_bad_input(cli, workspace, source, message):
    Path("mine.py").write_text(source)
    result = cli("simulate", "the_game", "strategy=mine.py:mine")
    assert (result.status, workspace.exists()) == (2, False)
    assert message in result.err


def test_the_game_takes_mixed_teams():
    teams = parlour.simulate("the_game", seats=["simple+simple", "best+simple", "best+best"])
    assert teams.strategy.tolist() == ["simple", "best+simple", "best"]
    assert teams.mean_cards_left.is_monotonic_decreasing


BOX = """\
import numba, numpy as np
from parlour.games.shut_the_box import *
print("loading")
{top}
def rate(choice):
    return {rating}
mine = Policy(rate)
"""


@pytest.mark.slow
def test_compiled_code_does_not_outlive_the_values_that_were_built_into_it(processes):
    Path("mine.py").write_text(
        BOX.format(top="SIGN = int(open('sign').read())", rating="SIGN * highest(choice.shut)")
    )
    for seed, sign in enumerate(["1", "-1"]):
        Path("sign").write_text(sign)
        keys = ["strategy=mine.py:mine", f"seed={seed}", "games=10"]
        processes.parlour("simulate", "shut_the_box", *keys).ends_with(0)
    [(high,), (low,)] = rows("SELECT exact_mean_score FROM shut_the_box_summary ORDER BY seed")
    assert high < low


@pytest.mark.slow
def test_indices_are_checked_even_in_a_function_that_the_author_gave_to_numba(cli):
    top = "@numba.njit\ndef worth(table, tile):\n    return table[tile]"
    Path("c++").mkdir()
    Path("c++/mine.py").write_text(
        BOX.format(top=top, rating="worth(np.ones(4), highest(choice.shut))")
    )
    result = cli("compare", "shut_the_box", "greedy", "c++/mine.py:mine", "--format", "json")
    assert (result.status, result.out) == (1, "")
    assert "IndexError" in result.err


@pytest.mark.slow
def test_a_version_is_current_while_any_copy_of_it_is_unchanged():
    for folder in ["one", "other"]:
        Path(folder).mkdir()
        cards_left(write(file=f"{folder}/mine.py"))
    Path("other/mine.py").write_text("")
    assert rows("SELECT is_current FROM configs") == [(True,)]
