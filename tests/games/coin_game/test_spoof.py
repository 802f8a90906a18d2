"""Whole games of Spoof, against the plain twin."""

from collections import defaultdict

import numpy as np
import pytest
import spoof_twin as twin
from scipy.stats import chisquare
from tables import play, player

import parlour
from parlour.games import IllegalMove, Seats, rule
from parlour.games.coin_game import engine
from parlour.games.coin_game.bots import Bot
from parlour.games.coin_game.options import SpoofRules
from parlour.games.coin_game.view import GUESS, HIDE, View
from parlour.games.contract.engine import root_key

GAME = "coin_game"


def watched(strategies, game, hands=None, **options):
    """One game in plain Python: its result, and each seat's views and moves by round."""
    setup, state = engine.set_up(SpoofRules(players=len(strategies), **options), root_key(GAME, 0))
    seats = Seats([player(GAME, each) for each in strategies], interpreted=True)
    hidden, guessed = {}, {}

    def recording(usual, seen):
        def answer(view):
            seen[view.round, view.seat] = view, usual(view)
            return seen[view.round, view.seat][1]

        return answer

    hiders = [hands] * len(strategies) if hands else seats.answers(HIDE)
    hiders = [recording(each, hidden) for each in hiders]
    guessers = [recording(each, guessed) for each in seats.answers(GUESS)]
    return setup, engine.play_game(setup, state, hiders, guessers, game), hidden, guessed


def as_the_twin_plays(setup, game, hidden, guessed, check=lambda *_: None):
    def hide(round_, seat, place):
        view, hand = hidden[round_, seat]
        assert view.place == place
        return hand

    def guess(round_, seat, *seen):
        view, total = guessed[round_, seat]
        assert (view.hand, view.guesses.tolist(), view.players_left) == seen
        check(seat, total, *seen)
        return total

    return twin.play(setup, game, hide, guess)


@pytest.mark.parametrize(
    ("seats", "coins"),
    [(["reader", "likeliest", "random", "reader"], 3), (["likeliest", "reader"] * 3, 1)],
    ids=str,
)
def test_games_agree_with_the_twin(seats, coins):
    def check(seat, total, *seen):
        assert total in twin.may_guess(seats[seat], *seen, coins)

    compiled = play(GAME, seats, 15, coins=coins)
    for game in range(15):
        setup, result, *moves = watched(seats, game, coins=coins)
        assert result == as_the_twin_plays(setup, game, *moves, check)
        assert result == (compiled["loser"][game], compiled["rounds"][game])
        assert compiled["lost"][game] == (seats[result[0]] == seats[0])


@pytest.mark.parametrize("strategy", ["random", "likeliest", "reader"])
@pytest.mark.parametrize(("players", "earlier"), [(2, []), (2, [3]), (4, []), (3, [4, 7])])
def test_ties_are_broken_evenly(strategy, players, earlier):
    guess = Seats([player(GAME, strategy)], interpreted=True).answers(GUESS)[0]
    counts = defaultdict(int)
    for luck in range(150):
        counts[guess(View(0, 1, np.array(earlier, np.int64), players, 3, 0, luck))] += 1
    assert counts.keys() == twin.may_guess(strategy, 1, earlier, players, 3)
    assert len(counts) == 1 or chisquare(list(counts.values())).pvalue > 1e-3


def test_lots_decide_after_a_hundred_rounds_with_no_right_guess():
    never_right = Bot(lambda view: 1 + len(view.guesses), hide=lambda _: 0)
    losers = set()
    for game in range(12):
        setup, result, *moves = watched([never_right] * 3, game)
        assert result == as_the_twin_plays(setup, game, *moves)
        assert result[1] == 200
        losers.add(result[0])
    assert losers == {0, 1, 2}


@pytest.mark.parametrize("strategy", ["random", "likeliest", "reader"])
def test_equal_seats_lose_equally(strategy):
    assert chisquare(np.bincount(play(GAME, strategy, 20_000, players=5)["loser"])).pvalue > 1e-3


def test_reading_pays():
    losses = np.bincount(play(GAME, ["reader", "likeliest", "random"], 20_000)["loser"])
    assert losses[0] + 1000 < losses[1] < losses[2] - 1000


@pytest.mark.parametrize("strategy", ["random", "likeliest", "reader"])
def test_a_guess_is_unchanged_when_only_hidden_hands_change(strategy):
    def first_guesses(last_hand):
        *_, guessed = watched([strategy] * 4, 3, lambda view: last_hand if view.place == 3 else 1)
        return [(repr(view), total) for view, total in list(guessed.values())[:3]]

    assert first_guesses(0) == first_guesses(3)


@pytest.mark.parametrize("interpreted", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("hand", "total", "message"),
    [
        (4, 0, "hid 4 coins, but a hand is from 0 to 3"),
        (0, 7, "guessed 7, but the total is from 0 to 6"),
        (0, -1, "guessed -1, but the total is from 0 to 6"),
        (0, 2, "guessed 2, which was taken"),
    ],
)
def test_illegal_moves_are_named(hand, total, message, interpreted):
    with pytest.raises(IllegalMove, match=message):
        play(
            GAME,
            Bot(always_guess(total=total), hide=always_hide(hand=hand)),
            1,
            players=2,
            interpreted=interpreted,
        )


@rule
def always_guess(_view, total=0):
    return total


@rule
def always_hide(_view, hand=0):
    return hand


def test_a_state_draws_lots_as_the_engine_does_and_charges_the_loser():
    never_right = Bot(lambda view: 1 + len(view.guesses), hide=lambda _: 0)
    for game in range(4):
        state, events = parlour.start("spoof", players=3, seed=0, game_index=game), []
        while state.mover is not None:
            seen = state.view(state.mover)
            events += state.play(0 if seen["hand"] is None else 1 + len(seen["guesses"]))
        loser, rounds = watched([never_right] * 3, game)[1]
        assert state.result() == {"loser": loser, "rounds": rounds}
        assert state.payoffs() == [-(seat == loser) for seat in range(3)]
        assert [event["by_lot"] for event in events if event["kind"] == "safe"] == [True, True]


def test_a_review_blames_a_guess_that_the_hand_rules_out(workspace):
    table = parlour.table("spoof", players=3, seed=1)
    for move in ("3", "0"):
        table.advance()
        advice = table.hint()
        table.play(move)
    [row] = parlour.review(table).itertuples()
    assert (row.hand, row.move, row.basis) == (3, "0", "reader")
    assert row.loss == pytest.approx(advice.moves[0]["win_pct"])
