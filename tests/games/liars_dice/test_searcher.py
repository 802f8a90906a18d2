"""The strategy `searcher`, and the models of rivals that it goes by."""

import json
import math
from collections import Counter
from itertools import product, takewhile

import numpy as np
import pytest
from stored import rows, value
from tables import play, player, shipped_weights

import parlour
from parlour.advice import WorkspacePolicies
from parlour.games.compiler import Seats, separate_kernels
from parlour.games.liars_dice.bots import bid_chance
from parlour.games.liars_dice.rivals import MEMORY_SIZE, MODELS, habits, models, no_known_bot
from parlour.games.liars_dice.rivals import read_hands
from parlour.games.liars_dice.rules import CALL, Bid, DiceState, LiarsDiceRules, is_legal
from parlour.games.liars_dice.rules import move_named, perudo_options
from parlour.games.liars_dice.search.coaching import CoachsSearch
from parlour.games.liars_dice.search.play_outs import chance_by_reading, play_out
from parlour.games.liars_dice.search.searcher import knowledge_of, searched_mix
from parlour.games.liars_dice.solving import endgames_of

GAME = "liars_dice"
PERUDO = LiarsDiceRules(players=4, dice=3, **perudo_options(4))


def states_in(rules, bots, game=0):
    """Gives the state before each move of a game."""
    state, seats = DiceState(rules, 1, game), Seats([player(GAME, bot) for bot in bots])
    while state.mover is not None:
        yield state.copy()
        state.play(state.ask(seats))


def reading_of(view):
    knowledge = knowledge_of(shipped_weights(GAME), np.zeros(0, np.int32), np.zeros(MEMORY_SIZE))
    return read_hands(view, knowledge, no_known_bot())


def late_state(bots):
    """Gives seat 0's last turn with all four still in."""
    states = states_in(LiarsDiceRules(players=4), bots)
    return [each for each in states if each.mover == 0 and each.moment.stage.seated == 4][-1]


def test_habits_make_each_move_as_often_as_they_say():
    luck, starts = np.random.default_rng(0), habits.HABIT_STARTS
    for state in list(states_in(PERUDO, ["personality"] * 4))[::5]:
        view, own = state.movers_view(), luck.integers(np.diff(starts))
        weights, fits = np.zeros((2, starts[-1]))
        weights[starts[:-1] + own] = 1
        said = {
            move: habits.chance_by_habits(view, move, weights, fits)
            for move in map(move_named, state.legal_moves())
        }
        made = Counter(habits.move_by_habits(view._replace(luck=n), own) for n in range(600))
        assert sum(said.values()) == pytest.approx(1)
        assert all(is_legal(view, move) for move in made)
        assert {move: made[move] / 600 for move in said} == pytest.approx(said, abs=0.07)


@pytest.mark.parametrize(("dice", "faces"), [(1, 2), (4, 6), (6, 6), (3, 9)])
def test_before_any_bid_the_reading_is_the_plain_odds(dice, faces):
    view = DiceState(LiarsDiceRules(players=3, dice=dice, faces=faces, wild="ones")).movers_view()
    reading = reading_of(view)
    assert len(np.unique(reading.hands[0], axis=0)) == math.comb(dice + faces - 1, dice)
    for bid in map(Bid._make, product(range(1, 3 * dice + 1), range(1, faces + 1))):
        assert chance_by_reading(view, reading, bid) == pytest.approx(bid_chance(view, bid))


def test_each_rival_is_told_apart_within_a_game():
    view = late_state(["reader", "learned", "reader", "odds"]).movers_view()
    weights = reading_of(view).beliefs[:, :MODELS]
    assert weights[1, [models.NET, models.SOLVE]].sum() > 0.8
    assert weights[2, [models._READER, models._PROFILER]].sum() > 0.8
    assert weights[3, models._HABITS] > 0.8


def test_nothing_is_learnt_from_dice_that_nobody_saw():
    state = late_state(["reader", "odds", "odds", "odds"])
    view, start = state.movers_view(), 0
    past = view.past.copy()
    while start < len(past):  # All the dice of each round are moved to the face 0.
        shown = past[start + 7 : start + 7 + 4 * 7].reshape(4, 7)
        shown[:, 0], shown[:, 1:] = shown.sum(axis=1), 0
        start += past[start]
    unseen = reading_of(view._replace(past=np.frombuffer(past.tobytes(), np.int64)))
    assert unseen.beliefs[1, :MODELS] == pytest.approx(models.FIRST_MODEL_WEIGHTS)
    assert reading_of(view).beliefs[1, models._HABITS] > 0.8


