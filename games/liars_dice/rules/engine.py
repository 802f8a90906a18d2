"""The rules of Liar's Dice, in steps: `begin_game`, `begin_round`, `make_move` and `end_round`.

The fast loop, play-outs and `DiceState` all take these steps. Each also runs as plain Python.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, Memory, borrowing, compiled, forget, kernel, lend
from parlour.games.compiler import lend_table
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules.illegal_moves import MOST_ROUNDS, IllegalGuess, refuse
from parlour.games.liars_dice.rules.illegal_moves import refuse_endless_game
from parlour.games.liars_dice.rules.options import LiarsDiceRules
from parlour.games.liars_dice.rules.past_rounds import HEADING, NOBODY, write_round
from parlour.games.liars_dice.rules.view import BYTE, CALZA, GUESS, MOVE, Bid, Duel, EarlierRound
from parlour.games.liars_dice.rules.view import View, bid_code, count_for, is_legal, seat_after
from parlour.games.liars_dice.rules.view import tail_table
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
    calza_for_two: bool


class GameArrays(NamedTuple):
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
    seated: int
    """How many players are left. At 1 the game is over, and the `opener` has won it."""
    opener: int
    past: int = 0
    """How much of `GameArrays.past` is filled."""
    palifico: bool = False
    fallen: int = 0
    """A bit for each seat that has fallen to one die."""


class Moment(NamedTuple):
    """Where a game stands, besides its arrays. `turn` is the number of the round's bids so far."""

    game: int
    stage: Stage
    seat: int
    turn: int
    last: Bid
    bidder: int


class Ending(NamedTuple):
    """How a round has ended. Whoever claims calza counts as its `winner`, right or wrong."""

    caller: int
    winner: int
    loser: int
    bids: int
    is_calza: bool


def set_up(
    rules: LiarsDiceRules, key: int, memory: Memory | None = None
) -> tuple[Setup, GameArrays]:
    players, faces, most_bids = rules.players, rules.faces, rules.players * rules.dice * rules.faces
    house_rules = (
        *(rules.sudden_death, rules.bidding == "perudo", rules.palifico, rules.calza),
        *(rules.palifico_switch, rules.wild_until_bid),
        *(rules.sheds == "winner", rules.opens == "winner", rules.calza_for_two),
    )
    rounds = MOST_ROUNDS if rules.calza or rules.sudden_death else players * rules.dice
    return Setup(key, players, rules.dice, faces, rules.wild_face, *house_rules), GameArrays(
        dice_left=np.zeros(players, np.int64),
        shown=np.zeros((players + 1) * (faces + 1), np.int64),
        bids=np.zeros(most_bids, np.int64),
        tallies=np.zeros(players * len(TALLIES), np.int64),
        tails=tail_table(faces),
        past=np.empty(rounds * (HEADING + players * (faces + 1) + most_bids), np.int64),
        memory=np.zeros(0) if memory is None else memory,
    )


def stage_with(dice_left: Sequence[int], opener: int, is_palifico: bool) -> Stage:
    """Gives the stage of a round that has no known rounds before it."""
    fallen = sum(1 << seat for seat, dice in enumerate(dice_left) if dice == 1)
    return Stage(0, sum(dice_left), sum(map(bool, dice_left)), opener, 0, is_palifico, fallen)


@borrowing
def die_face(setup: Setup, hand_key: int, die: int) -> int:
    return 1 + below(hand_key, die, setup.faces)


@borrowing
def round_key(setup: Setup, game: int, round_: int) -> int:
    """Gives the key of a round's dice, which is the same whatever has been played before."""
    return draw(deal_stream(setup.key, game), round_)


@borrowing
def hand_key(key_of_round: int, seat: int) -> int:
    return draw(key_of_round, seat)


@borrowing
def first_opener(setup: Setup, game: int) -> int:
    return below(deal_stream(setup.key, game), -1, setup.players)


@borrowing
def _luck(setup: Setup, game: int, round_: int, number: int) -> int:
    """Gives a turn's key. Round -1 has each seat's temperament."""
    return draw(draw(luck_stream(setup.key, game), round_), number)


