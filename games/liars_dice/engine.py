"""The rules of Liar's Dice. With Python callables in the seats, all of this runs as it stands."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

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
    BYTE,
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

Movers = TypeVar("Movers")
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
    palifico_switch: bool
    wild_until_bid: bool
    winner_sheds: bool
    winner_opens: bool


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


class Ending(NamedTuple):
    """How a round has ended. Whoever claims calza counts as its `winner`, right or wrong."""

    caller: int
    winner: int
    loser: int
    bids: int
    is_calza: bool


def set_up(rules: LiarsDiceRules, key: int, memory: Memory | None = None) -> tuple[Setup, State]:
    players, faces, most_bids = rules.players, rules.faces, rules.players * rules.dice * rules.faces
    house_rules = (
        *(rules.sudden_death, rules.bidding == "perudo", rules.palifico, rules.calza),
        *(rules.palifico_switch, rules.wild_until_bid),
        *(rules.sheds == "winner", rules.opens == "winner"),
    )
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
def wild_at(setup: Setup, state: State, stage: Stage, bids: int) -> int:
    """The face that is wild after so many of the round's bids, or 0."""
    for turn in range(bids if setup.wild_until_bid else 0):
        if state.bids[turn] % BYTE == setup.wild:
            return 0
    return 0 if stage.palifico else setup.wild


@borrowing
def view_at(setup: Setup, state: State, moment: Moment) -> View:
    stretch, stage = setup.faces + 1, moment.stage
    wild, calza = wild_at(setup, state, stage, moment.turn), stage.calza and moment.turn > 0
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
        palifico_switch=setup.palifico_switch,
        wild_until_bid=setup.wild_until_bid,
        winner_sheds=setup.winner_sheds,
        winner_opens=setup.winner_opens,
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
    first, last = wild_at(setup, state, stage, 0), wild_at(setup, state, stage, bids)
    made, faces = lend(state.bids, 0, bids), setup.faces
    ended = EarlierRound(made, caller, calza, loser, last, stage.palifico, faces, shown, first)
    return write_round(state.past, stage.past, ended)


@borrowing
def moment_at(
    setup: Setup, game: int, stage: Stage, seat: int, turn: int, last: Bid, bidder: int
) -> Moment:
    luck, temperament = _luck(setup, game, stage.round, turn), _temperament(setup, game, seat)
    return Moment(seat, stage, turn, last, bidder, luck, temperament)


@borrowing
def found_for(setup: Setup, state: State, face: int, wild: int) -> int:
    """How many dice on the whole table count for a face."""
    stretch = setup.faces + 1
    return count_for(lend(state.shown, setup.players * stretch, stretch), face, wild)


@borrowing
def ending_of(setup: Setup, state: State, moment: Moment, is_calza: bool) -> Ending:
    """What comes of a call or a calza at this moment."""
    wild, seat = wild_at(setup, state, moment.stage, moment.turn), moment.seat
    surplus = found_for(setup, state, moment.last.face, wild) - moment.last.quantity
    if is_calza:
        return Ending(seat, seat, NOBODY if surplus == 0 else seat, moment.turn, True)
    winner, loser = (seat, moment.bidder) if surplus < 0 else (moment.bidder, seat)
    return Ending(seat, winner, loser, moment.turn, False)


@borrowing
def bid_to_the_end(
    move_of: Callable[[Setup, State, Movers, Moment], Bid],
    setup: Setup,
    state: State,
    movers: Movers,
    game: int,
    moment: Moment,
    move: Bid,
) -> Ending:
    """Makes a move at some moment of a round, and plays on up to a call or a calza."""
    while move.quantity:
        seat, turn, stage = moment.seat, moment.turn, moment.stage
        state.bids[turn] = bid_code(seat, move)
        found = found_for(setup, state, move.face, wild_at(setup, state, stage, turn))
        state.tallies[seat * len(TALLIES) + _BIDS + (found < move.quantity)] += 1
        following = seat_after(state.dice_left, seat)
        moment = moment_at(setup, game, stage, following, turn + 1, move, seat)
        move = move_of(setup, state, movers, moment)
    ending = ending_of(setup, state, moment, move.face == CALZA.face)
    kind = (_CALZAS if ending.is_calza else _CALLS) + (ending.loser != ending.caller)
    state.tallies[ending.caller * len(TALLIES) + kind] += 1
    return ending


@borrowing
def change_of_dice(setup: Setup, dice_left: Ints, ending: Ending) -> tuple[int, int]:
    """The seat whose dice change as a round ends, and by how many."""
    if ending.loser == NOBODY:
        return ending.caller, int(ending.is_calza and dice_left[ending.caller] < setup.dice)
    return ending.winner if setup.winner_sheds else ending.loser, -1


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
    return play_game_by(legal_move, setup, state, movers, guessers, game)


@borrowing
def play_game_by(
    move_of: Callable[[Setup, State, Movers, Moment], Bid],
    setup: Setup,
    state: State,
    movers: Movers,
    guessers: Answers[Duel, int],
    game: int,
) -> tuple[int, int]:
    """`play_game`, with another way of coming by each move."""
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
        roll(setup, state, game, rounds)
        if setup.sudden_death and in_play == 2:
            loser, caller = play_duel(setup, state, guessers, game, rounds, opener), NOBODY
            ending = Ending(opener, opener, loser, 2, False)
        else:
            moment = moment_at(setup, game, stage, opener, 0, Bid(0, 0), -1)
            move = move_of(setup, state, movers, moment)
            ending = bid_to_the_end(move_of, setup, state, movers, game, moment, move)
            loser, caller = ending.loser, ending.caller
        past = record_round(setup, state, stage, ending.bids, caller, ending.is_calza, loser)
        changed, change = change_of_dice(setup, dice_left, ending)
        dice_left[changed], in_play = dice_left[changed] + change, in_play + change
        rounds, palifico = rounds + 1, False
        opener = ending.winner if setup.winner_opens or loser == NOBODY else loser
        if not dice_left[changed]:
            if setup.winner_sheds:
                return changed, rounds
            seated -= 1
            opener = opener if dice_left[opener] else seat_after(dice_left, opener)
        elif change < 0 and dice_left[changed] == 1 and not fallen >> changed & 1:
            palifico, fallen = setup.palifico and seated > 2, fallen | 1 << changed
            opener = changed if palifico else opener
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
