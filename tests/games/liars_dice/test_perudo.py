"""Palifico and calza by worked examples, a view's earlier rounds, and the two readers."""

import numpy as np
import pytest
from liars_dice_twin import die_face
from tables import play, player

from parlour.games import IllegalMove, rule
from parlour.games.liars_dice import CALL, CALZA, Bid, Bot, can_bid, earlier_bid, earlier_round
from parlour.games.liars_dice import revealed, safest_raise
from parlour.games.liars_dice.bots.reader import worth_of
from parlour.games.liars_dice.bots.simple import infer_from_last_bid
from parlour.games.liars_dice.rules import engine
from parlour.games.liars_dice.rules.options import LiarsDiceRules, perudo_options

GAME, PERUDO = "liars_dice", perudo_options(3)
LIE = "a bid on every die, which these dice never make true"


class _Over(Exception):
    pass


@pytest.fixture
def scripted(monkeypatch):
    """Plays moves at a table where seat 0 opens and the seats roll all 1s, all 2s and all 3s."""
    monkeypatch.setattr(engine, "hand_key", lambda _key, seat: seat)
    monkeypatch.setattr(engine, "die_face", lambda _setup, seat, _die: seat + 1)
    monkeypatch.setattr(engine, "first_opener", lambda *_: 0)

    def next_view(*moves, **options):
        left = list(moves)

        def mover(view):
            if not left:
                raise _Over(view)
            move = left.pop(0)
            return Bid(view.in_play, 6) if move is LIE else Bid(*move)

        rules = LiarsDiceRules(**{"players": 3, "dice": 2, **PERUDO, **options})
        with pytest.raises(_Over) as over:
            engine.play_game(
                engine.legal_move, *engine.set_up(rules, 0), [mover] * rules.players, [], 0
            )
        return over.value.args[0]

    return next_view


def test_whoever_falls_to_one_die_opens_a_round_with_nothing_wild_and_one_face(scripted):
    opening = scripted(LIE, CALL)
    assert (opening.seat, opening.palifico, opening.wild) == (0, True, 0)
    assert can_bid(opening, Bid(1, 1))
    second = scripted(LIE, CALL, (1, 2))
    assert [bid for bid in np.ndindex(7, 7) if can_bid(second, Bid(*bid))] == [
        (n, 2) for n in (2, 3, 4, 5)
    ]
    assert not second.calza
    # 3x2 would be true if seat 0's one were wild. Seat 1 loses, and has a palifico of its own.
    after = scripted(LIE, CALL, (1, 2), (3, 2), CALL)
    assert (after.dice_left.tolist(), after.seat, after.palifico) == ([1, 1, 2], 1, True)


def test_a_second_fall_to_one_die_brings_no_palifico(scripted):
    falls = [LIE, CALL, LIE, CALL]  # Seat 0 goes from three dice to one.
    seat_1_loses = [(1, 6), LIE, CALL]
    regains = [(1, 2), (4, 3), CALZA]
    assert scripted(*falls, dice=3).palifico
    assert scripted(*falls, *seat_1_loses, *regains, dice=3).dice_left.tolist() == [2, 2, 3]
    again = scripted(*falls, *seat_1_loses, *regains, LIE, CALL, dice=3)
    assert (again.dice_left.tolist(), again.palifico, again.wild) == ([1, 2, 3], False, 1)


def legal_bids(view):
    return [bid for bid in np.ndindex(7, 7) if can_bid(view, Bid(*bid))]


def test_under_palifico_switch_only_a_player_with_one_die_may_change_the_face(scripted):
    second_palifico = [LIE, CALL, (1, 2), (3, 2), CALL]  # Seats 0 and 1 have a die each.
    with_two = scripted(*second_palifico, (2, 5), palifico_switch=True)
    assert (with_two.seat, legal_bids(with_two)) == (2, [(3, 5), (4, 5)])
    with_one = scripted(*second_palifico, (2, 5), (3, 5), palifico_switch=True)
    assert legal_bids(with_one) == [(3, 6), *((4, face) for face in range(1, 7))]
    switched = scripted(*second_palifico, (1, 5), (2, 5), (3, 1), (3, 2), palifico_switch=True)
    assert legal_bids(switched) == [(4, 2)]


