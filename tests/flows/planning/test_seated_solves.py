"""The strategy `solved`, from the solves that it lacks to its games, and `parlour.policy`."""

import shutil
import signal
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from prefect_api import flow_run_named, parts_of
from processes import wait_for
from stored import rows, value
from tables import player
from terminal import Session

import parlour
from parlour.advice.seated_tables import with_policies_kept
from parlour.flows.execution.pools import data_deliveries
from parlour.games.compiler import kernel
from parlour.games.compiler.seats import Seats
from parlour.games.liars_dice import CALL, Bid
from parlour.games.liars_dice.rules import engine
from parlour.games.liars_dice.rules.options import LiarsDiceRules
from parlour.games.liars_dice.rules.view import MOVE, bid_code
from parlour.games.liars_dice.solving import DuelRules
from parlour.tasks import Solution, kept_on_worker
from parlour.tasks.players.compiling import compile_players
from parlour.tasks.solving import PoliciesToPlay, sound_revisions
from parlour.tasks.solving.request import solve_configuration
from parlour.tasks.sweeps.reading import sweep_of_block
from parlour.warehouse.workspace import workspace_at

GROWING = pytest.mark.xdist_group("growing")
RULES = {"dice": 2, "faces": 4}
KEYS = ["dice=2", "faces=4"]


@pytest.fixture(scope="module")
def solved_once(tmp_path_factory):
    place = tmp_path_factory.mktemp("solved") / "results"
    parlour.simulate("liars_dice", seats="solved+solved", games=100, workspace=place, **RULES)
    return place


@pytest.fixture
def solved(solved_once, workspace):
    return shutil.copytree(solved_once, workspace)


@GROWING
def test_the_view_is_the_recurrence_over_the_rounds(solved):
    found = "SELECT dice, opponent_dice, value_low, value_high FROM solve_summary"
    rounds = {(a, b): ((1 + low) / 2, (1 + high) / 2) for a, b, low, high in rows(found)}

    @cache
    def wins(a, b, end):
        p = rounds[a, b][end] if a else 0
        return a and p * (1 - wins(b - 1, a, 1 - end)) + (1 - p) * wins(a - 1, b, end)

    matches = rows("SELECT dice, opponent_dice, win_pct_low, win_pct_high FROM liars_dice_matches")
    assert len(matches) == 4
    for a, b, *bounds in matches:
        assert bounds == pytest.approx([100 * wins(a, b, 0), 100 * wins(a, b, 1)])
    assert 49.8 < value("SELECT solved_win_pct_low FROM liars_dice_matches OFFSET 3") < 50

    parlour.solve("liars_dice", dice=3, faces=4, iterations=10)
    [(low, high, is_whole)] = rows(
        "SELECT win_pct_low, win_pct_high, all_rounds_solved FROM liars_dice_matches WHERE dice = 3"
    )
    assert (low < 25, high > 75, is_whole) == (True, True, False)


@pytest.mark.slow
def test_against_itself_each_round_goes_within_its_bounds(solved):
    [request] = sweep_of_block(
        "simulate", "liars_dice", {"seats": "solved+solved", **RULES}
    ).requests
    seats = compile_players(with_policies_kept(request.configuration, workspace_at(solved))).seats()
    setup, state = engine.set_up(LiarsDiceRules(players=2, **RULES), 0)

    @kernel
    def opener_wins(setup, state, movers, in_play):
        stage, wins = engine.Stage(0, in_play, 2, 0, 0, False, 0), 0
        for game in range(400_000):
            first = engine.begin_round(setup, state, game, stage)
            move = engine.legal_move(setup, state, movers, first)
            ended = engine.bid_to_the_end(engine.legal_move, setup, state, movers, first, move)
            wins += ended.loser
        return 100 * wins / 400_000

    bounds = (
        "SELECT dice, opponent_dice, round_win_pct_low, round_win_pct_high FROM liars_dice_matches"
    )
    for *dice, low, high in rows(bounds):
        state.dice_left[:] = dice
        assert low - 0.25 < opener_wins(setup, state, seats.answers(MOVE), sum(dice)) < high + 0.25


def test_it_raises_where_its_hand_proves_the_bid_even_off_its_trees():
    setup, state = engine.set_up(LiarsDiceRules(players=2), 0)
    state.dice_left[:], state.shown[3] = 5, 2
    no_trees = Seats([player("liars_dice", "solved")] * 2, interpreted=True).answers(MOVE)

    def answer(last):
        state.bids[0] = bid_code(1, last)
        return engine.legal_move(
            setup, state, no_trees, engine.Moment(0, engine.Stage(0, 10, 2, 1), 0, 1, last, 1)
        )

    assert (answer(Bid(2, 3)), answer(Bid(3, 3))) == (Bid(3, 3), CALL)


