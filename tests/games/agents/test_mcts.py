"""What `mcts` finds in games whose best play is known, and the advice that it gives."""

from copy import copy
from dataclasses import replace
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings, strategies as st

import parlour
from parlour.base import BadInput
from parlour.games import GameState, PolicySource, Position
from parlour.games.agents import MCTS, GameContext, GameFault
from parlour.games.agents.advice import _next_move
from parlour.games.agents.mcts import EXPLORATION
from parlour.games.contract import game_named, simulation_of
from parlour.games.contract.registry import _with_advice

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Script(GameState):
    """A game of a few moves: a tree of `(seat, {move: tree})` whose leaves are payoffs.

    A function in it is chance, and gives the tree that follows. A move that ends in ! is secret.
    """

    def __init__(self, tree, seats=2):
        self.rules, self.rng, self.seen = SimpleNamespace(seat_count=seats), Random(0), ()
        self.go_to(tree)

    def go_to(self, tree):
        self.tree = tree(self.rng) if callable(tree) else tree
        self.mover = self.tree[0] if isinstance(self.tree, tuple) else None

    def legal_moves(self):
        return list(self.tree[1])

    def make_move(self, move):
        self.seen += ((self.mover, move),)
        self.go_to(self.tree[1][move])

    def view(self, seat):
        moves = [move if mover == seat or "!" not in move else "?" for mover, move in self.seen]
        return {"moves": moves, "shown": self.tree[2:]}

    def payoffs(self):
        return self.tree

    def redealt(self, seat, rng):
        new = copy(self)
        new.rng, new.history = rng, []
        return new


def pick(state, simulations=300, game=0):
    choose = MCTS.chooser({"simulations": simulations, "exploration": EXPLORATION})
    return choose(state, state.legal_moves(), GameContext(0, game), len(state.history))


@cache
def noughts(board="." * 9, seat=0):
    if any(board[a] == board[b] == board[c] != "." for a, b, c in LINES):
        return [seat, 1 - seat]
    free = (n for n in range(9) if board[n] == ".")
    moves = {str(n): noughts(board[:n] + "xo"[seat] + board[n + 1 :], 1 - seat) for n in free}
    return (seat, moves) if moves else [0.5, 0.5]


@pytest.mark.parametrize(
    ("board", "seat", "sound"),
    [("xx.oo....", 0, "2"), ("xx..o....", 1, "2"), ("x...o...x", 1, "1357"), ("x........", 1, "4")],
)
def test_it_wins_blocks_and_sees_forks_at_noughts_and_crosses(board, seat, sound):
    assert {pick(Script(noughts(board, seat)), 2000, game) for game in range(3)} <= set(sound)


@pytest.mark.parametrize(("scale", "shifts"), [(1, (0, 0)), (1e-6, (0, 0)), (1e6, (-5e8, 3e7))])
def test_it_expects_a_rivals_best_reply_at_any_scale(scale, shifts):
    def paid(own):
        return [own * scale + shifts[0], -own * scale + shifts[1]]

    trap = 1, {**{str(n): paid(9) for n in range(5)}, "refute": paid(-1)}
    assert pick(Script((0, {"trap": trap, "safe": paid(2)}))) == "safe"


def test_it_expects_a_partner_to_help():
    meet = 1, {**{str(n): [0, 0] for n in range(5)}, "help": [9, 9]}
    assert pick(Script((0, {"alone": [4, 4], "meet": meet})), 3000) == "meet"


@pytest.mark.parametrize(("is_shown", "best"), [(True, "toss"), (False, "stop")])
def test_a_lone_player_counts_on_what_it_will_see_and_on_no_more(is_shown, best):
    def toss(rng):
        side = rng.choice("ht")
        return 0, {call: [float(call == side)] for call in "ht"}, side * is_shown

    assert pick(Script((0, {"stop": [0.7], "toss": toss}), 1), 1000) == best


def test_it_does_not_count_on_seeing_a_secret_move():
    def guess(hidden):
        return 0, {side: [1, 0] if side == hidden else [0, 1] for side in "abc"}

    hide = 1, {f"{side}!": guess(side) for side in "abc"}
    assert pick(Script((0, {"guess": hide, "stop": [0.7, 0.3]})), 1000) == "stop"


def test_a_win_that_was_luck_is_not_kept_to():
    gamble = 0, {"bet": lambda rng: [1, 0] if rng.random() < 0.2 else [0, 1], "wait": [0.9, 0.1]}
    assert {pick(Script((0, {"on": gamble, "stop": [0.5, 0.5]})), 1000, n) for n in range(10)} == {
        "on"
    }


@pytest.mark.parametrize(
    ("game", "keys"),
    [("perudo", {"players": 3, "dice": 2}), ("leduc_poker", {}), ("the_game", {"players": 2})],
)
def test_it_knows_only_its_view(game, keys):
    for seed in range(4):
        state = parlour.start(game, seed=seed, **keys)
        state.play(state.legal_moves()[0])
        other = state.redealt(state.mover, Random(seed))
        assert pick(state, 12) == pick(other, 12)


