import pickle

import liars_dice_twin as twin
import numpy as np
import pytest
from pydantic import ValidationError
from scipy.stats import chisquare
from tables import play

from parlour.games import IllegalMove, rule
from parlour.games.contract.engine import root_key
from parlour.games.liars_dice import CALL, Bid, Bot, can_bid, earlier_bid, next_seat
from parlour.games.liars_dice.bots.simple import guess_the_middle, play_the_odds
from parlour.games.liars_dice.rules import engine
from parlour.games.liars_dice.rules.options import LiarsDiceRules, perudo_options
from parlour.games.liars_dice.solving import DuelRules

GAME = "liars_dice"


def set_up(**options):
    return engine.set_up(LiarsDiceRules(**options), root_key(GAME, 0))


def watch(games, **options):
    """Each view of some games between plain Python callables, with its game and its move."""
    setup, state = set_up(**options)
    seen = []

    def mover(view):
        seen.append((game, view, play_the_odds(view)))
        return seen[-1][2]

    for game in range(games):
        engine.play_game(engine.legal_move, setup, state, [mover] * setup.players, [], game)
    return setup, seen


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (["inference", "odds"], {}),
        (["odds", "inference", "odds", "inference"], {"wild": "ones", "dice": 3}),
        (["inference", "inference", "odds"], {"wild": "highest", "faces": 4, "dice": 6}),
        (["odds", "inference"], {"wild": "ones", "faces": 2}),
        (["inference", "odds", "odds"], {"wild": "ones", "bidding": "perudo"}),
        (["odds", "inference"], {"wild": "ones", "bidding": "perudo", "faces": 2, "dice": 3}),
        (["inference"] + ["odds"] * 11, {"dice": 1}),
        (["inference", "odds", "odds"], {"palifico": True, "dice": 2}),
        (["odds", "inference", "odds"], {"calza": True, "wild": "highest", "dice": 3}),
        (["inference", "odds", "odds", "inference"], {**perudo_options(4), "dice": 3}),
        (["inference", "odds", "odds"], {**perudo_options(3), "dice": 2, "calza_for_two": True}),
    ],
    ids=str,
)
def test_games_agree_with_the_twin(seats, options):
    played = play(GAME, seats, 25, **options)
    setup, _ = set_up(players=len(seats), **options)
    for game in range(25):
        winner, rounds, tally = twin.play(setup, seats, game)
        assert (played["winner"][game], played["rounds"][game]) == (winner, rounds)
        assert played["won"][game] == (seats[winner] == seats[0])
        for name in set(seats):
            for kind in engine.TALLIES:
                expected = sum(
                    tally[seat, kind] for seat in range(len(seats)) if seats[seat] == name
                )
                assert played.get(f"{kind}_{seats.index(name)}", [0] * 25)[game] == expected


def test_a_view_shows_the_players_own_dice_and_the_rounds_bids():
    setup, seen = watch(3, players=3)
    bids, expected_seat = [], None
    for game, view, move in seen:
        dice = range(view.dice_left[view.seat])
        hand = [twin.die_face(setup, game, view.round, view.seat, die) for die in dice]
        assert view.hand.tolist() == [hand.count(face) for face in range(7)]
        assert view.in_play == view.dice_left.sum()
        assert [earlier_bid(view, number) for number in range(len(view.bids))] == bids
        assert (view.bidder, view.last) == (bids[-1] if bids else (-1, (0, 0)))
        assert not bids or view.seat == expected_seat
        bids, expected_seat = [] if move == CALL else [*bids, (view.seat, move)], next_seat(view)
    with pytest.raises(IndexError):
        earlier_bid(view, len(view.bids))


def test_a_views_arrays_cannot_be_written():
    _, seen = watch(1)
    view = seen[1][1]
    for array in (view.hand, view.dice_left, view.bids, view.tails):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_dice_and_openers_are_fair():
    setup, _ = set_up(players=5)
    places = np.ndindex(60, 5, 5, 4)
    pairs = [
        6 * twin.die_face(setup, game, round_, seat, die)
        + twin.die_face(setup, game, round_ + 1, seat, die)
        for game, round_, seat, die in places
    ]
    openers = [engine.first_opener(setup, game) for game in range(2000)]
    assert chisquare(np.bincount(pairs)[7:]).pvalue > 1e-3
    assert chisquare(np.bincount(openers)).pvalue > 1e-3