@GROWING
def test_a_deeper_solve_makes_a_new_version(solved, cli):
    [old] = rows("SELECT config_id, label FROM configs WHERE kind = 'simulate'")
    assert "Matches the stored result" in cli("replay", old[0], 7).out
    again = cli("simulate", "liars_dice", "seats=solved+solved", "games=100", *KEYS)
    assert "stored already" in again.err

    parlour.solve("liars_dice", **RULES, algorithm="growing", target=1e-4)
    parlour.solve("liars_dice", **RULES, target=1e-4)
    [row] = parlour.simulate("liars_dice", seats="solved+solved", games=10, **RULES).itertuples()
    assert (row.strategy, row.games, row.is_current) == ("solved", 10, True)
    assert row.config_id != old[0]
    assert row.label != old[1]
    assert rows("SELECT config_id FROM configs WHERE NOT is_current") == [old[:1]]
    assert "Matches the stored result" in cli("replay", old[0], 7).out


@pytest.mark.parametrize(
    ("iterations", "nash_conv", "is_solved_again"),
    [(100, 0.002, False), (10**6, 0.1, False), (100, 0.1, True)],
)
def test_a_solve_of_an_earlier_revision_is_good_enough_as_any_other_is(
    iterations, nash_conv, is_solved_again
):
    rules = DuelRules(dice=3)
    today = solve_configuration("liars_dice", rules, "auto", 0)
    earlier = replace(today, options={**today.options, "solver_revision": 101})
    stored = SimpleNamespace(
        solutions_for=lambda *_: {rules: [Solution(earlier, iterations, nash_conv, None)]}
    )
    run = SimpleNamespace(stored=stored, requests={})
    asked = next(PoliciesToPlay("liars_dice", [rules]).steps(run))
    assert [each.configuration for each in asked] == [today] * is_solved_again
    assert 101 in sound_revisions()["auto"]


@GROWING
def test_a_policy_answers_for_any_infoset(solved):
    for (config_id,) in rows("SELECT config_id FROM solve_summary"):
        policy = parlour.policy(config_id[:8])
        listed = f"""
            SELECT infoset, list((action, probability)) FROM policies
            WHERE config_id = '{config_id}' GROUP BY infoset ORDER BY hash(infoset) LIMIT 5
        """
        for infoset, chances in rows(listed):
            assert policy(infoset) == pytest.approx(dict(chances))
    policy = parlour.policy(value("SELECT config_id FROM solve_summary WHERE listed_from > 0"))
    assert policy["44|1x1,1x2,1x3,1x4,2x1,2x2,2x3,2x4,3x1,3x2,3x3,3x4,4x1"]["call"] == 1
    assert policy["44|1x1,1x2,1x3,1x4,2x1,2x2,2x3,2x4"]["call"] == 0
    for infoset, message in [
        ("21|", 'cannot hold "21"'),
        ("11|2x2,1x1", 'played "1x1"'),
        ("11|1x1,call", "nobody's turn"),
        ("11", "a hand, a bar and the moves"),
    ]:
        with pytest.raises(parlour.BadInput, match=message):
            policy(infoset)
    with pytest.raises(parlour.BadInput, match="no stored solves"):
        parlour.policy("xyz")


@GROWING
def test_a_person_plays_a_whole_game(solved, capsys, monkeypatch):
    def call_or_open(screen):
        return "1 2" if screen.endswith("Your bid? > ") else "call"

    run = Session(capsys, monkeypatch, solved)
    run("play", "liars_dice", "players=2", "strategy=solved", *KEYS, "seed=1", typed=call_or_open)
    assert (run.status, run.err) == (0, "")
    assert "(solved@" in run.out
    assert " after " in run.out.splitlines()[-2]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate liars_dice seats=solved+odds+odds", "this table has 3. Use players=2"),
        ("play liars_dice strategy=solved players=3", "this table has 3. Use players=2"),
        ("simulate liars_dice seats=solved+odds sudden_death=true", "Use sudden_death=false"),
        ("simulate liars_dice seats=solved+odds dice=6 faces=20", "at most 3 dice, or 8 faces"),
        ("solve liars_dice dice=6 faces=20", "at most 3 dice, or 8 faces"),
        ("solve liars_dice bidding=perudo", "bidding=perudo needs wild=ones, got wild=none"),
        ("simulate liars_dice bidding=perudo wild=highest", "needs wild=ones, got wild=highest"),
        ("solve liars_dice dice=5 algorithm=dcfr", "algorithm=growing needs no full tree"),
        ("solve kuhn_poker algorithm=growing", "For kuhn_poker, use algorithm=auto"),
        ("exploit liars_dice odds+reader", "takes one strategy"),
        ("exploit the_game simple", "These have: kuhn_poker, leduc_poker, liars_dice"),
    ],
)
def test_bad_input_says_what_would_work(cli, workspace, command, message):
    result = cli(*command.split())
    assert (result.status, message in result.err, workspace.exists()) == (2, True, False), (
        result.err
    )


