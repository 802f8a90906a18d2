"""Tournaments among strangers: folders, faults, logs, gauntlets and mixed tables."""

import itertools
import re
import sys
import textwrap
import uuid
from collections import Counter
from pathlib import Path

import pytest
from stored import last_run, rows, value

import parlour
from parlour.base import LOG_LIMIT
from parlour.flows.execution.progress import Progress, progress_in_words
from parlour.tasks.players import Fault
from parlour.tasks.simulation import conduct

pytestmark = pytest.mark.usefixtures("workspace")

RULED = """\
from parlour.games.liars_dice import *
{top}
def move(view):
{body}
    return CALL if view.last.quantity > 1 else safest_raise(view)
mine = Bot(move)
"""
AGENT = """\
from parlour.games import Agent
{top}
def move(view, moves, rng):
{body}
    return rng.choice(moves)
mine = Agent(move)
"""
PROGRAM = f"""\
#!{sys.executable} -S
import json, sys
{{top}}
for line in sys.stdin:
    asked = json.loads(line)
{{body}}
    print(asked["moves"][-1], flush=True)
"""


def write(file, template, body="pass", top=""):
    path = Path("class", file)
    path.parent.mkdir(exist_ok=True)
    path.write_text(template.format(body=textwrap.indent(body, "    "), top=top))
    return f"{path}:mine" if file.endswith(".py") else f"program:{path}"


def standings(*columns):
    listed = ", ".join([r"regexp_replace(strategy, '@\w+', '')", *columns])
    return {name: own[0] if own else None for name, *own in rows(f"SELECT {listed} FROM standings")}


def log_of(name):
    [file] = Path("results/logs/entrants").glob(f"*{name}*")
    return file.read_text()


def test_all_in_a_folder_enter_and_what_does_not_load_is_named(cli):
    write("ann.py", AGENT, top="import shared\nfrom parlour.games.liars_dice import *")
    write("Bo Li (1).py", AGENT, top="from ann import mine as hers")
    write("cy", PROGRAM)
    for file, text in {
        "shared.py": "",
        "typo.py": "def (",
        "lacks.py": "import no_such_module",
        "dies.py": "import os; os._exit(4)",
        "empty.py": "",
        "spoof.py": "from parlour.games.coin_game import Bot\nmine = Bot(lambda view: 1)",
        "uncompiled.c": "",
        "saved.py.txt": "",
        "notes.txt": "",
        "._ann.py": "\0",
    }.items():
        Path("class", file).write_text(text)
    result = cli("tournament", "liars_dice", "class", "odds", "dice=1", "games=10")
    assert result.status == 0, result.err
    assert set(standings()) == {"ann.py:mine", "Bo Li (1).py:mine", "program:cy", "odds"}
    reasons = dict(re.findall(r"class/(\S+) is left out of the standings: (.*)", result.err))
    assert list(reasons) == list(value("SELECT any_value(left_out) FROM standings"))
    expected = {
        "dies.py": "ended its process with status 4",
        "empty.py": "defines no strategy",
        "lacks.py": "line 1 failed to load. ModuleNotFoundError",
        "saved.py.txt": "must end in .py",
        "spoof.py": "not a strategy for liars_dice",
        "typo.py": "typo.py, line 1",
        "uncompiled.c": "no program",
    }
    assert {file: expected[file] in why for file, why in reasons.items()} == dict.fromkeys(
        expected, True
    )
    assert "Left out: dies.py, empty.py" in result.out

    named = parlour.tournament("liars_dice", "class/typo.py:mine", "odds", "random", games=10)
    assert named.strategy.tolist() == ["odds", "random"]
    with pytest.raises(parlour.BadInput, match=r"got 1.\nclass/typo.py is left out: typo.py, line"):
        parlour.tournament("liars_dice", "class/typo.py", "odds")


def test_files_of_one_name_are_told_apart_by_their_folders():
    for folder in ("ann", "bo"):
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text(AGENT.format(top="", body=""))
    parlour.tournament("kuhn_poker", Path("ann"), "bo/", games=4)
    assert set(standings()) == {"ann/bot.py:mine", "bo/bot.py:mine"}