def test_the_coach_finds_in_python_what_the_kernels_find_and_compiles_nothing_twice():
    policies = WorkspacePolicies(GAME, None, may_wait=False)
    for game in range(3):
        states = states_in(PERUDO, ["reader"] * 4, game)
        for state in takewhile(lambda each: not each.moment.stage.round, states):
            search = CoachsSearch.of(state, policies)
            reading = read_hands(search.view, search._knowledge, no_known_bot())
            assert all(map(np.array_equal, search.reading, reading))
            moves, chances = searched_mix(search.view, search._knowledge, reading, 5000, 0)
            assert search.mix == dict(zip(map(tuple, moves), chances, strict=True))
    for shared in (models.chances_of_move, models.net_policy, play_out):
        kernel = separate_kernels._kernels[shared.__module__, shared.__qualname__]
        assert len(kernel.overloads) == 1, shared


def test_its_memory_only_saves_time():
    kept = Seats([player(GAME, "searcher")] * 4)
    for state in states_in(PERUDO, ["reader"] * 4):
        assert state.ask(kept) == state.ask(Seats(kept.players))


@pytest.mark.parametrize(
    "options",
    [
        {"dice": 10, "faces": 20},
        {"dice": 2, "wild": "highest", "wild_until_bid": True, "sheds": "winner"},
        {"dice": 2, **perudo_options(3), "calza_for_two": True, "palifico_switch": True},
    ],
)
def test_it_never_bids_what_its_own_dice_rule_out(options):
    rules = LiarsDiceRules(players=3, **options)
    seats = Seats([player(GAME, "searcher")] * 3)
    for state in list(states_in(rules, ["random"] * 3))[:25]:
        move, view = move_named(state.ask(seats)), state.movers_view()
        assert not move.quantity or bid_chance(view, move) > 0
        assert move != CALL or bid_chance(view, view.last) < 1


@pytest.mark.slow
@pytest.mark.parametrize(("rival", "least"), [("profiler", 0.72), ("personality", 0.5)])
def test_it_wins_most_games_as_one_of_four(rival, least):
    seats = [player(GAME, "searcher", play_outs=300), *[rival] * 3]
    assert (play(GAME, seats, 30)["winner"] == 0).mean() > least


def test_the_rounds_to_solve_go_by_size_and_by_the_rules():
    def needed(**options):
        return {(r.dice, r.opponent_dice) for r in endgames_of(LiarsDiceRules(**options)).needed}

    assert needed() == {(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1)}
    assert needed(sudden_death=True) == needed() - {(1, 1)}
    assert needed(faces=20) == needed(wild="ones", wild_until_bid=True) == set()
    assert needed(calza=True, calza_for_two=True) == set()
    assert len(endgames_of(LiarsDiceRules()).optional) == 25 - 6


@pytest.mark.slow
@pytest.mark.usefixtures("workspace")
def test_its_solves_and_weights_are_part_of_its_configuration(monkeypatch):
    def played(name):
        keys = {"seats": f"{name}(play_outs=20)+odds+odds", "dice": 2, "games": 20}
        config_id = parlour.simulate(GAME, **keys).config_id[0]
        [(seat, params)] = rows(
            f"SELECT seats[1], params ->> '$.seats[0]' FROM configs WHERE config_id = '{config_id}'"
        )
        return config_id, seat.partition("(")[0], json.loads(params)

    monkeypatch.setattr("parlour.games.liars_dice.solving.endgames._QUICK_TURNS", 2**12)
    first, name, params = played("searcher")
    assert (name.count("@"), len(params["policies"]), bool(params["weights"])) == (1, 1, True)
    assert value("SELECT count(*) FROM solve_summary") == 1
    assert played("searcher")[0] == first
    assert len(parlour.moves(first, range(3))) > 0
    parlour.solve(GAME, dice=1, opponent_dice=2)
    assert len(played("searcher")[2]["policies"]) == 2
    assert played(name)[0] == first
    monkeypatch.setattr("parlour.games.liars_dice.solving.endgames._QUICK_TURNS", 0)
    assert parlour.ask("searcher", parlour.start("perudo", dice=1, seed=1))
