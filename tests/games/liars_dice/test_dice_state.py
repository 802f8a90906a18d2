"""A game of Liar's Dice in progress: its records, its typed positions and its advice."""

from random import Random

import pytest
from hypothesis import given, settings, strategies as st

import parlour
from parlour.games.contract import Position, advising_of, simulation_of
from parlour.games.liars_dice.rules.options import LiarsDiceRules

pytestmark = pytest.mark.usefixtures("workspace")
RECORDS = simulation_of("liars_dice").record_format()
TABLES = [
    ("perudo", {"players": 4, "dice": 2, "palifico_switch": True, "sudden_death": True}),
    ("liars_dice", {"players": 3, "dice": 2, "sheds": "winner", "opens": "winner"}),
    ("liars_dice", {"players": 2, "dice": 3, "faces": 12, "wild": "ones", "wild_until_bid": True}),
    ("liars_dice", {"players": 3, "dice": 2, "faces": 2, "wild": "highest", "calza": True}),
]


def without_hidden_hands(view):
    earlier = [(each["moves"], each["loser"]) for each in view["earlier_rounds"]]
    return {**view, "earlier_rounds": earlier}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(table=st.sampled_from(TABLES), seed=st.integers(0, 10**6))
def test_what_one_seat_has_seen_is_written_down_and_read_back(table, seed):
    state, luck, faced = parlour.start(table[0], seed=seed, **table[1]), Random(seed), []
    events = list(state.opening)
    while state.mover is not None:
        move = luck.choice(state.legal_moves())
        if state.mover == 1 and not state.view(1)["is_sudden_death"]:
            faced.append((without_hidden_hands(state.view(1)), move))
        events += state.play(move)
    seen = [event for event in events if event.get("seen_by", 1) == 1]
    record = RECORDS.written(state.rules, ["A", "You", "C", "D"][: state.rules.players], seen)
    read = RECORDS.decisions(state.rules, record)
    assert [(without_hidden_hands(each.state.view(1)), each.move) for each in read] == faced


def test_a_typed_position_is_played_on_with_the_rivals_dice_drawn():
    position = Position({"hand": "2,2,5", "dice_left": "3,0,2", "bids": "1x3,1x6,2x2"})
    state = advising_of("liars_dice").state_of(LiarsDiceRules(players=3), position)
    assert state.history == [(2, "1x3"), (0, "1x6"), (2, "2x2")]
    [call, *_] = state.play("dudo")
    assert (call["hands"][0], list(map(len, call["hands"]))) == ([2, 2, 5], [3, 0, 2])
    assert (call["loser"], state.view(0)["dice_left"]) == (0, [2, 0, 2])


def test_a_sudden_death_has_advice_by_a_rule_and_no_review():
    state = parlour.start("liars_dice", players=2, dice=1, sudden_death=True, seed=1)
    [die], advised = state.view(state.mover)["hand"], parlour.advise(state)
    assert int(advised.move[0]) - die in (3, 4)
    assert (advised.basis[0], len(advised)) == ("rule", 11)
    state.play(advised.move[0])
    with pytest.raises(parlour.BadInput, match="is taken"):
        state.play(advised.move[0])
    assert parlour.review(state).empty


@pytest.mark.xdist_group("learning")
def test_a_known_rival_is_read_from_any_seat():
    state = parlour.start("liars_dice", players=2, dice=1, seed=0)
    state.begin_at([1, 2], opener=0)
    state.set_hand(1, [2, 3])
    state.play("1x4")
    advised = parlour.advise(state, against="odds")
    assert advised.set_index("move").read_pct["call"] > 98
    assert "rivals play as odds does" in advised.attrs["method"]


def test_a_round_that_another_follows_has_not_ended_the_game():
    """Had B been right, B would have shed the last die and won."""
    record = "Players: A, B, C\nB 1x1\nC call\nB wins\n\nC 3x6\nA 4x6\nB call\n\nB has 4\nB 1x4"
    [decision] = RECORDS.decisions(LiarsDiceRules(players=3, dice=2, sheds="winner"), record)
    assert decision.state.view(1)["dice_left"] == [1, 1, 2]


def test_a_view_owes_nothing_to_earlier_views_or_to_what_was_done_to_them():
    watched, unwatched = (parlour.start("perudo", players=3, dice=2, seed=5) for _ in range(2))
    while watched.mover is not None:
        view = watched.view(0)
        assert view == unwatched.copy().view(0)
        for ended in view["earlier_rounds"]:
            ended["hands"][0].append(9)
            ended["moves"][0].clear()
        unwatched.play(move := watched.legal_moves()[-1])
        watched.play(move)
    assert len(view["earlier_rounds"]) > 2
