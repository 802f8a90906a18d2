"""Trainings through the pipeline, and the strategy that plays them."""

import html
import json
from pathlib import Path

import pytest
from prefect_api import flow_run_named, parts_of
from processes import wait_for
from stored import last_run, rows, value

import parlour
from parlour.advice.trained_weights import trained_player
from parlour.flows.execution import dispatcher, run_in_threads, run_options
from parlour.games.contract import simulation_of
from parlour.tasks import Pace
from parlour.tasks.learning import learning_of
from parlour.tasks.sweeps import sweep_at, sweep_of_block
from parlour.warehouse import workspace_at

pytestmark = [pytest.mark.usefixtures("workspace"), pytest.mark.xdist_group("learning")]
SMALL = {"dice": 2, "faces": 4}


def train(game="liars_dice", workspace=None, workers=None, **keys):
    """In threads. Gives the ids."""
    outcome = run_in_threads(sweep_of_block("train", game, keys), run_options(workspace, workers))
    outcome.raise_any_error()
    return outcome.selection.config_ids


def stored(workspace=None):
    curve = rows("SELECT * EXCLUDE seconds FROM training_curve", workspace)
    return rows("SELECT config_id, weights FROM trainings ORDER BY ALL", workspace), curve


def test_slices_workers_and_top_ups_change_nothing(monkeypatch):
    keys = {**SMALL, "seed": [0, 1]}
    train(**keys, games=640, workspace="whole", workers=1)
    monkeypatch.setattr(dispatcher.Dispatcher, "_pace", lambda _: Pace(1e-9, 3))
    for games, has in ((1, 20), (250, 260), (100, 260), (640, 640)):
        train(**keys, games=games, workers=3)
        assert rows("SELECT DISTINCT games FROM trainings") == [(has,)]
    assert last_run("games_played") == 2 * (640 - 260)
    assert stored() == stored("whole")
    assert len({weights.partition(":")[2] for _, weights in stored()[0]}) == 2
    assert rows("SELECT DISTINCT games FROM training_curve ORDER BY 1") == [
        (games,) for games in (100, 200, 300, 500, 640)
    ]


def test_one_that_is_stopped_stores_what_that_many_games_would():
    train(**SMALL, games="unlimited", stop_after="0.3s")
    train(**SMALL, games=value("SELECT games FROM trainings"), workspace="whole")
    assert stored() == stored("whole")


@pytest.mark.slow
def test_a_tiny_game_is_learnt_to_near_its_solved_value():
    rules = {"players": 2, "dice": 1, "faces": 4}
    train(**rules, games=400_000)
    against = parlour.simulate("liars_dice", seats="learned+solved", games=40_000, **rules)
    assert against.win_pct[0] > 49
    [config_id] = parlour.simulate(
        "liars_dice", strategy="learned", games=10_000, **rules
    ).config_id
    openings = parlour.moves(config_id, range(10_000)).query("turn == 0")
    solved = value("SELECT player_values[1] FROM solve_summary")
    assert abs(solved) > 0.1
    assert 2 * (openings.seat == openings.winner).mean() - 1 == pytest.approx(solved, abs=0.04)


def test_learned_plays_shipped_weights_at_once_at_any_table():
    for game, keys in (("liars_dice", {}), ("liars_dice", {"wild": "ones"}), ("perudo", {})):
        parlour.simulate(game, strategy="learned", players=[2, 12], dice=[2, 5], games=5, **keys)
    assert rows("SELECT DISTINCT kind, is_current FROM configs") == [("simulate", True)]
    played = {
        json.loads(params)["strategy"]["weights"]
        for (params,) in rows("SELECT params FROM configs")
    }
    learning = learning_of("liars_dice")
    assert played == set(learning.current_shipped)
    assert all(file.stat().st_size < 100_000 for file in learning.shipped.values())


def test_the_shipped_weights_are_those_that_dice_school_asks_for():
    asked = {
        f"{r.key}:{r.budget.asked}" for r in sweep_at("dice-school").requests if r.task == "train"
    }
    assert asked == {each.rpartition(":")[0] for each in learning_of("liars_dice").current_shipped}


