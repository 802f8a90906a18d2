"""The rules of Liar's Dice. With Python callables in the seats, all of this runs as it stands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import (
    Answers,
    Memory,
    borrowing,
    compiled,
    forget,
    kernel,
    lend,
    lend_table,
)
from parlour.games.contract import Ints
from parlour.games.liars_dice.illegal_moves import (
    MOST_ROUNDS,
    IllegalGuess,
    refuse,
    refuse_endless_game,
)
from parlour.games.liars_dice.odds import tail_table
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.past_rounds import HEADING, NOBODY, write_round
from parlour.games.liars_dice.view import (
    CALZA,
    GUESS,
    MOVE,
    Bid,
    Duel,
    EarlierRound,
    View,
    bid_code,
    count_for,
    is_legal,
    seat_after,
)
from parlour.games.streams import below, deal_stream, draw, luck_stream

ask_move = MOVE.ask
ask_guess = GUESS.ask

TALLIES = ("true_bids", "false_bids", "wrong_calls", "right_calls", "wrong_calzas", "right_calzas")
_BIDS, _CALLS, _CALZAS = 0, 2, 4
"""Where a true bid, a wrong call and a wrong calza are tallied. Their opposites come next."""


class Setup(NamedTuple):
    key: int
    players: int
    dice: int
    faces: int
    wild: int
    sudden_death: bool
    perudo: bool
    palifico: bool
    calza: bool


class State(NamedTuple):
    """The arrays that a game is played in."""

    dice_left: Ints
    shown: Ints
    """How many dice show each face: a stretch for each seat, then one for the whole table."""
    bids: Ints
    tallies: Ints
    """This game's `TALLIES`, a stretch for each seat."""
    tails: NDArray[np.float64]
    past: Ints
    """The finished rounds. A sudden death's roll is one, with guesses for bids."""
    memory: Memory


class Stage(NamedTuple):
    """What holds all through a round."""

    round: int
    in_play: int
    past: int = 0
    """How much of `State.past` is filled."""
    palifico: bool = False
    calza: bool = False


class Moment(NamedTuple):
    """What a view has besides the arrays. `turn` is the number of bids so far."""

    seat: int
    stage: Stage
    turn: int
    last: Bid
    bidder: int
    luck: int
    temperament: int


def set_up(rules: LiarsDiceRules, key: int, memory: Memory | None = None) -> tuple[Setup, State]:
    players, faces, most_bids = rules.players, rules.faces, rules.players * rules.dice * rules.faces
    house_rules = rules.sudden_death, rules.bidding == "perudo", rules.palifico, rules.calza
    rounds = MOST_ROUNDS if rules.calza or rules.sudden_death else players * rules.dice
    return Setup(key, players, rules.dice, faces, rules.wild_face, *house_rules), State(
        dice_left=np.zeros(players, np.int64),
        shown=np.zeros((players + 1) * (faces + 1), np.int64),
        bids=np.zeros(most_bids, np.int64),
        tallies=np.zeros(players * len(TALLIES), np.int64),
        tails=tail_table(faces),
        past=np.empty(rounds * (HEADING + players * (faces + 1) + most_bids), np.int64),
        memory=np.zeros(0) if memory is None else memory,
    )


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
def roll(setup: Setup, state: State, game: int, round_: int) -> None:
    shown, stretch = state.shown, setup.faces + 1
    for index in range(len(shown)):
        shown[index] = 0
    for seat in range(setup.players):
        for die in range(state.dice_left[seat]):
            face = die_face(setup, game, round_, seat, die)
            shown[seat * stretch + face] += 1
            shown[setup.players * stretch + face] += 1


@borrowing
def view_at(setup: Setup, state: State, moment: Moment) -> View:
    stretch, stage = setup.faces + 1, moment.stage
    wild, calza = 0 if stage.palifico else setup.wild, stage.calza and moment.turn > 0
    return View(
        seat=moment.seat,
        hand=lend(state.shown, moment.seat * stretch, stretch),
        dice_left=lend(state.dice_left, 0, setup.players),
        in_play=stage.in_play,
        faces=setup.faces,
        wild=wild,
        round=stage.round,
        last=moment.last,
        bidder=moment.bidder,
        bids=lend(state.bids, 0, moment.turn),
        luck=moment.luck,
        temperament=moment.temperament,
        tails=lend_table(state.tails),
        perudo=setup.perudo,
        palifico=stage.palifico,
        calza=calza,
        dice=setup.dice,
        past=lend(state.past, 0, stage.past),
    )


@borrowing
def legal_move(setup: Setup, state: State, movers: Answers[View, Bid], moment: Moment) -> Bid:
    """Shows a seat its view and gives its move, or raises `IllegalMove`."""
    view = view_at(setup, state, moment)
    quantity, face = ask_move(movers, moment.seat, view)
    if not is_legal(view, Bid(quantity, face)):
        refuse(view, Bid(quantity, face), setup.calza)
    return Bid(quantity, face)