ILLEGAL = "if view.last.face == 6 or view.last.quantity == 2:\n    return Bid(99, 9)"


def test_only_the_one_at_fault_is_named_and_a_gauntlets_rival_is_not_dropped_for_it(cli):
    rival = write("good.py", RULED, "print(7)")
    faulty = [write("bad.py", RULED, ILLEGAL), write("worse.py", AGENT, "return 'no'")]
    counts = write("counts.py", AGENT, "n.append(1); return moves[len(n) % len(moves)]", "n = []")
    keys = f"against={rival}", "dice=2", "games=40"
    result = cli("tournament", "liars_dice", *faulty, counts, "odds", *keys)
    assert result.status == 1
    assert set(standings()) == {"odds", "good.py:mine"}
    errors = [error for (error,) in rows("SELECT error FROM run_configs WHERE error NOT NULL")]
    blamed = Counter(name for error in errors for name in re.findall(r"(\w+).py:mine", error))
    assert blamed == {"bad": 2, "worse": 2, "counts": 2}
    assert "7\n" in log_of("good")
    assert not list(Path("results/logs/entrants").glob("bad*"))


def test_a_fault_loses_its_game_and_the_others_stand(cli):
    write("good.py", RULED, "print(7)")
    bad = write("bad.py", RULED, ILLEGAL)
    write("never.py", AGENT, "raise ValueError('no idea')")
    write("third", PROGRAM, "if asked['game_index'] % 3 == 0: sys.exit(1)")
    keys = {"dice": 2, "games": 12, "on_error": "forfeit"}
    ranked = parlour.tournament("liars_dice", "class", against="odds", **keys)
    forfeits = standings("forfeits")
    assert ranked.forfeits.tolist() == list(forfeits.values())
    assert 0 < forfeits.pop("bad.py:mine") < 24
    assert forfeits == {"never.py:mine": 24, "program:third": 8, "good.py:mine": 0, "odds": 0}
    assert value("SELECT sum(wins) FROM liars_dice_summary WHERE player LIKE 'never%'") == 0
    assert log_of("never").count("raised ValueError: no idea (never.py, line 4)") == 24

    watch = re.search(r"parlour (replay .*)", log_of("bad"))[1].split()
    assert "has forfeited the game" in cli(*watch, "--trust").out
    parlour.tournament("liars_dice", "class", against="odds", **keys)
    assert last_run("games_played") == 0
    with pytest.raises(parlour.WorkFailed):  # Forfeited games are stored apart.
        parlour.simulate("liars_dice", seats=f"{bad}+odds", dice=2, games=12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "deed"),
    [
        (RULED, "n = view.faces\n    while n: n = n % 5 + 1"),
        (RULED, "import os; os._exit(3)"),
        (AGENT, "import os; os.abort()"),
    ],
    ids=["a compiled hang", "a rule's crash", "an agent's crash"],
)
def test_a_crash_or_a_hang_loses_its_game_too(template, deed):
    deals = [parlour.start("liars_dice", players=2, dice=1, seed=0, game_index=n) for n in range(4)]
    hands = [state.view(seat)["hand"][0] for state in deals for seat in (0, 1)]
    face = min(set(hands) - {1}, key=hands.count)
    holds = f"view.hand[{face}]" if template is RULED else f"view['hand'] == [{face}]"
    write("bad.py", template, f"if {holds}:\n    {deed}")
    write("good.py", RULED, "print(7)")
    keys = {"dice": 1, "games": 4, "time_limit": "1s", "on_error": "forfeit"}
    parlour.tournament("liars_dice", "class", **keys)
    assert standings("forfeits") == {"bad.py:mine": hands.count(face), "good.py:mine": 0}
    assert value("SELECT min(deals) FROM standings") == 4


