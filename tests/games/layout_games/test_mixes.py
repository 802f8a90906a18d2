"""Strategies for games that have only a layout, through the commands."""

import re
from pathlib import Path

import pytest
from stored import last_run, rows
from terminal import Session

import parlour
from parlour.games import IllegalMove, Mix, Player
from parlour.games.contract import solving_of
from parlour.games.layout_games import policy_of

pytestmark = pytest.mark.usefixtures("workspace")

KUHN = solving_of("kuhn_poker")
INFOSETS = [f"{card}|{moves}" for moves in ("", "p", "b", "pb") for card in "012"]
TABLE = "infoset,action,probability\n" + "".join(f"{n},b,0.25\n{n},p,0.75\n" for n in INFOSETS)


def tabulated(mix):
    return list(policy_of(KUHN, KUHN.rules(), Player("mine", mix)))


def from_text(text, encoding="utf-8"):
    Path("policy.csv").write_bytes(text.encode(encoding))
    return Mix.from_file(Path("policy.csv").resolve())


def test_a_function_is_asked_once_for_each_infoset():
    asked = []
    mix = Mix(lambda infoset, moves: asked.append((infoset, moves)) or {"b": 1})
    assert tabulated(mix) == tabulated(mix)
    assert sorted(asked) == sorted((name, ["p", "b"]) for name in INFOSETS)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda: {"b": 0.5, "p": 0.4}, "add up to 0.9"),
        (lambda: {"raise": 1}, 'illegal move "raise"'),
        (lambda: {"b": 1.5, "p": -0.5}, "not from 0 to 1"),
        (lambda: {"b": float("nan")}, "not from 0 to 1"),
        (lambda: None, "no chances"),
        (lambda: "b", "in place of a dict"),
        (lambda: {}["x"], "raised KeyError"),
    ],
)
def test_a_wrong_answer_is_told_with_its_infoset(answer, said):
    with pytest.raises(IllegalMove, match=rf'{said}.*infoset "1\|pb"'):
        tabulated(Mix(lambda infoset, moves: answer() if infoset == "1|pb" else {"p": 1}))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", ").replace("infoset", "Infoset") + "\n,,\n",
        TABLE.replace("0.25", "25%").replace("0.75", "75%"),
        TABLE.replace("\n", ",\n"),
        "sep=;\n" + TABLE.replace(",", ";").replace("0.25", "1/4").replace("0.75", "3 / 4"),
        "My policy,,\n\n" + TABLE,
    ],
)
def test_a_table_as_it_is_really_saved_plays_the_same(text):
    assert tabulated(from_text(text)) == tabulated(
        Mix(lambda infoset, moves: {"b": 0.25, "p": 0.75})
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TABLE.replace("2|pb", "3|pb"), 'no chances at the infoset "2|pb"'),
        (TABLE.replace("1|b,b,0.25", "1|b,b,0.5"), 'add up to 1.25, not 1, at the infoset "1|b"'),
        (TABLE + "1|b,b,0.3\n", 'line 26: at the infoset "1|b", "b" has two chances'),
        (TABLE.replace("0|,b,0.25", "0|,b,half"), '"0|", the probability "half"'),
        (TABLE.replace("0|,b,0.25", "0|,b,NaN"), 'the probability "NaN" is no number'),
        (TABLE.replace("0.25", "0,25"), "line 2 has too many cells"),
        (TABLE.replace("action", "move"), "one column named action"),
        (TABLE.replace("0|,b,0.25", "0|,b,1/0"), 'the probability "1/0" is no number'),
        (TABLE.replace("1|,b", '"1|,b') + "x" * 200_000, "policy.csv, line 4 has a stray quote"),
        ("sep=,\n" + TABLE.replace("1|,b", '1|,"b'), "policy.csv, line 5 has a stray quote"),
        (TABLE.replace("1|,b", '"1|,b').replace("2|,b", '2|",b'), "line 4 has a stray quote"),
        (TABLE.replace("1|,p", ",p"), "line 5 names no infoset"),
        ("player,infoset,action,probability\none,0|,b,1", 'the player "one" is no whole number'),
        ("", "one column named infoset"),
    ],
)
def test_a_wrong_table_is_told_with_its_cause(text, said):
    with pytest.raises((IllegalMove, parlour.BadInput), match=re.escape(said)):
        tabulated(from_text(text))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TABLE + "2|bp,b,1\n", 'line 26: these rules have no infoset "2|bp". Did you mean'),
        (
            "player," + TABLE.replace("\n", "\n,") + ",,\n1,2|,b,1\n",
            'line 27: player 1 has no infoset "2|"',
        ),
    ],
)
def test_a_row_that_could_never_be_played_is_refused(cli, workspace, text, said):
    Path("policy.csv").write_text(text)
    Path("mine.py").write_text('from parlour.games import Mix\nmine = Mix.from_file("policy.csv")')
    result = cli("exploit", "kuhn_poker", "mine.py:mine")
    assert (result.status, workspace.exists()) == (2, False)
    assert said in " ".join(result.err.split())


