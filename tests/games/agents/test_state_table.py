"""The table that plays move by move, and what it shows the players that answer from a state."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from tables import player

import parlour
from parlour.base import BadInput
from parlour.games import Agent, Player, Seats
from parlour.games.agents import MCTS, RANDOM, GameContext, SeatFault, StateSeats, StateTable
from parlour.games.agents import strategies_of, table_of
from parlour.games.coin_game import Bot
from parlour.games.contract import root_key, simulation_of

CASES = [
    ("shut_the_box", {"tiles": 12}, ["random"]),
    ("the_game", {"players": 3}, ["best_signals", "best", "best_signals"]),
    ("liars_dice", {"players": 2, "dice": 2, "sudden_death": True}, ["odds", "random"]),
    ("liars_dice", {"players": 3, "wild": "ones", "wild_until_bid": True}, ["odds"] * 3),
    ("perudo", {"players": 4, "dice": 2}, ["reader", "random", "odds", "random"]),
    ("spoof", {"players": 3}, ["reader", "random", "reader"]),
    ("kuhn_poker", {"players": 3}, ["random"] * 3),
    ("leduc_poker", {}, ["random"] * 2),
]
each_case = pytest.mark.parametrize(("game", "keys", "names"), CASES)
ANY = Player("any", Agent(lambda view, moves, rng: rng.choice(moves)))


def set_up(game, keys, players, make=table_of, **how):
    first = parlour.start(game, seed=5, **keys)
    players = [player(first.game, each) for each in players]
    key = root_key(first.game, 5)
    return make(simulation_of(first.game), first.rules, key, Seats(players, **how))


def played(table, first, count):
    metrics = table.play(first, count, np.zeros(1, np.int64))
    assert {each.dtype for each in metrics.values()} == {np.dtype(np.int64)}
    return {name: values.tolist() for name, values in metrics.items()}


@each_case
def test_the_same_strategies_give_the_same_metrics_at_both_tables(game, keys, names):
    own, by_state = (set_up(game, keys, names, make) for make in (table_of, StateTable))
    assert not isinstance(own, StateTable)
    assert played(by_state, 7, 30) == played(own, 7, 30)


@each_case
@pytest.mark.parametrize(
    "guest",
    [ANY, Player("chance", RANDOM), Player("mcts", MCTS, {"simulations": 2})],
    ids=lambda each: each.name,
)
def test_a_game_is_the_same_in_any_order_and_when_its_seats_are_asked(game, keys, names, guest):
    table = set_up(game, keys, [guest, *names[1:]])
    last = table.finished(2, np.zeros(1, np.int64))
    both, alone = played(table, 1, 2), played(set_up(game, keys, table.seats.players), 2, 1)
    assert {name: values[1:] for name, values in both.items()} == alone
    state = parlour.start(game, seed=5, game_index=2, **keys)
    seats = StateSeats(table.seats.players, interpreted=True)
    seats.begin(state)
    while state.mover is not None:
        state.play(seats.move_in(state))
    assert state.history == last.history


def test_an_agent_hears_its_partners_signals_and_says_nothing():
    heard = []
    listener = Agent(lambda view, moves, rng: heard.append(view["signals"]) or moves[0])
    played(set_up("the_game", {"players": 2}, [listener, "best_signals"]), 0, 10)
    assert len({own for own, _ in heard}) == 1 < len({partners for _, partners in heard})


def test_an_agent_may_spoil_what_it_is_given():
    def vandal(view, moves, rng):
        move = rng.choice(moves)
        view["kept"].clear()
        moves.clear()
        return move

    state = parlour.start("spoof", players=2, seed=1)
    kept, moves = [1], state.legal_moves()
    state.view, state.legal_moves = lambda seat: {"kept": kept}, lambda: moves
    assert StateSeats([Player("vandal", Agent(vandal))] * 2).move_in(state) in moves
    assert kept == [1]


def test_luck_differs_by_seed_game_and_turn_and_is_no_stream_of_the_deal():
    lucks = {GameContext(k, g).luck(t) for k in (1, 11) for g in (1, 11) for t in range(12)}
    assert len(lucks) == 48
    assert max(lucks) < 2**53
    assert GameContext(1, 2).rng(3).random() == Random(GameContext(1, 2).luck(3)).random()


@pytest.mark.parametrize("turn", [0, 41, 42, 5000])
def test_random_makes_each_move_equally_often_at_any_turn(turn):
    choose = RANDOM.chooser({})
    picks = Counter(choose(None, "abc", GameContext(0, game), turn) for game in range(900))
    assert all(250 < picks[move] < 350 for move in "abc")


def guess_too_much(view):
    return 99


@pytest.mark.parametrize(
    ("culprit", "said"),
    [
        (Agent(lambda view, moves, rng: 1), "answered 1, which is not one of its moves: '0', '1'"),
        (Agent(lambda view, moves, rng: moves.append("9") or "9"), "answered '9', which is not"),
        (Agent(lambda view, moves, rng: np.array(moves)), "answered array"),
        (Agent(lambda view, moves, rng: view["cards"]), "raised KeyError: 'cards'"),
        (Agent(lambda view, moves, rng: exit(3)), "raised SystemExit: 3"),
        (Bot(guess_too_much), "in seat 1 guessed 99"),
    ],
)
def test_a_fault_names_its_seat(culprit, said):
    with pytest.raises(SeatFault, match=said) as caught:
        played(set_up("spoof", {"players": 3}, [ANY, culprit, "reader"], interpreted=True), 0, 1)
    assert caught.value.seat == 1


@pytest.mark.parametrize(
    ("function", "said"),
    [
        ("first", "a function of a view"),
        (lambda view, moves: "", "a function of a view"),
        (lambda view, moves, rng, depth: "", "must be an int, a float or a bool"),
        (lambda view, moves, rng, memory: "", "goes by its view alone"),
    ],
)
def test_an_agent_is_refused_a_function_that_will_not_do(function, said):
    with pytest.raises(BadInput, match=said):
        Agent(function)


def test_a_game_keeps_its_own_random_and_its_own_entrants():
    box, team = simulation_of("shut_the_box"), simulation_of("the_game")
    assert strategies_of(box) == {**box.strategies(), "mcts": MCTS}
    assert strategies_of(team)["random"] is RANDOM
    assert not {"random", "mcts"} & team.strategies().keys()
