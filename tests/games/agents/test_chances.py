"""The exact chances of an `Agent`'s answers, and the NashConv that follows from them."""

import random
from pathlib import Path

import numpy as np
import pytest

from parlour.games import IllegalMove
from parlour.games.agents import chances_of

MIX = {"a": 0.2, "b": 0.3, "c": 0.5}
EVEN = dict.fromkeys("abc", 1 / 3)


def by_subtracting(rng):
    left = rng.random() * 10
    for move, chance in MIX.items():
        left -= 10 * chance
        if left <= 0:
            return move
    return "c"


def shuffled(rng):
    rng.shuffle(moves := list("abc"))
    return moves[1]


@pytest.mark.parametrize(
    ("answer", "chances"),
    [
        (lambda rng: "a", {"a": 1}),
        (lambda rng: rng.choice("abc"), EVEN),
        (lambda rng: rng.choices("abc")[0], EVEN),
        (lambda rng: "abc"[int(rng.random() * 3)], EVEN),
        (lambda rng: "abc"[rng.randint(0, 2)], EVEN),
        (shuffled, EVEN),
        (lambda rng: rng.choices("abzc", [2, 3, 0, 5])[0], MIX),
        (lambda rng: rng.choices("abc", np.array([2, 3, 5], np.float32))[0], MIX),
        (lambda rng: "abc"[np.searchsorted([0.2, 0.5, 1], rng.random())], MIX),
        (lambda rng: "abc"[(rng.random() > np.array([0.2, 0.5])).sum()], MIX),
        (by_subtracting, MIX),
        (lambda rng: "c" if rng.getrandbits(1) else "ab"[1 - rng.random() >= 0.4], MIX),
        (
            lambda rng: (
                "c" if rng.uniform(-1, 1) > 0 else "ab"[int(np.float64(0.4) < rng.random())]
            ),
            MIX,
        ),
        (lambda rng: "ab"[rng.random() < 1e-9], {"a": 1 - 1e-9, "b": 1e-9}),
    ],
)
def test_the_usual_ways_to_draw_give_their_exact_chances(answer, chances):
    assert chances_of(answer) == pytest.approx(chances, rel=1e-7)


def until_b(rng):
    while rng.choice("ab") == "a":
        pass
    return "b"


@pytest.mark.parametrize(
    "answer",
    [
        lambda rng: np.random.default_rng(rng.getrandbits(32)).choice(["a", "b"]),
        lambda rng: max("ab", key=lambda _: rng.random()),
        lambda rng: "ab"[rng.gauss(0, 1) > 0],
        lambda rng: "ab"[rng.random() ** 2 > 0.5],
        lambda rng: "ab"[round(rng.random())],
        lambda rng: rng.seed(1) or rng.choice("ab"),
        until_b,
    ],
)
def test_any_other_way_is_refused_and_not_guessed_at(answer):
    with pytest.raises(IllegalMove, match="cannot be worked out exactly"):
        chances_of(answer)


def test_a_random_source_of_its_own_is_found():
    own = random.Random(0)
    with pytest.raises(IllegalMove, match="a random source of its own"):
        chances_of(lambda rng: own.choice("abc"))


BOTS = """
from parlour.games import Agent, Mix


def bet_chance(card, moves, bluff):
    '''Kuhn's equilibrium, if the bluff is a third.'''
    return {"": (0, 0, 0), "p": (bluff, 0, 1), "b": (0, 1 / 3, 1), "pb": (0, 1 / 3, 1)}[moves][card]


def choose(view, moves, rng, bluff: float = 1 / 3):
    chance = bet_chance(int(view["hand"]), "".join(view["actions"]), bluff)
    return moves[1] if rng.random() < chance else moves[0]


def mix(infoset, moves, bluff: float = 1 / 3):
    chance = bet_chance(int(infoset[0]), infoset[2:], bluff)
    return {"b": chance, "p": 1 - chance}


kuhn, same = Agent(choose), Mix(mix)
even = Agent(lambda view, moves, rng: rng.choice(moves))
by_seat = Agent(lambda view, moves, rng: moves[view["seat"]])
"""


def nash_conv(cli, game, strategy):
    Path("bots.py").write_text(BOTS)
    [row] = cli("exploit", game, strategy, "--format", "json").rows
    return row["nash_conv"]


def test_exploit_gives_an_agents_exact_nash_conv(cli):
    assert nash_conv(cli, "kuhn_poker", "bots.py:kuhn") == pytest.approx(0, abs=1e-12)
    wanted = nash_conv(cli, "kuhn_poker", "bots.py:same(bluff=0.9)")
    assert nash_conv(cli, "kuhn_poker", "bots.py:kuhn(bluff=0.9)") == pytest.approx(wanted)
    assert wanted > 0.05
    # OpenSpiel's value for uniform play.
    assert nash_conv(cli, "leduc_poker", "bots.py:even") == pytest.approx(4.747222222)


def test_an_agent_that_goes_by_its_seat_is_judged_in_both(cli):
    """A best response wins 1 from one who always passes, and 1/3 from one who always bets."""
    assert nash_conv(cli, "kuhn_poker", "bots.py:by_seat") == pytest.approx(4 / 3)


def test_mcts_has_no_exact_nash_conv(cli):
    assert "which mcts cannot give" in " ".join(cli("exploit", "kuhn_poker", "mcts").err.split())