@borrowing
def begin_game(setup: Setup, arrays: GameArrays, game: int) -> Stage:
    """Hands out the dice, and gives the stage of the first round."""
    for seat in range(setup.players):
        arrays.dice_left[seat] = setup.dice
    forget(arrays.memory)
    opener = first_opener(setup, game)
    return Stage(0, setup.players * setup.dice, setup.players, opener, 0, False, 0)


@borrowing
def begin_round(setup: Setup, arrays: GameArrays, game: int, stage: Stage) -> Moment:
    """Rolls all the dice, and gives the moment at which the opener is to move."""
    shown, stretch, key = arrays.shown, setup.faces + 1, round_key(setup, game, stage.round)
    for index in range(len(shown)):
        shown[index] = 0
    table = setup.players * stretch
    for seat in range(setup.players):
        own = hand_key(key, seat)
        for die in range(arrays.dice_left[seat]):
            face = die_face(setup, own, die)
            shown[seat * stretch + face] += 1
            shown[table + face] += 1
    return opening_of(game, stage)


@borrowing
def opening_of(game: int, stage: Stage) -> Moment:
    return Moment(game, stage, stage.opener, 0, Bid(0, 0), NOBODY)


@borrowing
def in_game(game: int, moment: Moment) -> Moment:
    """Gives the same moment with the luck of another game."""
    return Moment(game, moment.stage, moment.seat, moment.turn, moment.last, moment.bidder)


@borrowing
def make_move(arrays: GameArrays, moment: Moment, bid: Bid) -> Moment:
    """Makes a legal bid, and gives the next seat's moment. A guess is a bid on face 0."""
    seat, turn = moment.seat, moment.turn
    arrays.bids[turn] = bid_code(seat, bid)
    following = seat_after(arrays.dice_left, seat)
    return Moment(moment.game, moment.stage, following, turn + 1, bid, seat)


@borrowing
def end_round(setup: Setup, arrays: GameArrays, stage: Stage, ending: Ending) -> Stage:
    """Adds a round to the past, takes a die or gives one back, and gives the next stage."""
    dice_left, (caller, winner, loser, bids, is_calza) = arrays.dice_left, ending
    made, faces = lend(arrays.bids, 0, bids), setup.faces
    shown = lend(arrays.shown, 0, setup.players * (faces + 1))
    first, last = wild_at(setup, arrays, stage, 0), wild_at(setup, arrays, stage, bids)
    ended = EarlierRound(made, caller, is_calza, loser, last, stage.palifico, faces, shown, first)
    past = write_round(arrays.past, stage.past, ended)
    changed, change = change_of_dice(setup, dice_left, ending)
    dice_left[changed] += change
    seated, palifico, fallen = stage.seated, False, stage.fallen
    opener = winner if setup.winner_opens or loser == NOBODY else loser
    if not dice_left[changed] and setup.winner_sheds:
        seated, opener = 1, changed
    elif not dice_left[changed]:
        seated, opener = seated - 1, opener if dice_left[opener] else seat_after(dice_left, opener)
    elif change < 0 and dice_left[changed] == 1 and not fallen >> changed & 1:
        palifico, fallen = setup.palifico and seated > 2, fallen | 1 << changed
        opener = changed if palifico else opener
    return Stage(stage.round + 1, stage.in_play + change, seated, opener, past, palifico, fallen)


@borrowing
def change_of_dice(setup: Setup, dice_left: Ints, ending: Ending) -> tuple[int, int]:
    """Gives the seat whose dice change as a round ends, and by how many."""
    if ending.loser == NOBODY:
        return ending.winner, int(ending.is_calza and dice_left[ending.winner] < setup.dice)
    return ending.winner if setup.winner_sheds else ending.loser, -1


@borrowing
def wild_at(setup: Setup, arrays: GameArrays, stage: Stage, bids: int) -> int:
    """The face that is wild after so many of the round's bids, or 0."""
    for turn in range(bids if setup.wild_until_bid else 0):
        if arrays.bids[turn] % BYTE == setup.wild:
            return 0
    return 0 if stage.palifico else setup.wild


