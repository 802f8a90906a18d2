"""The rules of Spoof. With Python callables in the seats, all of this runs as it stands."""

from typing import NamedTuple

import numpy as np

from parlour.games.coin_game.options import SpoofRules
from parlour.games.coin_game.view import GUESS, HIDE, Hiding, View, is_free
from parlour.games.compiler import Answers, Memory, borrowing, compiled, forget, kernel, lend
from parlour.games.contract import IllegalMove, Ints
from parlour.games.streams import below, deal_stream, draw, luck_stream

ask_hide = HIDE.ask
ask_guess = GUESS.ask

ROUNDS_BEFORE_LOTS = 100
NOBODY = -1


class Setup(NamedTuple):
    key: int
    players: int
    coins: int


class State(NamedTuple):
    """The arrays that a game is played in. The first three are by place in the guessing order."""

    seats: Ints
    hands: Ints
    guesses: Ints
    log: Ints
    """By round and place: the seat, its hand and its guess."""
    memory: Memory


def set_up(rules: SpoofRules, key: int, memory: Memory | None = None) -> tuple[Setup, State]:
    seats, hands, guesses = np.zeros((3, rules.players), np.int64)
    log = np.zeros((ROUNDS_BEFORE_LOTS * (rules.players - 1), rules.players, 3), np.int64)
    state = State(seats, hands, guesses, log, np.zeros(0) if memory is None else memory)
    return Setup(key, rules.players, rules.coins), state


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
def play_round(
    setup: Setup,
    state: State,
    hiders: Answers[Hiding, int],
    guessers: Answers[View, int],
    game: int,
    round_: int,
    left: int,
) -> int:
    """Gives the place of the player who guesses the total, or `NOBODY`."""
    luck, total, winner = draw(luck_stream(setup.key, game), round_), 0, NOBODY
    for place in range(left):
        seat = int(state.seats[place])
        hiding = Hiding(seat, place, left, setup.coins, round_, draw(luck, 2 * seat))
        state.hands[place] = hand = ask_hide(hiders, seat, hiding)
        if not 0 <= hand <= setup.coins:
            _refuse_hand(seat, hand, setup.coins)
        total += hand
    for place in range(left):
        seat, hand, earlier = (
            int(state.seats[place]),
            int(state.hands[place]),
            lend(state.guesses, 0, place),
        )
        view = View(seat, hand, earlier, left, setup.coins, round_, draw(luck, 2 * seat + 1))
        guess = ask_guess(guessers, seat, view)
        if not is_free(view, guess):
            _refuse_guess(seat, guess, left * setup.coins)
        state.guesses[place], winner = guess, place if guess == total else winner
        state.log[round_, place, 0], state.log[round_, place, 1] = seat, hand
        state.log[round_, place, 2] = guess
    return winner


@borrowing
def _pass_the_lead(seats: Ints, left: int, leaver: int) -> None:
    """Has the next player who is still in guess first, and drops the one in place `leaver`."""
    first, kept = seats[0], 0
    for place in range(1, left + 1):
        if place % left != leaver:
            seats[kept] = seats[place] if place < left else first
            kept += 1


@borrowing
def play_game(
    setup: Setup,
    state: State,
    hiders: Answers[Hiding, int],
    guessers: Answers[View, int],
    game: int,
) -> tuple[int, int]:
    """Gives the loser's seat and the number of rounds."""
    forget(state.memory)
    first, left, rounds, misses = first_guesser(setup, game), setup.players, 0, 0
    for place in range(left):
        state.seats[place] = (first + place) % left
    while left > 1:
        leaver = play_round(setup, state, hiders, guessers, game, rounds, left)
        if leaver == NOBODY and misses + 1 == ROUNDS_BEFORE_LOTS:
            leaver = place_by_lot(setup, game, rounds, left)
        _pass_the_lead(state.seats, left, leaver)
        left, misses = (left, misses + 1) if leaver == NOBODY else (left - 1, 0)
        rounds += 1
    return int(state.seats[0]), rounds


@kernel
def play_games(
    setup: Setup,
    state: State,
    hiders: Answers[Hiding, int],
    guessers: Answers[View, int],
    first: int,
    losers: Ints,
    rounds: Ints,
    cursor: Ints,
) -> None:
    for game in range(len(losers)):
        cursor[0] = first + game
        losers[game], rounds[game] = play_game(setup, state, hiders, guessers, first + game)