@pytest.mark.slow
def test_games_wait_for_their_solves_in_one_flow(workspace, servers, monkeypatch, no_report):
    kept_on_worker.drop(*list(kept_on_worker._kept))
    deliveries = []
    submit = data_deliveries.Deliveries._submit

    def noting(self, function, *rest):
        deliveries.append(function.__name__)
        return submit(self, function, *rest)

    monkeypatch.setattr(data_deliveries.Deliveries, "_submit", noting)
    tables = {"game": "liars_dice", "seats": ["solved+odds", "solved+random"], "games": "1m"}
    own_solve = {"game": "liars_dice", **RULES, "target": 5e-4}
    frames = parlour.run({"name": "seated", "simulate": [tables | RULES], "solve": [own_solve]})

    assert len(frames["solve_summary"]) == 4
    assert frames["liars_dice_summary"].query("strategy == 'solved'").win_pct.min() > 50
    flow_run = flow_run_named(servers.api_url, "seated")

    def tasks_of_games():
        tasks = parts_of(servers.api_url, flow_run, "task_runs")
        return len(tasks) == 6 and [task for task in tasks if "solved@" in task["name"]]

    games = wait_for(tasks_of_games, 30)
    assert [len(task["task_inputs"]["wait_for"]) for task in games] == [4, 4]
    assert deliveries == ["_keep_and_offer"]
    assert value("SELECT count(*) FROM configs WHERE is_current") == 6
    wait_for(lambda: not kept_on_worker._kept, 10)


@pytest.mark.slow
def test_games_are_not_played_if_a_solve_fails(workspace, servers, monkeypatch, no_report):
    def fail(*_):
        raise parlour.WorkFailed("no luck")

    monkeypatch.setattr("parlour.tasks.solving.growing.growth.Growth.step", fail)
    block = {"game": "liars_dice", "seats": ["solved+odds", "odds+odds"], **RULES}
    for run in (lambda: parlour.run({"simulate": [block]}), lambda: parlour.simulate(**block)):
        with pytest.raises(parlour.WorkFailed, match=r"no luck\n1 other waited for a solve"):
            run()
    assert rows("SELECT strategy, games FROM configs WHERE kind = 'simulate'") == [("odds", 10_000)]


@pytest.mark.slow
def test_it_meets_plug_ins_and_is_compared_and_tuned_against(cli, servers, no_report):
    cli("new", "liars_dice", "mine.py")
    keys = ["players=2", *KEYS, "games=100k"]  # Enough to show that fewer whims win more.
    tuned = cli(
        "tune",
        "liars_dice",
        "personality",
        "strategy.craziness=0..0.02",
        "against=solved",
        "trials=2",
        *keys,
    )
    assert (tuned.status, "Winner: personality(" in tuned.out) == (0, True), tuned.err
    [row] = cli("compare", "liars_dice", "mine.py:mine", "solved", *keys, "--format", "json").rows
    assert row["ci_low"] > 0
    assert row["b"].startswith("solved@")


@pytest.mark.slow
@pytest.mark.usefixtures("prefect")
def test_a_solve_outlasts_its_worker_and_ctrl_c(processes, workspace, tmp_path):
    keys = {"dice": 4, "iterations": 1200, "target": 0}
    body = "".join(f"{key} = {given}\n" for key, given in keys.items())
    Path("four.toml").write_text(f'[[solve]]\ngame = "liars_dice"\n{body}')
    _, address = processes.scheduler()
    first = processes.worker(address, "first")
    run = processes.parlour("run", "four.toml", "--scheduler", address)
    run.says("NashConv")
    wait_for(lambda: list(workspace.glob("data/solutions/*")))
    run.send_signal(signal.SIGINT)
    run.ends_with(130)
    assert 0 < value("SELECT iterations FROM solve_summary") < 1200

    run = processes.parlour("run", "four.toml", "--scheduler", address)
    run.says("NashConv")
    processes.worker(address, "second")
    first.kill()
    run.ends_with(0)
    parlour.solve("liars_dice", **keys, workspace=tmp_path / "unbroken")
    for query in ("SELECT iteration, nash_conv FROM convergence", "FROM policies ORDER BY ALL"):
        assert rows(query) == rows(query, tmp_path / "unbroken")