def test_a_game_with_no_move_or_no_end_is_the_games_fault():
    with pytest.raises(GameFault, match="gives seat 1 no legal move after the move 'a'"):
        pick(Script((0, {"a": (1, {}), "b": [0, 0]})))
    endless = Script(loop := (0, {}))
    loop[1].update(a=loop, b=loop)
    endless.redealt = lambda *_: endless
    endless.make_move = lambda move: None
    with pytest.raises(GameFault, match="has not ended after 100,000 moves"):
        pick(endless)


def test_a_redeal_that_changes_the_searchers_moves_is_the_games_fault():
    state = Script((0, {"a": [0, 0], "b": [0, 0]}))
    state.redealt = lambda *_: Script((0, {"a": [0, 0], "c": [1, 0]}))
    with pytest.raises(GameFault, match="changes the moves of seat 0"):
        pick(state)


@pytest.mark.parametrize("game", ["connect_four", "leduc_poker"])
def test_openspiels_quick_play_outs_are_those_that_go_move_by_move(game):
    state = parlour.start(f"openspiel:{game}", seed=0, game_index=1)
    for seed in range(20):
        ends = []
        for play_out in (type(state).play_at_random, GameState.play_at_random):
            other = state.redealt(state.mover, rng := Random(seed))
            ends.append((play_out(other, rng, 99), other.mover, other.payoffs()))
        assert ends[0] == ends[1]


ADVISING = _with_advice(replace(game_named("shut_the_box"), advising=None)).advising


def coin(chance, stake=1):
    return lambda rng: [stake, 0] if rng.random() < chance else [0, stake]


def test_advice_values_every_move_and_names_those_that_are_close():
    state = Script((0, {"poor": coin(0.1), "good": coin(0.8), "same": coin(0.8)}))
    advice = ADVISING.advice_on(state, PolicySource())
    assert [row["mean_payoff"] for row in advice.moves] == pytest.approx([0.8, 0.8, 0.1], abs=0.06)
    assert sum(row["simulations"] for row in advice.moves) == 2000
    first, second, _ = (row["move"] for row in advice.moves)
    assert (
        advice.sentence == f"Play {first}. The search does not show it to be better than {second}."
    )


@pytest.mark.parametrize("stake", [0.001, 1000])
def test_a_review_blames_only_what_the_search_shows_at_any_scale(stake):
    chances = {"poor": 0.1, "worse": 0.62, "near": 0.76, "good": 0.8, "same": 0.8}
    state = Script((0, {move: coin(chance, stake) for move, chance in chances.items()}))
    rows = [ADVISING.judged(state, move, PolicySource()) for move in chances]
    assert [row["verdict"] for row in rows] == ["blunder", "mistake", "fine", "fine", "fine"]
    assert [row["loss"] / stake for row in rows] == pytest.approx([0.7, 0.18, 0, 0, 0], abs=0.07)
    assert [row["best"] for row in rows[2:]] == ["near", "good", "same"]


def test_a_review_of_noughts_and_crosses_blames_a_losing_reply_and_no_opening():
    """Every opening draws, though random play favours the centre."""
    openings = (ADVISING.judged(Script(noughts()), move, PolicySource()) for move in "01235678")
    assert {row["verdict"] for row in openings} == {"fine"}
    row = ADVISING.judged(Script(noughts("x........", 1)), "8", PolicySource())
    assert (row["best"], row["verdict"]) == ("4", "blunder")


def test_a_typed_position_is_a_seed_and_moves():
    state = parlour.start("shut_the_box", seed=4, game_index=2)
    for _ in range(2):
        state.play(state.legal_moves()[-1])
    typed = {"seed": "4", "game_index": "2", "moves": " , ".join(m for _, m in state.history)}
    assert ADVISING.state_of(state.rules, Position(typed)).view(0) == state.view(0)
    with pytest.raises(BadInput, match='move 3, at "99", is not one of: '):
        ADVISING.state_of(state.rules, Position(typed | {"moves": typed["moves"] + ",99"}))
    with pytest.raises(BadInput, match="seed takes a whole number"):
        ADVISING.state_of(state.rules, Position({"seed": "-1"}))


@given(st.lists(st.text("abAB1+()", min_size=1, max_size=3), min_size=1, unique=True), st.data())
@settings(derandomize=True, deadline=None, max_examples=40)
def test_typed_moves_are_read_as_they_are_spelt(words, data):
    moves = [*words, *(f"({word}, x y)" for word in words), " ".join(words)]
    made = data.draw(st.lists(st.sampled_from(moves), max_size=5))
    state, rest, read = Script((0, dict.fromkeys(moves))), ",".join(made), []
    while rest := rest.lstrip(","):
        move, rest = _next_move(state, rest)
        read.append(move)
    assert read == made


def test_a_game_that_cannot_be_redealt_refuses_mcts_and_its_advice(monkeypatch):
    box = simulation_of("shut_the_box")
    monkeypatch.setattr(box, "why_no_redeal", lambda rules: "its dice are glued")
    state = parlour.start("shut_the_box", seed=0)
    with pytest.raises(BadInput, match="mcts cannot play shut_the_box, as its dice are glued"):
        parlour.ask("mcts", state)
    with pytest.raises(BadInput, match="no advice, as its dice are glued"):
        ADVISING.advice_on(state, PolicySource())