@borrowing
def record_round(
    setup: Setup, state: State, stage: Stage, bids: int, caller: int, calza: bool, loser: int
) -> int:
    """Adds the round that has just ended to the past, and gives how much of that is filled."""
    shown = lend(state.shown, 0, setup.players * (setup.faces + 1))
    wild, made = 0 if stage.palifico else setup.wild, lend(state.bids, 0, bids)
    ended = EarlierRound(made, caller, calza, loser, wild, stage.palifico, setup.faces, shown)
    return write_round(state.past, stage.past, ended)


@borrowing
def play_round(
    setup: Setup, state: State, movers: Answers[View, Bid], game: int, stage: Stage, seat: int
) -> tuple[int, int, int]:
    """Bids from `seat` on, up to a call. Gives the caller, the loser and the past's length."""
    roll(setup, state, game, stage.round)
    stretch, wild = setup.faces + 1, 0 if stage.palifico else setup.wild
    table = lend(state.shown, setup.players * stretch, stretch)
    last, bidder, found, turn = Bid(0, 0), -1, 0, 0
    while True:
        luck, temperament = _luck(setup, game, stage.round, turn), _temperament(setup, game, seat)
        moment = Moment(seat, stage, turn, last, bidder, luck, temperament)
        quantity, face = legal_move(setup, state, movers, moment)
        if quantity == 0:
            calza = face == CALZA.face
            is_right = found == last.quantity if calza else found < last.quantity
            state.tallies[seat * len(TALLIES) + (_CALZAS if calza else _CALLS) + is_right] += 1
            loser = seat if not is_right else NOBODY if calza else bidder
            return seat, loser, record_round(setup, state, stage, turn, seat, calza, loser)
        last, bidder, found = Bid(quantity, face), seat, count_for(table, face, wild)
        state.tallies[seat * len(TALLIES) + _BIDS + (found < quantity)] += 1
        state.bids[turn] = bid_code(seat, last)
        seat, turn = seat_after(state.dice_left, seat), turn + 1


@compiled
def play_duel(
    setup: Setup, state: State, guessers: Answers[Duel, int], game: int, round_: int, first: int
) -> int:
    """One roll of a sudden death. Gives the seat that loses, or `NOBODY` for a tie."""
    second = seat_after(state.dice_left, first)
    total = die_face(setup, game, round_, first, 0) + die_face(setup, game, round_, second, 0)
    taken = guess = 0
    for turn in range(2):
        seat, taken = second if turn else first, guess
        die, luck = die_face(setup, game, round_, seat, 0), _luck(setup, game, round_, turn)
        guess = ask_guess(guessers, seat, Duel(seat, die, setup.faces, round_, taken, luck))
        if guess == taken or not 2 <= guess <= 2 * setup.faces:
            raise IllegalGuess(seat, guess, setup.faces)
        state.bids[turn] = bid_code(seat, Bid(guess, 0))
    if abs(taken - total) == abs(guess - total):
        return NOBODY
    return first if abs(taken - total) > abs(guess - total) else second


@borrowing
def play_game(
    setup: Setup, state: State, movers: Answers[View, Bid], guessers: Answers[Duel, int], game: int
) -> tuple[int, int]:
    """Gives the winner's seat and the number of rounds."""
    dice_left = state.dice_left
    for seat in range(setup.players):
        dice_left[seat] = setup.dice
    forget(state.memory)
    opener, in_play, seated = first_opener(setup, game), setup.players * setup.dice, setup.players
    rounds, past, palifico = 0, 0, False
    fallen = 0  # A bit for each seat that has fallen to one die.
    while seated > 1:
        if rounds == MOST_ROUNDS:
            refuse_endless_game()
        stage = Stage(rounds, in_play, past, palifico, setup.calza and seated > 2 and not palifico)
        if setup.sudden_death and in_play == 2:
            roll(setup, state, game, rounds)
            loser = play_duel(setup, state, guessers, game, rounds, opener)
            past = record_round(setup, state, stage, 2, NOBODY, False, loser)
        else:
            opener, loser, past = play_round(setup, state, movers, game, stage, opener)
            if loser == NOBODY and dice_left[opener] < setup.dice:
                dice_left[opener], in_play = dice_left[opener] + 1, in_play + 1
        rounds, palifico = rounds + 1, False
        if loser != NOBODY:
            dice_left[loser], in_play, opener = dice_left[loser] - 1, in_play - 1, loser
            if not dice_left[loser]:
                opener, seated = seat_after(dice_left, loser), seated - 1
            elif dice_left[loser] == 1 and not fallen >> loser & 1:
                palifico, fallen = setup.palifico and seated > 2, fallen | 1 << loser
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
