"""What every game's `GameState` must do, and the table, the advice and the review on top of it."""

import json
from random import Random

import numpy as np
import pytest
from tables import player

import parlour
from parlour.games import Seats
from parlour.games.contract import root_key, simulation_of

pytestmark = pytest.mark.usefixtures("workspace", "one_die_installed")
CASES = [
    ("shut_the_box", {}, ["random"]),
    ("shut_the_box", {"tiles": 12, "scoring": "digits"}, ["optimal_score"]),
    ("shut_the_box", {"most_tiles": 2}, ["longest"]),
    ("the_game", {"players": 1}, ["simple"]),
    ("the_game", {"players": 3, "on_fire": True}, ["best_signals", "best", "simple"]),
    ("the_game", {"players": 2, "min_play": 3, "empty_hand": "ends_game"}, ["best"] * 2),
    ("liars_dice", {"players": 2, "dice": 2, "sudden_death": True}, ["odds", "reader"]),
    ("liars_dice", {"players": 3, "dice": 2, "sheds": "winner", "opens": "winner"}, ["odds"] * 3),
    ("liars_dice", {"players": 3, "wild": "ones", "wild_until_bid": True}, ["reader"] * 3),
    ("perudo", {"players": 4, "dice": 3}, ["profiler", "reader", "odds", "reader"]),
    ("perudo", {"players": 2, "dice": 3, "calza_for_two": True}, ["reader", "random"]),
    ("spoof", {"players": 3}, ["reader", "likeliest", "random"]),
    ("kuhn_poker", {"players": 3}, ["random"] * 3),
    ("leduc_poker", {}, ["random"] * 2),
    ("one_die", {}, ["random"] * 2),
]
each_case = pytest.mark.parametrize(
    ("game", "keys", "strategies"), CASES, ids=[f"{case[0]}-{n}" for n, case in enumerate(CASES)]
)


def states_on_the_way(game, keys, games=3):
    """Gives the one state at each turn of some games that are played at random."""
    for index in range(games):
        state, luck = parlour.start(game, seed=3, game_index=index, **keys), Random(index)
        while state.mover is not None:
            yield state
            state.play(luck.choice(state.legal_moves()))


def all_of(state):
    views = [state.view(seat) for seat in np.arange(state.rules.seat_count)]
    return json.dumps([state.mover, state.legal_moves(), state.history, views])


def ending_of(state, seed=0):
    state, luck, events = state.copy(), Random(seed), []
    while state.mover is not None:
        events += state.play(luck.choice(state.legal_moves()))
    return json.dumps([events, state.payoffs(), all_of(state)])


@each_case
def test_a_simulated_games_moves_give_its_result(game, keys, strategies):
    first = parlour.start(game, seed=5, **keys)
    players, simulation = [player(first.game, n) for n in strategies], simulation_of(first.game)
    table = simulation.table(first.rules, root_key(first.game, 5), Seats(players))
    simulated = table.play(0, 12, np.zeros(1, np.int64))
    for index in range(12):
        state, again = (parlour.start(game, seed=5, game_index=index, **keys) for _ in range(2))
        seats = Seats(players, interpreted=index < 2)
        state.take_seats(players, ())
        while state.mover is not None:
            move = state.ask(seats)
            assert move in state.legal_moves()
            state.play(move)
        assert state.result()
        assert state.result() == {name: simulated[name][index] for name in state.result()}
        for seat, move in state.history:
            assert again.mover == seat
            again.play(move)
        assert (again.mover, again.legal_moves(), again.payoffs()) == (None, [], state.payoffs())
        assert len(state.payoffs()) == len(strategies)


@each_case
def test_a_copy_is_independent(game, keys, strategies):
    for turn, state in enumerate(states_on_the_way(game, keys, 1)):
        before, copy = all_of(state), state.copy()
        assert all_of(copy) == before
        copy.play(copy.legal_moves()[-1])
        copy.redeal(0, Random(0))
        assert all_of(state) == before
        assert turn % 10 or ending_of(state) == ending_of(state)


@each_case
def test_a_view_is_unchanged_by_redeal_and_the_rest_is_not(game, keys, strategies):
    is_any_changed = False
    for turn, state in enumerate(states_on_the_way(game, keys)):
        for seat in range(len(strategies)):
            other = state.copy()
            other.redeal(seat, Random(turn))
            assert (other.view(seat), other.mover) == (state.view(seat), state.mover)
            assert other.legal_moves()
            assert all(event.get("seen_by", seat) == seat for event in other.opening)
            assert seat != state.mover or other.legal_moves() == state.legal_moves()
            is_any_changed = is_any_changed or ending_of(other) != ending_of(state)
    assert is_any_changed


@each_case
def test_a_redeal_goes_by_the_view_alone(game, keys, strategies):
    for turn, state in enumerate(states_on_the_way(game, keys, 1)):
        one, other = state.copy(), state.copy()
        other.redeal(state.mover, Random(1))
        for each in (one, other):
            each.redeal(state.mover, Random(2))
        assert turn % 5 or ending_of(one) == ending_of(other)


@each_case
def test_an_illegal_move_changes_nothing(game, keys, strategies):
    for state in states_on_the_way(game, keys, 1):
        before = all_of(state)
        for move in ("nonsense", "999", "999x1", "-1", "9" * 5000, "²", None):
            with pytest.raises(parlour.BadInput, match=r"\w+ \w+"):
                state.play(move)
        with pytest.raises(parlour.BadInput, match="not over"):
            state.payoffs()
        with pytest.raises(parlour.BadInput, match="seats run from 0"):
            state.view(len(strategies))
        assert all_of(state) == before
    with pytest.raises(parlour.BadInput, match="is over"):
        state.play("call")


@each_case
def test_a_table_is_saved_and_taken_up_again(game, keys, strategies):
    def play_on(table, moves):
        for _ in range(moves):
            table.advance()
            if table.state.mover is not None:
                table.play(parlour.ask(strategies[0], table.state))

    table = parlour.table(game, seats="+".join(["you", *strategies[1:]]), seed=2, **keys)
    play_on(table, 3)
    again = parlour.table(json.loads(json.dumps(table.saved())))
    for each in (table, again):
        play_on(each, 5)
    assert again.events == table.events
    assert all(event.get("seen_by", 0) == 0 for event in table.events)


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("shut_the_box", {}),
        ("the_game", {"players": 2}),
        ("perudo", {"players": 3, "dice": 2}),
        ("spoof", {"players": 2, "coins": 1}),
        ("kuhn_poker", {}),
    ],
)
def test_advice_goes_by_the_view_and_a_review_by_the_advice(game, keys, monkeypatch):
    if game == "the_game":
        monkeypatch.setattr("parlour.games.the_game.search.advice._CARDS_FOR_ADVICE", 0)
    state = parlour.start(game, seed=4, **keys)
    for _ in range(3):
        if state.mover is not None:
            other, advised = state.copy(), parlour.advise(state)
            other.redeal(state.mover, Random(0))
            assert parlour.advise(other).equals(advised)
            assert set(advised.move) <= set(state.legal_moves())
            state.play(advised.move.iloc[-1])
    review = parlour.review(state)
    assert len(review) > 0
    assert all(state.history[row.turn][1] == row.move for row in review.itertuples())
    assert (review.loss >= 0).all()