def test_an_exported_solve_plays_as_the_solve_does(cli):
    [solve] = parlour.solve("leduc_poker", algorithm="cfr", iterations=30).itertuples()
    Path("own").mkdir()
    assert cli("sql", "FROM policies", "--output", "own/policy.csv").status == 0
    Path("own/mine.py").write_text(
        'from parlour.games import Mix\nmine = Mix.from_file("policy.csv")'
    )
    [found] = cli("exploit", "leduc_poker", "own/mine.py:mine", "--format=json").rows
    assert found["nash_conv"] == pytest.approx(solve.nash_conv)
    checked = cli("check", "own/mine.py")
    assert (checked.status, checked.out.count("not for this game")) == (0, 1)
    assert cli("check", "own/mine.py", "--game", "kuhn_poker").status == 1


def test_the_starter_is_checked_compared_and_exploited(cli):
    assert cli("new", "kuhn_poker", "mine.py").status == cli("check", "mine.py").status == 0
    said = cli("compare", "kuhn_poker", "solved", "mine.py:mine(boldness=0)", "games=20k").out
    assert "solved is better" in said
    said = " ".join(cli("exploit", "kuhn_poker", "mine.py:mine(boldness=1)").out.split())
    assert "NashConv is exactly 0.6667" in said
    assert (
        "With card 0 after bet (0|b), it would call (100%). To fold is best, and gains 0.33" in said
    )
    cli("exploit", "kuhn_poker", "mine.py:mine(boldness=1)")
    assert last_run("cpu_seconds") == 0


def test_a_named_solve_plays_the_same_whatever_else_is_stored():
    parlour.solve("kuhn_poker", algorithm="cfr", iterations=1000, target=0)
    entrants = [f"solved(algorithm=cfr, iterations={n})" for n in (100, 10)]
    found = parlour.exploit("kuhn_poker", entrants)
    alone = parlour.solve("kuhn_poker", algorithm="cfr", iterations=10, workspace="other")
    assert found.nash_conv[1] == pytest.approx(alone.nash_conv[0])
    assert found.nash_conv[0] < found.nash_conv[1]
    parlour.simulate("kuhn_poker", seats=entrants, games=10)
    assert rows("SELECT DISTINCT is_current FROM configs") == [(True,)]


def test_seats_take_turns_and_games_replay(capsys, monkeypatch, workspace):
    found = parlour.simulate("kuhn_poker", seats="solved+random", games=50_000)
    assert list(found.strategy) == ["solved", "random"]
    assert found.mean_payoff[0] == pytest.approx(found.exact_mean_payoff[0], abs=0.02)
    assert found.exact_mean_payoff.sum() == pytest.approx(0)
    moves = parlour.moves(found.config_id[0], games=range(4))
    assert list(moves[moves.turn == 0].seat) == [0, 1, 0, 1]
    said = Session(capsys, monkeypatch, workspace)("replay", found.config_id[0], 1).out
    assert re.search(
        r"Seat 1 (checks|bets)\.\n  Seat 0 .*Matches the stored result: payoff = -?[12]\n",
        said,
        re.DOTALL,
    )
    assert "What each strategy wins" in Path(parlour.report()).read_text()


@pytest.mark.parametrize(
    ("strategy", "said"),
    [
        ("solved(algorithm=cfrr)", 'Did you mean "cfr"'),
        ("solved(iterations=0)", "iterations must be"),
        ("solved(target=soon)", "target must be"),
        ("random(iterations=5)", "unknown parameter"),
    ],
)
def test_keys_that_no_solve_takes_are_refused(cli, workspace, strategy, said):
    assert said in cli("simulate", "kuhn_poker", f"strategy={strategy}").err
    assert not workspace.exists()
