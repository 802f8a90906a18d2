"""Programs as strategies: the lines that they speak, their identity, and their guards."""

import json
import re
import signal
import sys
import textwrap
from pathlib import Path

import psutil
import pytest
from game_files import RACE, write_game
from hypothesis import given, strategies as st
from processes import is_alive, wait_for
from stored import last_run, rows, value
from terminal import Session

import parlour
from parlour.cli.app import run_command
from parlour.tasks.programs import split_command

pytestmark = pytest.mark.usefixtures("workspace")

EXAMPLE = Path(__file__).parents[3] / "examples" / "caller.js"
SCRIPT = """\
#!{python} -S
import json, os, sys, time
{top}
for line in sys.stdin:
    asked = json.loads(line)
    moves, luck = asked["moves"], asked["luck"]
{body}
"""
BY_LUCK = "print(moves[luck % len(moves)], flush=True)"


def write(body=BY_LUCK, top="", file="bot"):
    body = textwrap.indent(body, "    ")
    Path(file).write_text(SCRIPT.format(python=sys.executable, top=top, body=body))
    return f"program:{file}"


def duel(strategy, **keys):
    both = parlour.simulate(
        "liars_dice", seats=[[strategy, "odds"]], **{"dice": 2, "games": 20} | keys
    )
    return both[both.first_seat == 0].reset_index()


def log():
    [file] = Path("results/logs/entrants").iterdir()
    return file.read_text()


def test_one_process_plays_every_game_and_is_sent_the_five_fields(capfd):
    top = "print('pid', os.getpid(), os.environ['PARLOUR_RULES'], file=sys.stderr)"
    duel(write(f"sys.stderr.write(line); sys.stderr.flush()\n{BY_LUCK}", top), workers=1)
    [rules] = re.findall(r"pid \d+ (.*)", log())
    assert json.loads(rules)["dice"] == 2
    requests = [json.loads(line) for line in log().splitlines() if line.startswith("{")]
    assert {each["game_index"] for each in requests} == set(range(20))
    assert list(requests[0]) == ["game_index", "seat", "view", "moves", "luck"]
    dealt = parlour.start("liars_dice", players=2, dice=2, seed=0)
    assert requests[0]["view"]["hand"] == dealt.view(0)["hand"]
    assert "game_index" not in "".join(capfd.readouterr())


@pytest.mark.parametrize("game", ["the_game", "shut_the_box", "spoof", "leduc_poker"])
def test_it_plays_as_an_agent_that_makes_the_same_moves(game):
    agent = "from parlour.games import Agent\nlast = Agent(lambda view, moves, rng: moves[-1])\n"
    Path("same.py").write_text(agent)
    parlour.simulate(
        game, strategy=[write("print(moves[-1], flush=True)"), "same.py:last"], games=4
    )
    counted = "SELECT list((metric, value, games) ORDER BY metric, value)::TEXT FROM histograms"
    one, other = rows(f"{counted} GROUP BY config_id")
    assert one == other


def test_it_is_known_by_its_content_its_arguments_and_its_files():
    Path("helper.py").write_text("PLACE = int(open('place.txt').read())\n")
    Path("place.txt").write_text("0")
    Path("extra").mkdir()
    Path("extra/a").write_text("")
    body = "print(moves[(helper.PLACE + int(sys.argv[1])) % len(moves)], flush=True)"
    write(body, "import helper\nassert os.listdir('ext' + 'ra') == ['a']")
    first = duel("program:bot(args=0, files=extra)")
    assert re.fullmatch(r"program:bot@\w{6}\(args=0\)", first.player[0])
    stored = sorted(file for (file,) in rows("SELECT file FROM plugin_files"))
    assert stored == ["bot", "extra/a", "helper.py", "place.txt"]

    duel({"name": "program:./bot 0", "files": ["extra"]})
    assert last_run("games_played") == 0
    by_argument = duel({"name": "program:bot", "args": [-1], "files": "extra"})
    assert (
        by_argument.mean_rounds[0] != first.mean_rounds[0] or by_argument.bids[0] != first.bids[0]
    )
    assert rows("SELECT DISTINCT is_current FROM configs") == [(True,)]

    Path("place.txt").write_text("-1")
    assert rows("SELECT DISTINCT is_current FROM configs") == [(False,)]
    assert duel("program:bot(args=0, files=extra)").bids[0] == by_argument.bids[0]


def test_it_can_make_moves_that_end_in_a_space_and_two_alike_are_level(cli):
    game = write_game("race.py", RACE, '"Rest"', '"Rest "')
    twins = [write("print(moves[-1], flush=True)", file=name) for name in ("ann", "bob")]
    ranked = cli("tournament", game, *twins, "goal=2", "games=4")
    assert (ranked.status, "is level with" in " ".join(ranked.out.split())) == (0, True)


def test_a_script_from_windows_that_may_not_be_run_still_plays():
    script = r"""#!/bin/sh
        while read -r line; do
            last=${line%\"], \"luck*}
            printf '%s\r\n' "${last##*\"}"
        done
    """
    (file := Path("Zoë's Bot (1).txt")).write_text(script, "utf-8-sig", newline="\r\n")
    assert duel(f"program:{file}").games[0] == 20


