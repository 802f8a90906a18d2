"""The environments of PettingZoo and Gymnasium, and seating what was trained in them."""

import copy
import pickle
import re
import runpy
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, seed_test

import parlour
from parlour import BadInput, WorkFailed
from parlour.games.contract import all_games

ROOT = Path(__file__).parents[3]
RACE = """
from parlour.games import Encoding, GameState, Rules


class Race(GameState):
    class Options(Rules):
        players: int = 2
        goal: int = 8

    def __init__(self, rules, rng):
        self.places, self.mover = [0] * rules.players, 0

    def legal_moves(self):
        return ["roll", "step"] if self.places[self.mover] else ["roll"]

    def apply(self, move, rng):
        self.places[self.mover] += rng.randint(1, 3) if move == "roll" else 2
        is_over = max(self.places) >= self.rules.goal
        self.mover = None if is_over else (self.mover + 1) % self.rules.players

    def view(self, seat):
        return {"places": self.places[seat:] + self.places[:seat]}

    def payoffs(self):
        return [int(place >= self.rules.goal) for place in self.places]

    @staticmethod
    def encoding(rules):
        return Encoding(["roll", "step"], lambda view: [n / rules.goal for n in view["places"]])
"""
CASES = [
    ("the_game", {"players": 3, "on_fire": True}, "best_signals"),
    ("the_game", {"players": 1}, None),
    ("shut_the_box", {}, None),
    ("shut_the_box", {"tiles": 3, "sides": 8}, None),
    ("perudo", {"players": 3, "dice": 2}, "inference"),
    ("liars_dice", {"players": 2, "dice": 1, "sudden_death": True}, "inference"),
    ("spoof", {"players": 3}, "likeliest"),
    ("kuhn_poker", {"players": 3}, "random"),
    ("leduc_poker", {}, "random"),
    ("race.py", {"players": 3}, "random"),
]
each_game = pytest.mark.parametrize(("game", "rules", "rivals"), CASES)
pytestmark = pytest.mark.filterwarnings("ignore:.*(not having a spec|numpy array is all zeros)")


@pytest.fixture(autouse=True)
def _race(workspace):
    Path("race.py").write_text(RACE)


def any_action(mask, luck):
    return luck.choice(np.flatnonzero(mask).tolist())


def played_on(env, seed):
    """Gives all that a Gymnasium environment returns in the rest of its game and in the next."""
    luck, steps = Random(seed), []
    for _ in range(2):
        steps.append(env.step(any_action(env.action_masks(), luck)))
        while not steps[-1][2]:
            steps.append(env.step(any_action(env.action_masks(), luck)))
        steps.append(env.reset())
    return steps


def test_every_built_in_game_is_among_the_cases():
    named = {parlour.start(game).game for game, _, _ in CASES if ".py" not in game}
    assert named == set(all_games())


@each_game
def test_the_libraries_own_tests_pass(game, rules, rivals):
    api_test(parlour.pettingzoo_env(game, **rules), num_cycles=200)
    seed_test(lambda: parlour.pettingzoo_env(game, **rules))
    check_env(parlour.gymnasium_env(game, rivals=rivals, render_mode="ansi", **rules))


