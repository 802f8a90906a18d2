"""The rules of Liar's Dice. With Python callables in the seats, all of this runs as it stands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, borrowing, compiled, kernel, lend, lend_table
from parlour.games.contract import IllegalMove, Ints
from parlour.games.liars_dice.odds import tail_table
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.view import (
    CALL,
    GUESS,
    MOVE,
    Bid,
    Duel,
    View,
    bid_code,
    can_bid,
    count_for,
    seat_after,
)
from parlour.games.streams import below, deal_stream, draw, luck_stream

ask_move = MOVE.ask
ask_guess = GUESS.ask

TALLIES = ("true_bids", "false_bids", "wrong_calls", "right_calls")
_BIDS, _CALLS = 0, 2
"""Where a move is tallied if the bid is true. If it is false, in the next place."""


class Setup(NamedTuple):
    key: int
    players: int
    dice: int
    faces: int
    wild: int
    sudden_death: bool
    perudo: bool


class State(NamedTuple):
    """The arrays that a game is played in."""

    dice_left: Ints
    shown: Ints
    """How many dice show each face: a stretch for each seat, then one for the whole table."""
    bids: Ints
    tallies: Ints
    """This game's `TALLIES`, a stretch for each seat."""
    tails: NDArray[np.float64]


class Moment(NamedTuple):
    """What a view has besides the arrays. `turn` is the number of bids so far."""

    seat: int
    round: int
    in_play: int
    turn: int
    last: Bid
    bidder: int
    luck: int
    temperament: int


def set_up(rules: LiarsDiceRules, key: int) -> tuple[Setup, State]:
    players, faces = rules.players, rules.faces
    perudo = rules.bidding == "perudo"
    setup = Setup(key, players, rules.dice, faces, rules.wild_face, rules.sudden_death, perudo)
    return setup, State(
        dice_left=np.zeros(players, np.int64),
        shown=np.zeros((players + 1) * (faces + 1), np.int64),
        bids=np.zeros(players * rules.dice * faces, np.int64),
        tallies=np.zeros(players * len(TALLIES), np.int64),
        tails=tail_table(faces),
    )


class IllegalBid(IllegalMove):
    """A bid against the rules.

    Raised with numbers and worded here, since text is slow to compile.
    """

    def __str__(self) -> str:
        seat, quantity, face, last_quantity, last_face, in_play, faces, perudo = self.args
        bid = f"in seat {seat} bid {quantity}x{face}"
        if (quantity, face) == CALL:
            return f"in seat {seat} called before any bid was made"
        if not 1 <= face <= faces:
            return f"{bid}, but the faces run from 1 to {faces}"
        if not 1 <= quantity <= in_play:
            return f"{bid}, but the quantity must be from 1 to {in_play}, the dice in play"
        if not last_quantity:
            return f"{bid}, but under bidding=perudo nobody opens on ones"
        rule = " under bidding=perudo" if perudo and 1 in (face, last_face) else ""
        return f"{bid}, which does not beat {last_quantity}x{last_face}{rule}"


class IllegalGuess(IllegalMove):
    def __str__(self) -> str:
        seat, guess, faces = self.args
        possible = 2 <= guess <= 2 * faces
        why = "which was taken" if possible else f"but the sum is from 2 to {2 * faces}"
        return f"in seat {seat} guessed {guess}, {why}"


@compiled
def _refuse(setup: Setup, seat: int, bid: Bid, last: Bid, in_play: int) -> None:
    faces, perudo = setup.faces, setup.perudo
    raise IllegalBid(seat, bid.quantity, bid.face, last.quantity, last.face, in_play, faces, perudo)


@borrowing
def die_face(setup: Setup, game: int, round_: int, seat: int, die: int) -> int:
    """What one die shows, whatever has been played before."""
    return 1 + below(draw(draw(deal_stream(setup.key, game), round_), seat), die, setup.faces)


@borrowing
def first_opener(setup: Setup, game: int) -> int:
    return below(deal_stream(setup.key, game), -1, setup.players)


@borrowing
def _temperament(setup: Setup, game: int, seat: int) -> int:
    return draw(draw(luck_stream(setup.key, game), -1), seat)


@borrowing
def _luck(setup: Setup, game: int, round_: int, turn: int) -> int:
    return draw(draw(luck_stream(setup.key, game), round_), turn)


@borrowing
def _roll(setup: Setup, state: State, game: int, round_: int) -> None:
    shown, stretch = state.shown, setup.faces + 1
    for index in range(len(shown)):
        shown[index] = 0
    for seat in range(setup.players):
        for die in range(state.dice_left[seat]):
            face = die_face(setup, game, round_, seat, die)
            shown[seat * stretch + face] += 1
            shown[setup.players * stretch + face] += 1