def test_a_program_that_must_be_started_again_for_every_game_is_given_up_on(cli, monkeypatch):
    monkeypatch.setattr(conduct, "_MOST_LOST_SECONDS", 0.1)
    wrong = write("wrong", PROGRAM, "asked['moves'] = ['no']", "import time; time.sleep(0.1)")
    keys = "dice=1", "on_error=forfeit", "games=200"
    result = cli("tournament", "liars_dice", wrong, "odds", "random", *keys)
    assert "by its faults, so it plays no more" in result.err
    assert set(standings()) == {"odds", "random"}


def test_a_long_run_bears_more_faults():
    seen = conduct.Conduct()
    seen.note_faults([Fault(0, "ann", "hung", seconds=700)])
    assert seen.staller_among(["bo", "ann"]) == "ann"
    seen.games["ann"] = 200_000
    assert seen.staller_among(["bo", "ann"]) is None


@pytest.mark.parametrize(
    ("game", "worst"), [("the_game", 98), ("shut_the_box", 45), ("kuhn_poker", -2)]
)
def test_a_forfeit_has_the_worst_result_that_the_game_knows(game, worst):
    never = write("never.py", AGENT, "return None")
    ranked = parlour.tournament(game, never, "random", games=3, on_error="forfeit")
    assert (ranked.rating[1], ranked.forfeits[0]) == (worst, 0)


def test_a_faulty_mix_is_told_from_a_sound_one_and_a_spoofer_at_fault_loses():
    mix = "from parlour.games import Mix\nmine = Mix(lambda infoset, moves: {{moves[-1]: {top}}})\n"
    write("sound.py", mix, top="1")
    write("short.py", mix, top="0.5")
    parlour.tournament("kuhn_poker", "class", games=3, on_error="forfeit")
    assert standings("forfeits") == {"sound.py:mine": 0, "short.py:mine": 6}
    never = write("never.py", AGENT, "return None")
    keys = {"tables": "mixed", "games": 5, "on_error": "forfeit"}
    parlour.tournament("spoof", never, "random", "reader", **keys)
    assert value("SELECT min(loss_pct) FROM coin_game_summary WHERE player LIKE 'never%'") == 100


def test_a_game_in_a_file_has_forfeits_and_mixed_tables_too(cli):
    write("never.py", AGENT, "return None")
    write("last", PROGRAM)
    assert cli("new", "--game", "class/race.py").status == 0
    keys = {"games": 8, "on_error": "forfeit"}
    parlour.tournament("class/race.py", "class", **keys)
    score = value("SELECT score FROM head_to_head WHERE strategy LIKE 'never%'")
    assert (score, value("SELECT count(left_out) FROM standings")) == (0, 0)
    ranked = parlour.tournament("class/race.py", "class", "random", tables="mixed", **keys)
    assert ranked.forfeits.tolist() == [0, 0, 48]


def test_each_has_a_log_with_a_limit_and_nothing_reaches_the_terminal(capfd):
    top = f"import os, sys\nprint('loading {uuid.uuid4()}')"
    write("loud.py", AGENT, "print('LOUD' * 2000); os.write(1, b'RAW')", top)
    write("Zoë.py", AGENT, "print('soft \\x1b[2J', file=sys.stderr)", "import sys")
    parlour.tournament("kuhn_poker", "class", games=30)
    assert not re.search("LOUD|RAW|soft |loading", "".join(capfd.readouterr()))
    loud, soft = log_of("loud"), log_of("Zoë")
    assert LOG_LIMIT < len(loud) < LOG_LIMIT + 100
    assert ("loading" in loud, "The log is full" in loud, "soft " in loud) == (True, True, False)
    assert ("[game 29 of" in soft, "soft \\x1b[2J" in soft, "LOUD" in soft) == (True, True, False)


def test_entrants_are_compiled_as_jobs_once(cli):
    mix = (
        "from parlour.games import Mix\nmine = Mix(lambda infoset, moves: {{moves[0]: 1}})\n#{top}"
    )
    for name in "abc":
        write(f"{name}.py", mix, top=uuid.uuid4())
    words = "tournament", "kuhn_poker", "class", "games=5"
    assert "Compiling 3 entrants on the workers" in cli(*words).err
    assert "All of this is stored already" in cli(*words).err
    shown = progress_in_words(Progress(2, 9, 0, 1.0, 1.0, 0.0, None, compiled=(2, 3)))
    assert shown == "2/3 entrants compiled"