@borrowing
def found_for(setup: Setup, arrays: GameArrays, face: int, wild: int) -> int:
    """Counts the dice on the whole table that match a face."""
    stretch = setup.faces + 1
    return count_for(lend(arrays.shown, setup.players * stretch, stretch), face, wild)


@borrowing
def found_at(setup: Setup, arrays: GameArrays, moment: Moment) -> int:
    """Counts the dice on the whole table that match the last bid."""
    wild = wild_at(setup, arrays, moment.stage, moment.turn)
    return found_for(setup, arrays, moment.last.face, wild)


@borrowing
def ending_of(moment: Moment, move: Bid, found: int) -> Ending:
    """Gives what comes of a call or a calza, if so many dice match the last bid."""
    seat, surplus = moment.seat, found - moment.last.quantity
    if move.face == CALZA.face:
        return Ending(seat, seat, NOBODY if surplus == 0 else seat, moment.turn, True)
    winner, loser = (seat, moment.bidder) if surplus < 0 else (moment.bidder, seat)
    return Ending(seat, winner, loser, moment.turn, False)


@borrowing
def is_duel(setup: Setup, stage: Stage) -> bool:
    return setup.sudden_death and stage.in_play == 2


@borrowing
def sum_of(setup: Setup, arrays: GameArrays, seat: int) -> int:
    """Adds up a seat's dice. The seat after the last stands for the whole table."""
    total = 0
    for face in range(1, setup.faces + 1):
        total += face * int(arrays.shown[seat * (setup.faces + 1) + face])
    return total