@borrowing
def legal_move(setup: Setup, state: State, movers: Answers[View, Bid], moment: Moment) -> Bid:
    """Shows a seat its view and gives its move, or raises `IllegalBid`."""
    stretch = setup.faces + 1
    view = View(
        seat=moment.seat,
        hand=lend(state.shown, moment.seat * stretch, stretch),
        dice_left=lend(state.dice_left, 0, setup.players),
        in_play=moment.in_play,
        faces=setup.faces,
        wild=setup.wild,
        round=moment.round,
        last=moment.last,
        bidder=moment.bidder,
        bids=lend(state.bids, 0, moment.turn),
        luck=moment.luck,
        temperament=moment.temperament,
        tails=lend_table(state.tails),
        perudo=setup.perudo,
    )
    quantity, face = ask_move(movers, moment.seat, view)
    if not (moment.turn and quantity == 0 and face == 0) and not can_bid(view, Bid(quantity, face)):
        _refuse(setup, moment.seat, Bid(quantity, face), moment.last, moment.in_play)
    return Bid(quantity, face)


@borrowing
def play_round(
    setup: Setup,
    state: State,
    movers: Answers[View, Bid],
    game: int,
    round_: int,
    seat: int,
    in_play: int,
) -> int:
    """Bids from `seat` on until someone calls, and gives the seat that loses a die."""
    _roll(setup, state, game, round_)
    stretch = setup.faces + 1
    table = lend(state.shown, setup.players * stretch, stretch)
    last, bidder, false, turn = Bid(0, 0), -1, False, 0
    while True:
        luck, temperament = _luck(setup, game, round_, turn), _temperament(setup, game, seat)
        moment = Moment(seat, round_, in_play, turn, last, bidder, luck, temperament)
        quantity, face = legal_move(setup, state, movers, moment)
        if quantity == 0:
            state.tallies[seat * len(TALLIES) + _CALLS + false] += 1
            return bidder if false else seat
        last, bidder = Bid(quantity, face), seat
        false = count_for(table, face, setup.wild) < quantity
        state.tallies[seat * len(TALLIES) + _BIDS + false] += 1
        state.bids[turn] = bid_code(seat, last)
        seat, turn = seat_after(state.dice_left, seat), turn + 1


@compiled
def play_duel(
    setup: Setup, guessers: Answers[Duel, int], game: int, round_: int, first: int, second: int
) -> int:
    """One roll of a sudden death. Gives the seat that loses, or -1 for a tie."""
    total = die_face(setup, game, round_, first, 0) + die_face(setup, game, round_, second, 0)
    taken = guess = 0
    for turn in range(2):
        seat, taken = second if turn else first, guess
        die, luck = die_face(setup, game, round_, seat, 0), _luck(setup, game, round_, turn)
        guess = ask_guess(guessers, seat, Duel(seat, die, setup.faces, round_, taken, luck))
        if guess == taken or not 2 <= guess <= 2 * setup.faces:
            raise IllegalGuess(seat, guess, setup.faces)
    if abs(taken - total) == abs(guess - total):
        return -1
    return first if abs(taken - total) > abs(guess - total) else second


@borrowing
def take_die(dice_left: Ints, loser: int) -> int:
    """Takes a die from a round's loser, and gives the seat that opens the next."""
    dice_left[loser] -= 1
    return loser if dice_left[loser] else seat_after(dice_left, loser)


@borrowing
def play_game(
    setup: Setup, state: State, movers: Answers[View, Bid], guessers: Answers[Duel, int], game: int
) -> tuple[int, int]:
    """Gives the winner's seat and the number of rounds."""
    dice_left = state.dice_left
    for seat in range(setup.players):
        dice_left[seat] = setup.dice
    opener, in_play, rounds = first_opener(setup, game), setup.players * setup.dice, 0
    while dice_left[opener] < in_play:
        if setup.sudden_death and in_play == 2:
            loser = play_duel(setup, guessers, game, rounds, opener, seat_after(dice_left, opener))
        else:
            loser = play_round(setup, state, movers, game, rounds, opener, in_play)
        rounds += 1
        if loser >= 0:
            opener, in_play = take_die(dice_left, loser), in_play - 1
    return opener, rounds


@kernel
def play_games(
    setup: Setup,
    state: State,
    movers: Answers[View, Bid],
    guessers: Answers[Duel, int],
    sides: Ints,
    first: int,
    winners: Ints,
    rounds: Ints,
    tallies: Ints,
    cursor: Ints,
) -> None:
    """Plays games from number `first`.

    `tallies` is by side, kind and game, and `sides` says which side each seat is on.
    """
    for game in range(len(winners)):
        cursor[0] = first + game
        winners[game], rounds[game] = play_game(setup, state, movers, guessers, first + game)
        for seat in range(setup.players):
            for kind in range(len(TALLIES)):
                tallies[sides[seat], kind, game] += state.tallies[seat * len(TALLIES) + kind]
                state.tallies[seat * len(TALLIES) + kind] = 0
