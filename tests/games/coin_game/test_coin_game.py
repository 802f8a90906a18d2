"""The coin game from the command line: its advice, `solved` at the table, and whole games."""

import re

import pytest
from stored import rows, value
from terminal import Session

import parlour

pytestmark = pytest.mark.xdist_group("coins")


def test_a_solve_says_what_it_means(cli):
    out = cli("solve", "spoof", "players=3").out
    assert re.search(r"players=3 coins=3 +1 +2\d\.\d% +2\d\.\d to 2\d\.\d .*  own \+ \d", out)
    assert re.search(r"\n +3 +4\d\.\d% .* any, evenly +mostly own \+ ", out)
    [(paths, low, own, high)] = rows(
        "SELECT paths_converged, player_values_low, player_values, player_values_high "
        "FROM solve_summary"
    )
    assert paths >= 3
    assert ((low <= own) & (own <= high)).all()
    assert (high - low).max() > 0.01

    policy = parlour.policy(value("SELECT config_id FROM solve_summary"))
    for player, infoset in [(1, "choose"), (1, "3|0"), (2, "0|9,8")]:
        its = f"player = {player} AND infoset = '{infoset}'"
        assert policy(infoset, player) == dict(
            rows(f"SELECT action, probability FROM policies WHERE {its}")
        )


def test_two_solved_players_each_lose_half_and_a_game_replays(cli):
    tables = ["solved+solved", "solved+reader+reader", "solved+random"]
    frame = parlour.simulate("spoof", seats=tables, games=200_000).query("strategy == 'solved'")
    assert frame.first_seat_loss_pct.iloc[0] == pytest.approx(50, abs=0.35)
    assert list(frame.fair_pct) == pytest.approx([100, 100 / 3, 50])
    assert frame.loss_pct.iloc[2] < 45
    assert value("SELECT count(*) FROM solve_summary WHERE converged") == 2
    lost = value(
        f"SELECT sum(lost) FROM coin_game_games WHERE config_id = '{frame.config_id.iloc[1]}'"
    )
    assert lost == frame.losses.iloc[1]
    replayed = cli("replay", frame.config_id.iloc[1], 5).out
    assert all(text in replayed for text in ("the drinks", "Matches the stored result"))


def test_a_person_plays_to_the_last_round(workspace, capsys, monkeypatch):
    def as_hinted(screen):
        hint = re.search(r"  Guess (\d+) \(.*\n[^\n]*$", screen)
        return hint[1] if hint else "2" if "Hide how many" in screen.splitlines()[-1] else "hint"

    run = Session(capsys, monkeypatch, workspace)
    for arguments in (["spoof"], ["coin_game", "strategy=reader"]):
        run("play", *arguments, "seed=3", typed=as_hinted)
        assert (run.status, run.err, run.out.count("out, safe.")) == (0, "", 3)
        *_, ending, offer = run.out.splitlines()
        assert "the drinks" in ending
        assert offer.startswith("Type review")


def test_after_a_slip_no_bot_guesses_what_its_hand_rules_out(workspace, capsys, monkeypatch):
    run = Session(capsys, monkeypatch, workspace)
    run("play", "coin_game", "seed=1", "seat=0", "rounds=20", typed=lambda _: "0")
    guesses, hands = (
        re.findall(rf"(?:Ada|Bram) {verb} (\d)", run.out) for verb in ("guesses", "shows")
    )
    assert len(guesses) == 40
    assert all(0 <= int(g) - int(h) <= 6 for g, h in zip(guesses, hands, strict=True))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate spoof players=13", "takes 2 to 12 players, got 13"),
        ("simulate spoof strategy=solved players=8", "at most 7 players, and this table has 8"),
        ("play spoof strategy=solved players=12", "at most 7 players, and this table has 12"),
        ("solve spoof algorithm=logit payoff=zero_sum", '"logit" needs payoff=win'),
        ("solve spoof algorithm=logit players=9", "allows 7 players with 3 coins"),
        ("solve kuhn_poker algorithm=logit", "as coin_game's do"),
        ("simulate spof", 'Did you mean "spoof"?'),
    ],
)
def test_bad_input_names_the_limit(cli, workspace, command, message):
    result = cli(*command.split())
    assert (result.status, message in result.err, workspace.exists()) == (2, True, False), (
        result.err
    )


@pytest.mark.slow
def test_the_starter_is_checked_compared_and_tuned(cli, servers, no_report):
    assert cli("new", "spoof", "mine.py").status == cli("check", "mine.py").status == 0
    [row] = cli("compare", "spoof", "random", "mine.py:mine", "--format", "json").rows
    assert (row["metric"], row["ci_high"] < 0) == ("first_seat_loss_pct", True)
    tuned = cli("tune", "spoof", "reader", "strategy.noise=0.01..1", "trials=4", "games=2000")
    assert ("The best of 4 trials" in tuned.out, "Winner: reader" in tuned.out) == (True, True)