# The aim for two players is 65%, which the weights miss: see docs/training.md.
@pytest.mark.parametrize(("players", "least"), [(2, 58), (3, 49), (4, 41), (6, 32), (9, 28)])
def test_the_shipped_weights_beat_profiler_at_perudo(players, least):
    seats = [["learned", *["profiler"] * (players - 1)]]
    games = 20_000 // players**2
    assert parlour.simulate("perudo", seats=seats, games=games).win_pct_ci_high[0] > least


def test_under_other_rules_it_trains_first_and_old_games_replay_after_more_training(cli):
    command = ["simulate", "liars_dice", "seats=learned+odds+odds", "dice=2", "faces=4", "games=50"]
    assert "Training 1 net first" in cli(*command).err
    [(training, games)] = rows("SELECT config_id, games FROM trainings")
    old = value("SELECT config_id FROM configs WHERE kind = 'simulate'")
    assert "stored already" in cli(*command).err

    for more in (games + 20, games + 40):
        assert train(**SMALL, games=more) == [training]
    assert "Training" not in cli(*command).err
    assert rows("SELECT is_current FROM configs WHERE kind = 'simulate' ORDER BY 1") == [
        (False,),
        (True,),
    ]
    assert "Matches the stored result" in cli("replay", old, 7).out
    assert len(list(Path("results/data/trainings").iterdir())) == 2
    assert cli("prune", "--yes").status == 0
    assert len(list(Path("results/data/trainings").iterdir())) == 1


def test_a_training_can_be_named_and_the_longest_is_played_otherwise(cli, monkeypatch):
    monkeypatch.setattr(type(learning_of("liars_dice")), "usual_games", lambda *_: 40)
    [short], [long] = (train(**SMALL, seed=seed, games=games) for seed, games in ((1, 40), (2, 80)))
    train(**SMALL, games=200, against="odds")
    train(**SMALL, games=200, players=3)
    seats = [["learned", f"learned(training={short[:7]})"]]
    [params] = set(parlour.simulate("liars_dice", seats=seats, games=20, **SMALL).params)
    assert [seat["weights"].partition(":")[0] for seat in json.loads(params)["seats"]] == [
        long,
        short,
    ]

    named = f"strategy=learned(training={short})"
    assert "was made under other rules" in cli("simulate", "perudo", named, "games=5").err
    unknown = cli("simulate", "perudo", "strategy=learned(training=0123456789)")
    assert (unknown.status, "begins the ids of 0 current trainings" in unknown.err) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        "simulate liars_dice strategy=learned dice=2 faces=4 games=5",
        "advise liars_dice dice=2 faces=4 hand=1,2 dice_left=2,2,2",
    ],
)
def test_a_throwaway_training_is_finished_before_it_plays(cli, command):
    [config_id] = train(**SMALL, games=20)
    result = cli(*command.split())
    assert (result.status, "Warning" in result.err) == (0, False), result.err
    usual = sweep_of_block("train", "liars_dice", SMALL).requests[0].budget.asked
    assert rows("SELECT config_id, games FROM trainings") == [(config_id, usual)]
    assert "Training" not in cli(*command.split()).err


def test_a_hint_takes_a_shipped_net_over_a_throwaway_one():
    train(**SMALL, games=20)
    rules = simulation_of("liars_dice").rules(**SMALL)
    net = trained_player("liars_dice", rules, workspace_at(None), may_wait=False)
    learning = learning_of("liars_dice")
    shipped = learning.shipped[learning.nearest_shipped(rules)].read_bytes()
    assert net.player.weights.tobytes() == shipped


def test_the_default_training_has_fewer_games_where_each_costs_more():
    def usual(game="liars_dice", **keys):
        return sweep_of_block("train", game, keys).requests[0].budget.games

    assert usual(faces=2) > usual() > usual(faces=20) > usual(faces=20, dice=10)
    assert usual() > usual("perudo")


