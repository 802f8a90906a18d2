"""The rules of Spoof. With Python callables in the seats, all of this runs as it stands."""

from typing import NamedTuple

import numpy as np

from parlour.games.coin_game.options import ROUNDS_BEFORE_LOTS, SpoofRules
from parlour.games.coin_game.view import GUESS, HIDE, Hiding, View, is_free
from parlour.games.compiler import Answers, Memory, borrowing, compiled, forget, kernel, lend
from parlour.games.contract import IllegalMove, Ints
from parlour.games.streams import below, deal_stream, draw, luck_stream

ask_hide = HIDE.ask
ask_guess = GUESS.ask

Hiders = Answers[Hiding, int]
Guessers = Answers[View, int]
NOBODY = -1


class Setup(NamedTuple):
    key: int
    players: int
    coins: int


class Places(NamedTuple):
    """The arrays that a game is played in, by place in the order of guessing."""

    seats: Ints
    hands: Ints
    guesses: Ints


class Stage(NamedTuple):
    """How far a game has come, at the start of a round."""

    game: int
    round: int
    left: int
    misses: int
    """The rounds since somebody last dropped out."""
    luck: int


def set_up(rules: SpoofRules, key: int) -> tuple[Setup, Places]:
    return Setup(key, rules.players, rules.coins), Places(*np.zeros((3, rules.players), np.int64))


class IllegalHand(IllegalMove):
    def __str__(self) -> str:
        seat, hand, coins = self.args
        return f"in seat {seat} hid {hand} coins, but a hand is from 0 to {coins}"


class IllegalGuess(IllegalMove):
    def __str__(self) -> str:
        seat, guess, highest = self.args
        why = (
            "which was taken" if 0 <= guess <= highest else f"but the total is from 0 to {highest}"
        )
        return f"in seat {seat} guessed {guess}, {why}"


@compiled
def _refuse_hand(seat: int, hand: int, coins: int) -> None:
    raise IllegalHand(seat, hand, coins)


@compiled
def _refuse_guess(seat: int, guess: int, highest: int) -> None:
    raise IllegalGuess(seat, guess, highest)


@borrowing
def first_guesser(setup: Setup, game: int) -> int:
    return below(deal_stream(setup.key, game), -1, setup.players)


@borrowing
def place_by_lot(setup: Setup, game: int, round_: int, left: int) -> int:
    return below(deal_stream(setup.key, game), round_, left)


@borrowing
def stage_at(setup: Setup, game: int, round_: int, left: int, misses: int) -> Stage:
    return Stage(game, round_, left, misses, draw(luck_stream(setup.key, game), round_))


@borrowing
def begin_game(setup: Setup, places: Places, game: int) -> Stage:
    first = first_guesser(setup, game)
    for place in range(setup.players):
        places.seats[place] = (first + place) % setup.players
    return stage_at(setup, game, 0, setup.players, 0)


@borrowing
def _hand_of(setup: Setup, places: Places, hiders: Hiders, now: Stage, place: int) -> int:
    seat = int(places.seats[place])
    hiding = Hiding(seat, place, now.left, setup.coins, now.round, draw(now.luck, 2 * seat))
    hand = ask_hide(hiders, seat, hiding)
    if not 0 <= hand <= setup.coins:
        _refuse_hand(seat, hand, setup.coins)
    return hand


@borrowing
def _guess_of(setup: Setup, places: Places, guessers: Guessers, now: Stage, place: int) -> int:
    seat, hand = int(places.seats[place]), int(places.hands[place])
    earlier, luck = lend(places.guesses, 0, place), draw(now.luck, 2 * seat + 1)
    view = View(seat, hand, earlier, now.left, setup.coins, now.round, luck)
    guess = ask_guess(guessers, seat, view)
    if not is_free(view, guess):
        _refuse_guess(seat, guess, now.left * setup.coins)
    return guess


@borrowing
def _pass_the_lead(seats: Ints, left: int, leaver: int) -> None:
    """Has the next player who is still in guess first, and drops the one in place `leaver`."""
    first, kept = seats[0], 0
    for place in range(1, left + 1):
        if place % left != leaver:
            seats[kept] = seats[place] if place < left else first
            kept += 1


@borrowing
def end_round(setup: Setup, places: Places, now: Stage) -> tuple[int, Stage]:
    """Gives the place of whoever drops out, or `NOBODY`, and the next round's stage."""
    total, leaver = 0, NOBODY
    for place in range(now.left):
        total += places.hands[place]
    for place in range(now.left):
        leaver = place if places.guesses[place] == total else leaver
    if leaver == NOBODY and now.misses + 1 == ROUNDS_BEFORE_LOTS:
        leaver = place_by_lot(setup, now.game, now.round, now.left)
    _pass_the_lead(places.seats, now.left, leaver)
    left, misses = (now.left, now.misses + 1) if leaver == NOBODY else (now.left - 1, 0)
    return leaver, stage_at(setup, now.game, now.round + 1, left, misses)


@borrowing
def play_game(
    setup: Setup, places: Places, hiders: Hiders, guessers: Guessers, game: int
) -> tuple[int, int]:
    """Gives the loser's seat and the number of rounds."""
    now = begin_game(setup, places, game)
    while now.left > 1:
        for place in range(now.left):
            places.hands[place] = _hand_of(setup, places, hiders, now, place)
        for place in range(now.left):
            places.guesses[place] = _guess_of(setup, places, guessers, now, place)
        _, now = end_round(setup, places, now)
    return int(places.seats[0]), now.round


@kernel
def play_games(
    setup: Setup,
    places: Places,
    memory: Memory,
    hiders: Hiders,
    guessers: Guessers,
    first: int,
    losers: Ints,
    rounds: Ints,
    cursor: Ints,
) -> None:
    for game in range(len(losers)):
        cursor[0] = first + game
        forget(memory)
        losers[game], rounds[game] = play_game(setup, places, hiders, guessers, first + game)


@kernel
def ask_for_move(
    setup: Setup, places: Places, hiders: Hiders, guessers: Guessers, now: Stage, turn: int
) -> int:
    """Gives a strategy's move after `turn` moves of a round: its hand, or later its guess."""
    if turn < now.left:
        return _hand_of(setup, places, hiders, now, turn)
    return _guess_of(setup, places, guessers, now, turn - now.left)