@each_game
def test_an_episode_is_the_game_of_a_sweep_and_shows_nothing_hidden(game, rules, rivals):
    env, luck = parlour.pettingzoo_env(game, **rules), Random(0)
    for index in range(3):
        env.reset(seed=None if index else 5)
        own = env._episodes.state
        state = parlour.start(game, seed=5, game_index=own.dealt_by[1], **rules)
        while state.mover is not None:
            assert env.agent_selection == f"player_{state.mover}"
            for seat, agent in enumerate(env.agents):
                seen = env.observe(agent)
                assert env.observation_space(agent).contains(seen)
                legal = {env.moves[action] for action in np.flatnonzero(seen["action_mask"])}
                assert legal == set(state.legal_moves() if seat == state.mover else [])
                env._episodes._state = other = own.copy()
                other.redeal(seat, luck)
                assert data_equivalence(env.observe(agent), seen, exact=True)
                env._episodes._state = own
            action = any_action(env.last()[0]["action_mask"], luck)
            env.step(action)
            state.play(env.moves[action])
        assert list(env.rewards.values()) == state.payoffs()


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("the_game", {"players": 5, "hand_size": 1, "min_play": 1}),
        ("the_game", {"players": 2, "hand_size": 16, "min_play": 16}),
        ("shut_the_box", {"tiles": 4, "sides": 2, "one_die": "total_6_or_less"}),
        ("perudo", {"players": 12, "dice": 1, "faces": 2, "calza_for_two": True}),
        ("liars_dice", {"players": 2, "dice": 2, "faces": 20, "sudden_death": True}),
        ("liars_dice", {"players": 3, "dice": 3, "wild": "highest", "sheds": "winner"}),
        ("spoof", {"players": 5, "coins": 1}),
        ("kuhn_poker", {"players": 4}),
        ("leduc_poker", {"ranks": 13, "raises": 4}),
    ],
)
def test_an_encoding_holds_under_unusual_rules(game, rules):
    env, luck = parlour.pettingzoo_env(game, **rules), Random(0)
    for seed in range(10):
        env.reset(seed=seed)
        for agent in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            assert env.observation_space(agent).contains(seen)
            env.step(None if is_over else any_action(seen["action_mask"], luck))


def test_leduc_has_an_observation_for_each_infoset():
    env, luck, infosets = parlour.pettingzoo_env("leduc"), Random(0), {}
    for index in range(600):
        env.reset(seed=None if index else 0)
        while not env.terminations["player_0"]:
            seen, infoset = env.last()[0], env.game_state.round.infoset
            assert infosets.setdefault(seen["observation"].tobytes(), infoset) == infoset
            env.step(any_action(seen["action_mask"], luck))
    assert len(set(infosets.values())) == len(infosets) > 150


@each_game
def test_a_pickled_environment_goes_on_as_the_first_does(game, rules, rivals):
    env = pickle.loads(pickle.dumps(parlour.gymnasium_env(game, rivals=rivals, **rules)))
    env.reset(seed=3)
    if env.step(any_action(env.action_masks(), Random(0)))[2]:
        env.reset()
    twins = pickle.loads(pickle.dumps(env)), copy.deepcopy(env)
    expected = played_on(env, 1)
    assert all(data_equivalence(played_on(twin, 1), expected, exact=True) for twin in twins)

    table = parlour.pettingzoo_env(game, **rules)
    table.reset(seed=3)
    table.step(any_action(table.last()[0]["action_mask"], Random(0)))
    assert data_equivalence(pickle.loads(pickle.dumps(table)).last(), table.last(), exact=True)


@pytest.mark.parametrize(
    "vector",
    [
        gymnasium.vector.SyncVectorEnv,
        pytest.param(
            partial(gymnasium.vector.AsyncVectorEnv, context="spawn"), marks=pytest.mark.slow
        ),
    ],
)
def test_a_vector_environment_plays_what_single_ones_would(vector):
    make = partial(parlour.gymnasium_env, "leduc_poker", rivals="random")
    envs, singles = vector([make] * 2), [make(), make()]
    try:
        seen, infos = envs.reset(seed=10)
        expected = [env.reset(seed=10 + n)[0] for n, env in enumerate(singles)]
        ended = [False, False]
        for _ in range(30):
            assert np.array_equal(seen, expected)
            assert np.array_equal(infos["action_mask"], envs.call("action_masks"))
            actions = infos["action_mask"].argmax(axis=1)
            own = zip(singles, actions, ended, strict=True)
            expected = [(env.reset() if is_over else env.step(a))[0] for env, a, is_over in own]
            seen, _, ended, _, infos = envs.step(actions)
    finally:
        envs.close()


PROGRAM = """
import json, os, sys
for line in sys.stdin:
    with open(sys.argv[1], "a") as log:
        print(os.getpid(), file=log)
    print(json.loads(line)["moves"][-1], flush=True)
"""
FORKING = """
import gymnasium, os, parlour

def make():
    rival = {"name": "program:last.py", "args": os.path.abspath("pids")}
    return parlour.gymnasium_env("race.py", rival)

(own := make()).reset(seed=0)
own.step(0)
envs = gymnasium.vector.AsyncVectorEnv([make] * 2, context="fork")
envs.reset(seed=0)
envs.step([0, 0])
envs.close()
own.step(0)
"""