def test_in_a_gauntlet_the_entrants_meet_only_the_rivals(cli):
    entrants, rivals = ["random", "reader", "card"], ["odds", "inference"]
    ranked = parlour.tournament("liars_dice", entrants, against=rivals, dice=2, games=300)
    tables = {tuple(seats) for (seats,) in rows("SELECT seats FROM configs")}
    assert tables == {*itertools.product(entrants, rivals), *itertools.product(rivals, entrants)}
    assert set(ranked.strategy[ranked.is_rival]) == set(rivals)
    assert (ranked.strategy.iloc[-1], value("SELECT count(*) FROM head_to_head")) == ("random", 12)
    shown = cli("tournament", "liars_dice", *entrants, "odds", "inference", "dice=2", "games=300")
    assert "played only against" not in shown.out
    assert value("SELECT count(*) FROM standings WHERE is_current") == 10


def test_a_gauntlets_rating_in_poker_is_the_mean_payoff_against_the_rivals():
    ranked = parlour.tournament("kuhn_poker", against="solved", games=10)
    assert (ranked.is_exact.all(), ranked.rating[ranked.is_rival].tolist()) == (True, [0])
    scores = rows("SELECT strategy, score FROM head_to_head WHERE opponent LIKE 'solved%'")
    others = ranked[~ranked.is_rival]
    assert dict(zip(others.strategy, others.rating, strict=True)) == pytest.approx(dict(scores))


def test_mixed_tables_are_drawn_up_again_without_one_that_fails(cli):
    names = ["reader", "inference", "odds", "random"]
    never = write("never.py", AGENT, "return None")
    result = cli("tournament", "liars_dice", never, *names, "tables=mixed", "dice=2", "games=400")
    assert list(standings()) == names
    assert "tables=mixed: standings over 400 deals" in result.out
    played = {tuple(seats) for (seats,) in rows("SELECT seats FROM configs WHERE games > 0")}
    assert played == set(itertools.permutations(names, 3))
    wins = "SELECT sum(wins) FROM liars_dice_summary WHERE player = '{}' AND '{}' IN seats"
    won, lost = value(wins.format("odds", "reader")), value(wins.format("reader", "odds"))
    score = "SELECT score FROM head_to_head WHERE strategy = 'odds' AND opponent = 'reader'"
    assert value(score) == pytest.approx(100 * won / (won + lost))


def test_at_mixed_tables_a_payoff_is_the_mean_over_all_of_them():
    write("a.py", AGENT, "return moves[0]")
    write("b.py", AGENT, "return moves[-1]")
    ranked = parlour.tournament("kuhn_poker", "class", "random", tables="mixed", games=60)
    first = (
        "SELECT player, avg(mean_payoff) FROM kuhn_poker_summary WHERE first_seat = 0 GROUP BY 1"
    )
    means = dict(rows(first))
    level = sum(means.values()) / 3
    expected = {name: mean - level for name, mean in means.items()}
    assert dict(zip(ranked.strategy, ranked.rating, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("liars_dice odds reader tables=mixed", "an entrant for each of 3 seats, got 2"),
        ("liars_dice tables=mixed players=2", "at least 3 players, got 2"),
        ("liars_dice tables=mixed metric=mean_rounds", "not by mean_rounds"),
        ("liars_dice tables=mixed against=odds", "either against or tables=mixed"),
        ("liars_dice tables=mix", 'Did you mean "mixed"'),
        ("liars_dice on_error=skip", "Allowed: fail, forfeit"),
        ("liars_dice odds against=odds", "an entrant who is no rival"),
        ("the_game against=best", "for a game among rivals"),
        ("liars_dice odds clas/", 'no file or folder "clas/"'),
        ("liars_dice odds .", "holds no strategy and no program"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, workspace, words, message):
    result = cli("tournament", *words.split())
    assert (result.status, workspace.exists()) == (2, False)
    assert message in result.err
