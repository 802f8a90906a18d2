from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare
from tables import play, player

from parlour.games import Seats
from parlour.games.liars_dice import CALL, Bid, Duel, View, bid_chance, bid_chance_given_last
from parlour.games.liars_dice import can_bid, chance_true, chance_true_given_bid, lowest_bid
from parlour.games.liars_dice import match_chance, matches
from parlour.games.liars_dice.bots.simple import guess_at_random, guess_the_middle, move_at_random
from parlour.games.liars_dice.rules import engine
from parlour.games.liars_dice.rules.options import LiarsDiceRules
from parlour.games.liars_dice.rules.view import MOVE
from parlour.games.liars_dice.strategies import STRATEGIES

GAME = "liars_dice"


def mover(name, **values):
    return Seats([player(GAME, name, **values)], interpreted=True).answers(MOVE)[0]


@pytest.fixture(scope="module")
def views():
    """What players saw in games of random moves, which reach proven and impossible bids alike."""
    seen = []

    def watcher(view: View):
        seen.append(view)
        return move_at_random(view)

    for wild in ("none", "ones", "highest"):
        setup, state = engine.set_up(LiarsDiceRules(players=3, dice=3, wild=wild), 1)
        for game in range(6):
            engine.play_game(engine.legal_move, setup, state, [watcher] * 3, [], game)
    return seen


def needed(view):
    return view.last.quantity - matches(view, view.last.face)


def unseen(view):
    return view.in_play - view.dice_left[view.seat]


def share(seats, games, **options):
    """The first seat's wins over its fair share."""
    return (play(GAME, seats, games, **options)["winner"] == 0).mean() * len(seats)


@pytest.mark.parametrize("name", sorted(STRATEGIES.keys() - {"random"}))
def test_no_bot_calls_a_proven_bid_or_raises_an_impossible_one(name, views):
    move = mover(name, **({"craziness": 0.5} if name == "personality" else {}))
    proven = [view for view in views if view.last.quantity and needed(view) <= 0]
    impossible = [view for view in views if needed(view) > unseen(view)]
    assert min(len(proven), len(impossible)) > 20
    assert all(can_bid(view, move(view)) for view in proven)
    assert all(move(view) == CALL for view in impossible)


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_move_is_unchanged_when_only_hidden_dice_change(name, monkeypatch):
    setup, state = engine.set_up(LiarsDiceRules(players=3), 1)
    move, true_key, true_face = mover(name), engine.hand_key, engine.die_face

    def moves_of_seat_0(shift):
        def die_face(setup, hand, die):
            key, seat = hand
            return (true_face(setup, true_key(key, seat), die) + shift * seat) % 6 + 1

        def scripted(view):
            bid = lowest_bid(view, 1 + len(view.bids) % 6)
            return bid if len(view.bids) < 9 and can_bid(view, bid) else CALL

        def watched(view):
            moves.append(move(view))
            return moves[-1]

        monkeypatch.setattr(engine, "hand_key", lambda *hand: hand)
        monkeypatch.setattr(engine, "die_face", die_face)
        state.dice_left[:], moves = 5, []
        movers, losers = [watched, scripted, scripted], []
        for game in range(20):
            moment = engine.begin_round(setup, state, game, engine.Stage(0, 15, 3, opener=1))
            opening = engine.legal_move(setup, state, movers, moment)
            played = (setup, state, movers, moment, opening)
            losers.append(engine.bid_to_the_end(engine.legal_move, *played).loser)
        return moves, losers

    (moves, losers), (other_moves, other_losers) = moves_of_seat_0(0), moves_of_seat_0(1)
    assert moves == other_moves
    assert losers != other_losers


def test_the_views_odds_are_the_public_ones(views):
    for view in (view for view in views if view.last.quantity):
        quantity, face = view.last
        known = view.in_play, view.dice_left[view.seat], matches(view, face), quantity
        p, bidder_dice = match_chance(view, face), view.dice_left[view.bidder]
        assert bid_chance(view, view.last) == pytest.approx(chance_true(*known, p))
        assert bid_chance_given_last(view, view.last) == pytest.approx(
            chance_true_given_bid(*known, p, bidder_dice)
        )


@pytest.mark.parametrize("bid", [Bid(10**9, 3), Bid(9, 10**9), Bid(10, -5)])
def test_helpers_take_any_bid(bid, views):
    assert not can_bid(views[0], bid)
    assert bid_chance(views[0], bid) == 0


def test_random_is_uniform_over_calling_and_each_faces_lowest_bid(views):
    view = views[0]._replace(last=Bid(2, 4))
    moves = Counter(move_at_random(view._replace(luck=luck)) for luck in range(1400))
    assert moves.keys() == {CALL, (3, 1), (3, 2), (3, 3), (3, 4), (2, 5), (2, 6)}
    assert chisquare(list(moves.values())).pvalue > 1e-3


def test_personality_calls_under_its_aggressiveness_and_craziness_flips_that(views):
    steady = mover("personality", aggressiveness=0.3, craziness=0.0)
    crazy = mover("personality", aggressiveness=0.3, craziness=1.0)
    for view in views:
        if 0 < needed(view) <= unseen(view) and view.last.quantity < view.in_play:
            assert (steady(view) == CALL) == (bid_chance(view, view.last) < 0.3)
            assert (crazy(view) == CALL) != (steady(view) == CALL)


def test_reader_bluffs_more_when_told_to(views):
    def bluffs(bluff):
        move = mover("reader", bluff=bluff)
        return sum((bid := move(view)) != CALL and not matches(view, bid.face) for view in views)

    assert bluffs(0.5) > bluffs(0.1) > bluffs(0.0)


@pytest.mark.parametrize("faces", [2, 5, 6])
def test_guesses_are_always_legal(faces):
    sums = set(range(2, 2 * faces + 1))
    for taken in (0, *sums):
        duels = [Duel(0, 1 + luck % faces, faces, 0, taken, luck) for luck in range(200)]
        assert set(map(guess_at_random, duels)) == sums - {taken}
        assert set(map(guess_the_middle, duels)) <= sums - {taken}


@pytest.mark.parametrize("name", sorted(STRATEGIES.keys() - {"searcher"}))
def test_equal_seats_win_equally(name):
    winners = play(GAME, [name] * 3, 4000, dice=3, sudden_death=True)["winner"]
    assert chisquare(np.bincount(winners)).pvalue > 1e-3


# From a simulation made apart from Parlour, of 6,000 games each, and so good to about 6%.
@pytest.mark.parametrize(
    ("one", "rest", "shares"),
    [
        ("odds", "personality", [1.32, 1.78, 2.34, 3.63]),
        ("inference", "odds", [1.55, 1.76, 1.75, 1.7]),
    ],
)
def test_reference_shares(one, rest, shares):
    found = [share([one] + [rest] * (players - 1), 6000) for players in (2, 4, 6, 12)]
    assert found == pytest.approx(shares, rel=0.08)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_reader_is_the_strongest(players):
    def against(rest, one):
        return share([one] + [rest] * (players - 1), 2000)

    assert against("inference", "reader") >= 1.25
    for rest in ("odds", "personality"):
        assert against(rest, "reader") >= against(rest, "inference")