def test_a_printed_name_seats_those_weights_again(cli):
    train(**SMALL)
    keys = {"strategy": "learned", "games": 20, **SMALL}
    [old] = parlour.simulate("liars_dice", **keys).config_id
    name = value("SELECT seats[1] FROM configs WHERE kind = 'simulate'")
    train(**SMALL, games=value("SELECT games FROM trainings") + 20)
    assert list(parlour.simulate("liars_dice", **keys | {"strategy": name}).config_id) == [old]

    rules = ["dice=2", "faces=4", "games=20"]
    assert cli("tournament", "liars_dice", name, "learned", *rules).status == 0
    entrants = {each for (each,) in rows("SELECT strategy FROM standings WHERE is_current")}
    assert name in entrants
    assert cli("compare", "liars_dice", *entrants, *rules).status == 0
    assert "Nothing to remove" in cli("prune", "--yes").out
    assert (
        "trained under other rules" in cli("simulate", "perudo", f"strategy={name}", "games=1").err
    )
    twice = cli("tournament", "liars_dice", *(entrants - {name}), "learned", *rules)
    assert (twice.status, "is entered twice" in twice.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "message"),
    [("learned@000000", "has a seat learned@000000"), ("odds@000000", "has only one version")],
)
def test_a_name_with_an_unknown_mark_is_refused(cli, name, message):
    result = cli("simulate", "perudo", f"strategy={name}")
    assert (result.status, message in result.err) == (2, True)


def test_a_block_is_a_task_that_the_sweeps_games_wait_for_and_the_report_draws(
    cli, servers, workspace
):
    rules = 'game = "perudo"\ndice = 2\nfaces = 4\n'
    Path("s.toml").write_text(
        f'name = "school"\n[[simulate]]\n{rules}strategy = "learned"\ngames = 20\n'
        f"[[train]]\n{rules}games = 6000\nseed = 5"
    )
    assert "training, self-play" in cli("run", "s.toml", "--dry-run").out
    assert "Perudo, self-play dice=2 faces=4 seed=5: after 6,000 games" in cli("run", "s.toml").out
    assert value("SELECT weights FROM trainings") in value("SELECT params FROM liars_dice_summary")
    assert "Strength as training went" in html.unescape((workspace / "report.html").read_text())
    run = flow_run_named(servers.api_url, "school")
    wait_for(
        lambda: any("training" in t["name"] for t in parts_of(servers.api_url, run, "task_runs")),
        30,
    )

    frame = parlour.train("perudo", against=["odds", "learned"], players=3, games=40)
    assert [each.partition("@")[0] for each in frame.against] == ["odds", "learned"]
    assert frame[["players", "games", "test_players"]].to_numpy().tolist() == [[3, 40, 3]] * 2


def test_with_three_players_exploit_trains_a_counter(cli):
    command = ["exploit", "liars_dice", "odds", "players=3", "dice=2", "games=2000"]
    said = " ".join(cli(*command, "training_games=10k").out.split())
    assert "A trained counter to odds players=3 dice=2" in said
    assert "where 33% is fair. This is a floor, and no proof" in said
    [(strategy, low, training)] = rows("SELECT strategy, ci_low, training FROM exploits")
    assert (strategy, training) == ("odds", value("SELECT config_id FROM trainings"))
    assert low > 55
    assert "stored already" in cli(*command, "training_games=10k").err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [("return safest_raise(view)", ""), ("return CALL", "mine.py:mine in seat")],
)
def test_a_counter_to_a_plug_in(cli, servers, body, message):
    Path("mine.py").write_text(
        f"from parlour.games.liars_dice import *\ndef move(view): {body}\nmine = Bot(move)\n"
    )
    result = cli("train", "liars_dice", "against=mine.py:mine", "players=3", "dice=2", "games=4000")
    assert (result.status, message in result.err) == (bool(message), True)
    assert message or value("SELECT win_pct FROM trainings") > 70


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("the_game", "the_game cannot be trained. These can: liars_dice."),
        ("perudo games=0", "games must be"),
        ("perudo strategy=odds", "unknown key"),
        ("perudo against=odds+reader", "against takes one strategy"),
        ("perudo against=solved", "solved for two players"),
        ("perudo players=13", "2 to 12 players"),
        ("liars_dice against=solved players=2 dice=7", "at most 6 dice each"),
        ("liars_dice against=solved players=2 wild=ones wild_until_bid=true", "no solve allows"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(cli, workspace, keys, message):
    result = cli("train", *keys.split())
    assert (result.status, workspace.exists()) == (2, False)
    assert message in result.err
