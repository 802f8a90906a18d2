import re
from random import Random

import pytest
from terminal import Session

import parlour
from parlour.advice import reviewed
from parlour.cli.arguments import parse_keys
from parlour.games.layout_games import LayoutAdvising
from parlour.play import SolvedRounds
from parlour.warehouse.workspace import Workspace


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    return Session(capsys, monkeypatch, tmp_path / "results")


def as_hinted(screen):
    hint = re.search(r"The policy would (?:\w+ (?=\d))?(\w+) .*\n[^\n]*$", screen)
    return hint[1] if hint else "hint"


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param("kuhn_poker players=3 seat=2", marks=pytest.mark.slow),
        pytest.param("coin_game players=2 coins=2 seat=1", marks=pytest.mark.slow),
        "coin_game players=2 coins=1 hands=dealt payoff=zero_sum",
        "liars_dice strategy=solved faces=3 wild=ones seat=1",
    ],
)
def test_it_solves_once_and_keeps_score(run, arguments):
    play = ["play", *arguments.split(), "rounds=6", "seed=5"]
    first = run(*play, typed=as_hinted).out
    assert (run.status, "Solving them" in run.err) == (0, True)
    assert (run(*play, typed=as_hinted).out, run.err) == (first, "")

    results = re.findall(r"You (win|lose) (\d+)", first)
    total = sum(int(amount) * (1 if result == "win" else -1) for result, amount in results)
    [values] = parlour.sql("FROM solve_summary", workspace=run.workspace).player_values
    seat = int((re.search(r"seat=(\d)", arguments) or "00")[1])
    assert f"Score: {total:+} in 6 rounds" in first
    assert float(re.search(r"gives (\S+)\.", first)[1]) == pytest.approx(values[seat], abs=1e-3)


def test_the_bot_plays_the_stored_policy(run):
    """In Kuhn poker the second player always calls with the top card, and never with the lowest."""
    run("play", "kuhn_poker", "rounds=30", "seed=1", typed=lambda _: "bet")
    answers = set(re.findall(r"Ada (\w+)\.\n.*\n +Ada shows card (\d)", run.out))
    assert answers == {("folds", "0"), ("folds", "1"), ("calls", "1"), ("calls", "2")}
    assert "The equilibrium gives -0.056" in run.out


def test_a_poor_solve_is_improved_first_and_the_best_is_used(run):
    keys = {"workspace": run.workspace, "workers": 1, "algorithm": "cfr", "target": 0}
    parlour.solve("kuhn_poker", iterations=1, **keys)
    assert "The equilibrium gives" in run("play", "kuhn_poker", typed=["bet"]).out
    assert "only a weak solve so far" in run.err
    [best] = parlour.solve(
        "kuhn_poker", iterations=5000, **keys | {"algorithm": "pcfr_plus"}
    ).config_id
    assert best in run("play", "kuhn_poker").out
    assert "weak" not in run.err


def test_a_poor_solve_that_cannot_be_improved_is_no_equilibrium(run, monkeypatch):
    parlour.solve("kuhn_poker", iterations=1, algorithm="cfr", workspace=run.workspace)
    monkeypatch.setattr(Workspace, "is_writable", False)
    assert "The policy gives" in run("play", "kuhn_poker", typed=["bet"]).out
    assert "kuhn_poker cfr players=2 misses its target: its NashConv is 0.92, against" in run.err


def test_mistakes_and_secrets(run):
    keys = ["coin_game", "players=2", "coins=2", "seat=1", "seed=1"]
    taken = re.search(r"Ada guesses (\d)", run("play", *keys, typed=["3", "1"]).out)[1]
    assert "from 0 to 2, or help" in run.out
    assert not re.search("Ada (hides|shows)", run.out)
    assert "guessed already" in run("play", *keys, typed=["1", taken]).out

    run("play", "liars_dice", "strategy=solved", "faces=3", typed=["call", "3 1", "[2, 3]"])
    assert re.search(r"no bid to call.*3x1 cannot be bid.*Ada calls", run.out, re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("kuhn_poker seat=2", "from 0 to 1"),
        ("kuhn_poker rounds=0", "from 1 up"),
        ("kuhn_poker strategy=odds", "Allowed: random, solved"),
        ("the_game strategy=solved", "no solved policy"),
    ],
)
def test_bad_keys_solve_nothing(run, arguments, said):
    assert run("play", *arguments.split()).status == 2
    assert said in run.err
    assert not run.workspace.exists()


def test_all_the_rounds_are_reviewed_after_quitting(run):
    """To fold the top card to a bet loses 1, where to call wins 2."""
    typed = iter(["p"] * 20 + ["quit", "review"])
    run("play", "kuhn_poker", "seat=1", "seed=1", typed=lambda _: next(typed))
    assert len(re.findall(r"^ +\d+ +You +card", run.out, re.MULTILINE)) == 20
    assert re.search(r"Round \d+: You chose fold\. The best was call, by 3\.00", run.out)
    assert run.out.endswith("seed=1 deals this game again.\n")


@pytest.mark.parametrize("game", ["coin_game players=2 coins=1", "liars_dice faces=3"])
def test_a_round_with_no_simulation_is_valued_as_by_trying_every_deal(game, workspace):
    name, *pairs = game.split()
    rounds, luck = SolvedRounds(name, parse_keys(pairs) | {"seed": 1}, workspace), Random(0)
    for _ in range(12):
        table, _ = rounds.next_table()
        table.advance()
        while table.state.mover is not None:
            table.play(luck.choice(table.state.legal_moves()))
            table.advance()
    plain = reviewed(LayoutAdvising(rounds.game.solving), rounds.decisions(), rounds)
    assert max(plain.columns["loss"]) > 0.1
    assert rounds.review().columns["loss"] == pytest.approx(plain.columns["loss"], abs=0.02)


def test_a_table_of_named_seats_has_hints_a_review_and_the_deal_of_a_sweep(run):
    def typed(screen):
        return "review" if "Type review" in screen.splitlines()[-1] else as_hinted(screen)

    run("play", "kuhn_poker", "seats=you+random", "seed=3", typed=typed)
    assert "At the table: You, Ada (random)." in run.out
    assert f"You hold card {parlour.start('kuhn_poker', seed=3).view(0)['hand']}." in run.out
    assert (run.status, "No move stands out as costly." in run.out) == (0, True)