@rule
def always(view, quantity=0, face=0):
    return Bid(quantity, face)


@pytest.mark.parametrize("interpreted", [False, True])
@pytest.mark.parametrize(
    ("quantity", "face", "message"),
    [
        (0, 0, "called before any bid was made"),
        (1, 7, "bid 1x7, but the faces run from 1 to 6"),
        (11, 2, "bid 11x2, but the quantity must be from 1 to 10"),
        (-1, 2, "bid -1x2, but the quantity must be from 1 to 10"),
        (2, 3, "bid 2x3, which does not beat 2x3"),
    ],
)
def test_illegal_bids_are_explained(quantity, face, message, interpreted):
    bot = Bot(always(quantity=quantity, face=face))
    with pytest.raises(IllegalMove, match=message) as caught:
        play(GAME, bot, 1, players=2, interpreted=interpreted)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(("guess", "message"), [(7, "which was taken"), (13, "from 2 to 12")])
def test_illegal_guesses_are_explained(guess, message):
    bot = Bot(play_the_odds, guess=lambda duel: guess)
    with pytest.raises(IllegalMove, match=f"guessed {guess}, .*{message}"):
        play(GAME, bot, 1, players=2, dice=1, sudden_death=True, interpreted=True)


def test_sudden_death_goes_to_the_closer_guess_and_a_tie_is_rolled_again():
    setup, state = set_up(players=2, dice=1, sudden_death=True)
    longest = 0
    for game in range(100):
        winner, rounds = engine.play_game(
            engine.legal_move, setup, state, [], [lambda _: 6, lambda _: 8], game
        )
        sums = [sum(twin.die_face(setup, game, r, s, 0) for s in (0, 1)) for r in range(rounds)]
        assert sums[:-1] == [7] * (rounds - 1)
        assert sums[-1] > 7 if winner else sums[-1] < 7
        longest = max(longest, rounds)
    assert longest > 1


def test_sudden_death_waits_for_the_last_two_dice():
    setup, state = set_up(players=3, dice=2, sudden_death=True)
    rounds = []

    def guesser(duel):
        rounds.append(duel.round)
        return guess_the_middle(duel)

    for game in range(40):
        engine.play_game(engine.legal_move, setup, state, [play_the_odds] * 3, [guesser] * 3, game)
    assert min(rounds) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 13}, "less than or equal to 12"),
        ({"players": 1}, "greater than or equal to 2"),
        ({"dice": 11}, "less than or equal to 10"),
        ({"players": 2, "calza": True}, "calza needs at least 3 players"),
    ],
)
def test_bad_rules_name_the_limit(options, message):
    with pytest.raises(ValidationError, match=message):
        LiarsDiceRules(**options)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (Bid(1, 1), CALL, "bid 1x1, but under bidding=perudo nobody opens on ones"),
        (Bid(5, 2), Bid(2, 1), "bid 2x1, which does not beat 5x2 under bidding=perudo"),
    ],
)
def test_illegal_perudo_bids_name_the_rule(first, second, message):
    bot = Bot(lambda view: second if view.last.quantity else first)
    with pytest.raises(IllegalMove, match=message):
        play(GAME, bot, 1, players=2, wild="ones", bidding="perudo", interpreted=True)


def test_the_solved_round_and_the_game_have_one_order_of_perudo_bids():
    rules = {"wild": "ones", "bidding": "perudo"}
    order = [Bid(*bid) for bid in DuelRules(dice=5, **rules).bids]
    assert " ".join(f"{q}x{f}" for q, f in order[20:28]) == "4x6 2x1 5x2 5x3 5x4 5x5 5x6 6x2"
    opening = watch(1, players=2, **rules)[1][0][1]
    assert [bid for bid in order if not can_bid(opening, bid)] == [(n, 1) for n in range(1, 11)]
    for place, last in enumerate(order, 1):
        assert [bid for bid in order if can_bid(opening._replace(last=last), bid)] == order[place:]