@pytest.mark.slow
def test_forked_environments_each_start_their_own_rival_program():
    Path("last.py").write_text(f"#!{sys.executable}{PROGRAM}")
    Path("last.py").chmod(0o755)
    subprocess.run([sys.executable, "-c", FORKING], check=True)
    first, *forked, last = Path("pids").read_text().split()
    assert first == last
    assert len({first, *forked}) == 3


POLICY = """
import numpy as np
from parlour.games import PolicyAgent

def act(observation, mask, rng):
    legal = np.flatnonzero(mask)
    return legal[int(1000 * observation @ np.sin(np.arange(len(observation)))) % len(legal)]

mine = PolicyAgent(act)
"""


@pytest.mark.parametrize(
    ("game", "rules", "rivals", "figure", "sign"),
    [
        ("the_game", {"players": 2}, "best_signals", "mean_cards_left", -1),
        ("liars_dice", {"players": 2, "dice": 2}, "inference", "first_seat_win_pct", 100),
        ("race.py", {}, "random", "first_seat_payoff", 1),
    ],
)
def test_a_seated_policy_gets_in_a_sweep_what_it_got_in_training(game, rules, rivals, figure, sign):
    Path("policy.py").write_text(POLICY)
    act, rewards = runpy.run_path("policy.py")["act"], []
    env = parlour.gymnasium_env(game, rivals, **rules)
    for index in range(30):
        (seen, _), is_over = env.reset(seed=None if index else 4), False
        while not is_over:
            seen, reward, is_over, _, _ = env.step(act(seen, env.action_masks(), None))
        rewards.append(reward)
    swept = parlour.simulate(game, seats=["policy.py:mine", rivals], seed=4, games=30, **rules)
    assert swept[figure][0] == pytest.approx(sign * np.mean(rewards))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("'bet'", "neither an action from 0 to 3 nor a chance for each"),
        ("mask.argmin()", "not one of its moves"),
        ("1 - mask", "one must be above"),
        ("mask * np.nan", "one must be above"),
    ],
)
def test_a_policy_that_gives_no_legal_action_is_told_why(answer, said):
    Path("bad.py").write_text(f"{POLICY}bad = PolicyAgent(lambda observation, mask, rng: {answer})")
    with pytest.raises(WorkFailed, match=said):
        parlour.ask("bad.py:bad", parlour.start("kuhn_poker", seed=0))


def test_a_policy_cannot_play_a_game_without_an_encoding():
    Path("policy.py").write_text(POLICY)
    Path("race.py").write_text(RACE.replace("def encoding", "def other"))
    with pytest.raises(WorkFailed, match="the game has no method `encoding`"):
        parlour.ask("policy.py:mine", parlour.start("race.py"))


def test_an_illegal_action_is_penalised_in_gymnasium_and_changes_nothing_in_pettingzoo():
    env = parlour.gymnasium_env("shut_the_box")
    env.reset(seed=0)
    _, reward, is_over, _, info = env.step(env.action_masks().argmin())
    assert (is_over, info["illegal_action"], info["action_mask"].any()) == (True, True, False)
    assert -46 <= reward < -35  # The worst score is 45.
    with pytest.raises(BadInput, match="over"):
        env.step(0)
    assert not env.reset()[1]["illegal_action"]

    table = parlour.pettingzoo_env("leduc_poker")
    with pytest.raises(BadInput, match="reset"):
        table.last()
    table.reset(seed=0)
    before = table.last()
    for action, said in [
        (table.moves.index("fold"), "not legal"),
        (-1, "0 to 4"),
        (None, "0 to 4"),
    ]:
        with pytest.raises(BadInput, match=said):
            table.step(action)
    assert data_equivalence(table.last(), before)


def test_the_learner_takes_any_seat_and_is_shown_only_its_own_hand():
    env = parlour.gymnasium_env("kuhn_poker", ["random", "random"], seat=2, render_mode="ansi")
    seen, _ = env.reset(seed=1, options={"game_index": 7})
    view = parlour.start("kuhn_poker", players=3, seed=1, game_index=7).view(2)
    assert np.flatnonzero(seen[:7]).tolist() == [view["player"], 3 + int(view["hand"])]
    assert re.findall(r"card (\d)", env.render()) == [view["hand"]]