@borrowing
def ending_of_duel(setup: Setup, arrays: GameArrays, moment: Moment) -> Ending:
    """Gives what comes of a sudden death, once both have guessed."""
    total, first = sum_of(setup, arrays, setup.players), moment.seat
    lead = abs(moment.last.quantity - total) - abs(arrays.bids[0] // BYTE % BYTE - total)
    loser = NOBODY if lead == 0 else moment.bidder if lead > 0 else first
    return Ending(NOBODY, moment.bidder if loser == first else first, loser, 2, False)


@borrowing
def duel_at(setup: Setup, arrays: GameArrays, moment: Moment) -> Duel:
    seat, round_ = moment.seat, moment.stage.round
    luck = _luck(setup, moment.game, round_, moment.turn)
    return Duel(seat, sum_of(setup, arrays, seat), setup.faces, round_, moment.last.quantity, luck)


@borrowing
def view_at(setup: Setup, arrays: GameArrays, moment: Moment) -> View:
    luck = _luck(setup, moment.game, moment.stage.round, moment.turn)
    return view_with(setup, arrays, moment, luck, _luck(setup, moment.game, -1, moment.seat))


@borrowing
def view_with(
    setup: Setup, arrays: GameArrays, moment: Moment, luck: int, temperament: int
) -> View:
    """Gives the mover's view, with these keys for random draws."""
    stretch, stage = setup.faces + 1, moment.stage
    has_enough_players = stage.seated > 2 or setup.calza_for_two
    calza = setup.calza and has_enough_players and not stage.palifico and moment.turn > 0
    return View(
        seat=moment.seat,
        hand=lend(arrays.shown, moment.seat * stretch, stretch),
        dice_left=lend(arrays.dice_left, 0, setup.players),
        in_play=stage.in_play,
        faces=setup.faces,
        wild=wild_at(setup, arrays, stage, moment.turn),
        round=stage.round,
        last=moment.last,
        bidder=moment.bidder,
        bids=lend(arrays.bids, 0, moment.turn),
        luck=luck,
        temperament=temperament,
        tails=lend_table(arrays.tails),
        perudo=setup.perudo,
        palifico=stage.palifico,
        calza=calza,
        dice=setup.dice,
        past=lend(arrays.past, 0, stage.past),
        palifico_switch=setup.palifico_switch,
        wild_until_bid=setup.wild_until_bid,
        winner_sheds=setup.winner_sheds,
        winner_opens=setup.winner_opens,
        has_calza=setup.calza,
        calza_for_two=setup.calza_for_two,
        wild_face=setup.wild,
    )


@borrowing
def answer_to(setup: Setup, movers: Answers[View, Bid], view: View) -> Bid:
    """Shows a seat a view and gives its move, or raises `IllegalMove`."""
    quantity, face = ask_move(movers, view.seat, view)
    if not is_legal(view, Bid(quantity, face)):
        refuse(view, Bid(quantity, face), setup.calza)
    return Bid(quantity, face)


@borrowing
def legal_move(setup: Setup, arrays: GameArrays, movers: Answers[View, Bid], moment: Moment) -> Bid:
    return answer_to(setup, movers, view_at(setup, arrays, moment))


@compiled
def legal_guess(
    setup: Setup, arrays: GameArrays, guessers: Answers[Duel, int], moment: Moment
) -> Bid:
    """Gives the mover's guess as a bid on face 0, or raises `IllegalMove`."""
    guess = ask_guess(guessers, moment.seat, duel_at(setup, arrays, moment))
    if not can_guess(setup, moment, guess):
        raise IllegalGuess(moment.seat, guess, setup.faces)
    return Bid(guess, 0)


@borrowing
def can_guess(setup: Setup, moment: Moment, guess: int) -> bool:
    return guess != moment.last.quantity and 2 <= guess <= 2 * setup.faces


@borrowing
def bid_to_the_end(
    move_of: Callable[[Setup, GameArrays, Movers, Moment], Bid],
    setup: Setup,
    arrays: GameArrays,
    movers: Movers,
    moment: Moment,
    move: Bid,
) -> Ending:
    """Makes a move at some moment of a round, and plays on up to a call or a calza."""
    while move.quantity:
        moment = make_move(arrays, moment, move)
        is_false = found_at(setup, arrays, moment) < move.quantity
        arrays.tallies[moment.bidder * len(TALLIES) + _BIDS + is_false] += 1
        move = move_of(setup, arrays, movers, moment)
    ending = ending_of(moment, move, found_at(setup, arrays, moment))
    kind = (_CALZAS if ending.is_calza else _CALLS) + (ending.loser != ending.caller)
    arrays.tallies[ending.caller * len(TALLIES) + kind] += 1
    return ending


@borrowing
def play_game(
    move_of: Callable[[Setup, GameArrays, Movers, Moment], Bid],
    setup: Setup,
    arrays: GameArrays,
    movers: Movers,
    guessers: Answers[Duel, int],
    game: int,
) -> tuple[int, int]:
    """Plays a game by the moves that `move_of` gives, and gives its winner and its rounds."""
    stage = begin_game(setup, arrays, game)
    while stage.seated > 1:
        refuse_endless_game(stage.round)
        moment = begin_round(setup, arrays, game, stage)
        if is_duel(setup, stage):
            for _ in range(2):
                moment = make_move(arrays, moment, legal_guess(setup, arrays, guessers, moment))
            ending = ending_of_duel(setup, arrays, moment)
        else:
            move = move_of(setup, arrays, movers, moment)
            ending = bid_to_the_end(move_of, setup, arrays, movers, moment, move)
        stage = end_round(setup, arrays, stage, ending)
    return stage.opener, stage.round


@kernel
def play_games(
    setup: Setup,
    arrays: GameArrays,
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
        cursor[0] = number = first + game
        winners[game], rounds[game] = play_game(legal_move, setup, arrays, movers, guessers, number)
        for seat in range(setup.players):
            for kind in range(len(TALLIES)):
                tallies[sides[seat], kind, game] += arrays.tallies[seat * len(TALLIES) + kind]
                arrays.tallies[seat * len(TALLIES) + kind] = 0


move_of_seat, guess_of_seat = kernel(legal_move), kernel(legal_guess)
"""These two, for Python to call with compiled seats."""