@pytest.mark.parametrize(
    ("moves", "opener"),
    [([LIE, CALL], 1), ([(1, 2), CALL], 0), ([(1, 2), (2, 2), CALZA], 2), ([(6, 2), CALZA], 1)],
)
def test_the_winner_of_a_call_may_open_and_after_a_calza_its_claimant_does(scripted, moves, opener):
    assert scripted(*moves, dice=3, opens="winner").seat == opener


def test_a_palifico_round_is_opened_by_its_player_whoever_has_won(scripted):
    view = scripted(LIE, CALL, opens="winner")
    assert (view.seat, view.palifico) == (0, True)


def test_calza_goes_on_between_the_last_two_only_under_calza_for_two(scripted):
    two_left = [LIE, CALL, LIE, CALL, LIE, CALL, (2, 3)]  # Seat 0 is out, and seat 1 has one die.
    assert not scripted(*two_left).calza
    assert scripted(*two_left, calza_for_two=True).calza
    regained = scripted(*two_left[:-1], (1, 2), (2, 3), CALZA, calza_for_two=True)
    assert regained.dice_left.tolist() == [0, 2, 2]


PLAIN = {"wild": "none", "bidding": "plain", "palifico": False, "calza": False}


def test_where_the_winner_sheds_the_first_with_no_dice_wins(scripted):
    view = scripted(LIE, CALL, **PLAIN, sheds="winner")
    assert (view.dice_left.tolist(), view.seat) == ([2, 1, 2], 0)
    moves = iter([Bid(6, 6), CALL, Bid(5, 6), CALL])
    rules = LiarsDiceRules(players=3, dice=2, sheds="winner")
    assert engine.play_game(
        engine.legal_move, *engine.set_up(rules, 0), [lambda _: next(moves)] * 3, [], 0
    ) == (1, 2)


def test_a_wild_face_that_has_been_bid_counts_only_as_itself_until_the_next_round(scripted):
    rules = {**PLAIN, "wild": "ones", "wild_until_bid": True}
    assert [scripted(*bids, **rules).wild for bids in ([(1, 2)], [(1, 2), (2, 1)])] == [1, 0]
    assert scripted((1, 2), (3, 2), CALL, **rules).dice_left.tolist() == [2, 2, 1]
    after = scripted((1, 1), (3, 2), CALL, **rules)
    assert (after.dice_left.tolist(), after.wild) == ([2, 1, 2], 1)
    assert (earlier_round(after, 0).wild, earlier_round(after, 0).first_wild) == (0, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"calza_for_two": True}, "needs calza=true"),
        ({"calza": True, "players": 2}, "add calza_for_two=true"),
        ({"palifico_switch": True}, "needs palifico=true"),
        ({"sheds": "winner", "calza": True}, "cannot be played with calza=true"),
        ({"sheds": "winner", "sudden_death": True}, "cannot be played with sudden_death=true"),
        ({"wild_until_bid": True}, "needs a wild face"),
        ({"wild_until_bid": True, **PERUDO}, "and bidding=plain"),
    ],
)
def test_rules_that_do_not_go_together_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        LiarsDiceRules(**options)


@pytest.mark.parametrize(("sheds", "worth"), [("loser", 0.6 / 2 - 0.4), ("winner", 0.6 - 0.4 / 2)])
def test_reader_weighs_a_call_by_whose_dice_are_at_stake(scripted, sheds, worth):
    view = scripted((1, 2), **PLAIN, sheds=sheds)
    assert worth_of(view, CALL, np.full((1, 2, 3), 0.4), 0.0) == pytest.approx(worth)


def test_two_players_left_have_neither_rule(scripted):
    view = scripted(LIE, CALL, LIE, CALL, LIE, CALL, (1, 2))
    assert (view.dice_left.tolist(), view.palifico, view.calza) == ([0, 1, 2], False, False)


@pytest.mark.parametrize(
    ("bid", "dice_left"), [((4, 2), [2, 2, 2]), ((3, 2), [2, 1, 2]), ((5, 2), [2, 1, 2])]
)
def test_a_calza_must_be_exact_and_regains_no_more_than_a_full_hand(scripted, bid, dice_left):
    view = scripted(bid, CALZA)
    assert (view.dice_left.tolist(), view.seat) == (dice_left, 1)