@pytest.mark.parametrize(
    ("deed", "message", "reply"),
    [
        ("print('9x9', flush=True)", 'replied "9x9", which is not one of its moves', '"9x9"'),
        ("sys.exit(3)", "ended with status 3", "none"),
        ("os.abort()", "was ended by signal 6", "none"),
        ("while True: pass", "did not reply within the time_limit of 1 s", "none"),
        ("while True: sys.stdout.write('x' * 9999)", "wrote a flood of output", '"xxx'),
        ("os.write(1, b'hmm\\ncall\\n')", "wrote more than one line", '"hmm\\ncall"'),
        ("print(moves[0])", "flush the output", "none"),
    ],
)
def test_a_fault_is_told_with_the_game_the_request_the_reply_and_the_error_output(
    deed, message, reply
):
    top = "sys.stdout = open(1, 'w', closefd=False)"  # Buffered, whatever the environment says.
    body = f"if asked['game_index'] < 2:\n    {BY_LUCK}\n    continue\n"
    body += f"print('last words', file=sys.stderr, flush=True)\n{deed}"
    with pytest.raises(parlour.WorkFailed) as raised:
        duel(write(body, top), time_limit="1s" if "time_limit" in message else "8s")
    told = str(raised.value)
    assert "in game 2, program:bot " in told
    assert message in told
    assert 'Request: {"game_index": 2, "seat": 0, "view": {' in told
    assert f"Reply: {reply}" in told
    assert told.endswith("last words")
    assert "last words" in log()


@pytest.mark.slow
def test_one_that_only_sleeps_is_not_told_to_flush():
    body = f"if naps: time.sleep(naps.pop())\n{BY_LUCK}"
    assert duel(write(body, "naps = [3]"), time_limit="8s", games=2).games[0] == 2


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("bot", 'bot is a program, so write "program:bot"'),
        ("program:", "a program is written"),
        ("program:nothing", 'there is no program "nothing"'),
        ("program:bot.c", "bot.c is no program"),
        ("program:bot(files=gone.bin)", 'files names "gone.bin"'),
        ("program:bot(depth=3)", 'unknown parameter of program:bot "depth"'),
        ('program:bot(args=a "b)', "args"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, workspace, strategy, message):
    write()
    Path("bot.c").write_text("int main() {}")
    result = cli("simulate", "spoof", f"strategy={strategy}")
    assert (result.status, workspace.exists()) == (2, False)
    assert message in result.err


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_any_command_is_split_or_refused(text):
    try:
        path, arguments = split_command(text, Path("/nowhere"))
    except parlour.BadInput:
        return
    assert path.is_absolute()
    assert sum(map(len, arguments)) <= len(text)


def test_a_missing_interpreter_is_named():
    Path("bot").write_text("#!/no/such/ruby\n")
    with pytest.raises(parlour.WorkFailed, match="could not be started: ruby: No such file"):
        duel("program:bot")


def test_check_passes_one_without_showing_its_error_output(capfd):
    chatty = write(f"print('thinking', file=sys.stderr, flush=True)\n{BY_LUCK}")
    assert run_command(["check", chatty, "--game", "kuhn_poker"]) == 0
    assert "thinking" not in "".join(capfd.readouterr())


def test_check_and_a_run_find_one_that_does_not_repeat(cli):
    strategy = write("print(random.choice(moves), flush=True)", "import random; random.seed(1)")
    result = cli("check", strategy, "--game", "kuhn_poker")
    assert result.status == 1
    assert "FAILED  the same games" in result.out
    with pytest.raises(parlour.WorkFailed, match=r"program:bot keeps global state.*`luck`"):
        duel(strategy)


def test_a_replay_asks_before_it_runs_the_stored_copy(capsys, monkeypatch, workspace):
    duel(write())
    Path("bot").unlink()
    config_id, run = value("SELECT config_id FROM configs"), Session(capsys, monkeypatch, workspace)
    refused = run("replay", config_id, "3", typed=["no"])
    assert refused.status == 2
    assert "stored in the workspace: bot." in " ".join(refused.out.split())
    assert "Matches the stored result" in run("replay", config_id, "3", typed=["yes"]).out


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["of itself", "by SIGKILL"])
def test_it_ends_with_the_run_even_if_it_would_rather_not(processes, tmp_path, ending):
    top = "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
    top += f"print(os.getpid(), file=open({str(tmp_path / 'pids')!r}, 'a'), flush=True)"
    top += f"\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    write(top=top)
    Path("bot").write_text(Path("bot").read_text() + "time.sleep(600)\n")
    games = 5 if ending == "of itself" else "unlimited"
    run = processes.parlour("simulate", "kuhn_poker", "seats=program:bot+random", f"games={games}")
    pids = wait_for(lambda: Path("pids").exists() and Path("pids").read_text().split())
    program, family = psutil.Process(int(pids[0])), run.family()
    assert program in family
    (tmp_path / "go").touch()
    if ending == "of itself":
        run.ends_with(0)
    else:
        run.send_signal(signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, family)), 60, "the program to end")


@pytest.mark.slow
def test_the_example_beats_random():
    ranked = parlour.tournament("liars_dice", "random", f"program:{EXAMPLE}", games=30)
    assert ranked.strategy[0].startswith("program:caller.js@")
    assert not ranked.tied_with_next[0]