@each_game
def test_the_learner_is_shown_its_own_moves(game, rules, rivals):
    env, luck = parlour.gymnasium_env(game, rivals, render_mode="ansi", **rules), Random(0)
    env.reset(seed=1)
    while not env.step(any_action(env.action_masks(), luck))[2]:
        pass
    assert re.search(r"You (play|shut|bid|guess|check|bet|call|fold) ?(\d|roll|\.)", env.render())


def test_a_file_that_hides_moves_is_rendered_without_the_rivals_secrets():
    hiding = "    def redeal(self, seat, rng):\n        pass\n\n    @staticmethod"
    Path("race.py").write_text(RACE.replace("    @staticmethod", hiding))
    env = parlour.gymnasium_env("race.py", render_mode="ansi")
    env.reset(seed=1)
    env.step(0)
    assert env.render().split("\n") == ["  You play roll.", "  Seat 1 moves."]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"rivals": "raeder"}, "reader"),
        ({"rivals": "odds+odds", "players": 4}, "rivals names 2, and the game has 3 other seats"),
        ({"rivals": []}, "rivals names 0"),
        ({"seat": 4}, "seat must be a whole number from 0 to 3"),
        ({"seed": 1}, "reset"),
        ({"dice": [1, 2]}, "one value"),
        ({"dise": 2}, "dice"),
        ({"render_mode": "human"}, "ansi"),
    ],
)
def test_bad_keys_are_refused(keys, said):
    with pytest.raises(BadInput, match=said):
        parlour.gymnasium_env("liars_dice", **keys)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def encoding", "def other", "race.py has no method `encoding`"),
        (
            'Encoding(["roll", "step"]',
            'Encoding(["roll"]',
            "'step', which its encoding does not list",
        ),
        ('Encoding(["roll",', 'Encoding(["roll", "roll",', "'roll' twice"),
        ('in view["places"]]', 'in view["places"] if n] + [1]', r"shape \(1,\), and one in \(3,\)"),
        ("n / rules.goal", "n or None", "no list of finite numbers"),
        ('view["places"]]', 'view["paces"]]', "raised KeyError: 'paces'"),
        ("def encoding(rules)", "def encoding()", r"in `encoding\(rules\)`"),
    ],
)
def test_a_mistake_in_a_games_encoding_is_named(old, new, said):
    def play():
        env = parlour.gymnasium_env("race.py")
        env.reset(seed=0)
        played_on(env, 0)

    Path("race.py").write_text(RACE.replace(old, new))
    with pytest.raises((BadInput, WorkFailed), match=said):
        play()


def test_a_missing_extra_is_named(monkeypatch):
    for package in ("pettingzoo", "gymnasium"):
        monkeypatch.setitem(sys.modules, package, None)
        with pytest.raises(BadInput, match=rf"needs {package}.*pip install .*\[rl\]"):
            getattr(parlour, f"{package}_env")("kuhn_poker")


def test_the_manual_gives_each_games_sizes():
    page = (ROOT / "docs/agents.md").read_text()
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([\d,]+) \| ([\d,]+) \|", page)
    assert {parlour.start(game).game for game, _, _ in rows} == set(all_games())
    for game, numbers, actions in rows:
        env = parlour.pettingzoo_env(game)
        [size] = env.observation_space("player_0")["observation"].shape
        assert (f"{size:,}", f"{len(env.moves):,}") == (numbers, actions), game


@pytest.mark.slow
def test_the_example_trains_a_policy_that_beats_random_and_is_hard_to_exploit():
    folder = shutil.copytree(ROOT / "examples/kuhn_policy", "kuhn_policy")
    shown = runpy.run_path(f"{folder}/train.py", run_name="__main__")
    assert shown["ranked"]["strategy"].iloc[-1] == "random"
    mine, uniform = shown["judged"]["nash_conv"]
    assert uniform == pytest.approx(11 / 12)
    assert mine < 0.25