@pytest.mark.parametrize(
    ("moves", "options", "message"),
    [
        (
            [LIE, CALL, (1, 2), (2, 3)],
            {},
            "bid 2x3, but in a palifico round the face cannot change",
        ),
        ([LIE, CALL, (1, 2), CALZA], {}, "no calza in a palifico round"),
        ([CALZA], {}, "calza needs a bid before it"),
        ([(1, 2), CALZA], {"calza": False}, "plays with calza=false"),
        ([LIE, CALL, LIE, CALL, (1, 2), CALZA], {}, "no calza once two players are left"),
        ([(4, 2), CALZA] * 1000, {}, "past 1,000 rounds"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_illegal_move_names_its_rule(scripted, moves, options, message):
    with pytest.raises(IllegalMove, match=message):
        scripted(*moves, **options)


def test_a_bot_from_before_palifico_is_told_the_rule_when_compiled():
    @rule
    def next_face(view):
        is_last = view.last.quantity == 2
        return CALL if is_last else Bid(view.last.quantity + 1, 2 + view.last.quantity)

    assert play(GAME, Bot(next_face), 20, players=3)["rounds"].min() >= 10
    with pytest.raises(IllegalMove, match="in a palifico round the face cannot change from 2"):
        play(GAME, Bot(next_face), 20, players=3, palifico=True)


def test_a_view_shows_earlier_rounds_as_the_table_saw_them():
    setup, state = engine.set_up(LiarsDiceRules(players=3, dice=3, **PERUDO), 5)
    rounds, bids, kinds = [], [], set()

    def mover(view):
        assert len(rounds) == view.round
        for number, (made, caller, move, hands, wild) in enumerate(rounds):
            ended = earlier_round(view, number)
            assert [earlier_bid(ended, n) for n in range(len(ended.bids))] == made
            assert (ended.caller, ended.calza, ended.wild) == (caller, move == CALZA, wild)
            assert [
                np.repeat(range(7), revealed(ended, seat)).tolist() for seat in range(3)
            ] == hands
            kinds.add((ended.calza, ended.palifico))
        with pytest.raises(IndexError):
            earlier_round(view, view.round)
        if (move := infer_from_last_bid(view)).quantity:
            bids.append((view.seat, move))
            return move
        hands = [
            sorted(die_face(setup, game, view.round, seat, die) for die in range(dice))
            for seat, dice in enumerate(view.dice_left)
        ]
        rounds.append((bids.copy(), view.seat, move, hands, view.wild))
        bids.clear()
        return move

    for game in range(4):
        rounds.clear()
        engine.play_game(engine.legal_move, setup, state, [mover] * 3, [], game)
    assert kinds == {(False, False), (True, False), (False, True)}


def first_seat_wins(strategy, rival, players, games, **options):
    """The two ends of the 99.9% interval."""
    won = play(GAME, [strategy] + [rival] * (players - 1), games, **options)["winner"] == 0
    return won.mean() + np.array([-3.3, 3.3]) * won.std() / games**0.5


def test_reader_wins_twice_its_share_at_perudo_and_its_calzas_pay():
    assert first_seat_wins("reader", "inference", 4, 2000, **PERUDO)[0] > 0.5
    played = play(GAME, ["reader", "inference", "inference"], 1000, **PERUDO)
    assert played["right_calzas_0"].sum() > 0.4 * played["calzas_0"].sum() > 100


def test_reader_bids_ones_at_perudo():
    faces = []

    def listener(view):
        faces.append(view.last.face)
        return safest_raise(view) if view.last.quantity < 4 or view.wild == 0 else CALL

    play(GAME, ["reader", Bot(listener)], 5, wild="ones", bidding="perudo", interpreted=True)
    assert 1 in faces


@pytest.mark.parametrize("players", [2, 4])
def test_profiler_beats_reader(players):
    assert first_seat_wins("profiler", "reader", players, 2000)[0] > 1 / players


def test_profilers_memory_earns_wins_at_perudo():
    forgetful = player(GAME, "profiler", bid_learning=0, call_learning=0)
    won = [
        play(GAME, [each] + ["reader"] * 3, 2000, **PERUDO)["winner"] == 0
        for each in ("profiler", forgetful)
    ]
    gains = won[0].astype(int) - won[1]
    assert gains.mean() > 3 * gains.std() / len(gains) ** 0.5
