"""Sets the engine's arrays up from a player's view, so that rounds can be tried on other dice."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import Memory, borrowing, compiled
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules import TALLIES, EarlierRound, GameArrays, Moment, Setup, Stage
from parlour.games.liars_dice.rules import View, earlier_bid, opening_of, rivals_of

_TALLIES = len(TALLIES)


class Board(NamedTuple):
    """A table that has nothing on it but what one player has seen."""

    setup: Setup
    arrays: GameArrays


@compiled
def board_of(view: View, key: int, memory: Memory) -> Board:
    """Gives a board with the view's round and hand on it. The key is for the players' luck."""
    players, faces = len(view.dice_left), view.faces
    setup = Setup(
        key=key,
        players=players,
        dice=view.dice,
        faces=faces,
        wild=view.wild_face,
        sudden_death=False,
        perudo=view.perudo,
        palifico=False,  # This rule and the one before it only decide how a next round begins.
        calza=view.has_calza,
        palifico_switch=view.palifico_switch,
        wild_until_bid=view.wild_until_bid,
        winner_sheds=view.winner_sheds,
        winner_opens=view.winner_opens,
        calza_for_two=view.calza_for_two,
    )
    arrays = GameArrays(
        dice_left=np.zeros(players, np.int64),
        shown=np.zeros((players + 1) * (faces + 1), np.int64),
        bids=np.zeros(max(players * view.dice, view.in_play) * faces, np.int64),
        tallies=np.zeros(players * _TALLIES, np.int64),
        tails=view.tails,
        past=view.past,
        memory=memory,
    )
    for seat in range(players):
        arrays.dice_left[seat] = view.dice_left[seat]
    for turn in range(len(view.bids)):
        arrays.bids[turn] = view.bids[turn]
    board = Board(setup, arrays)
    put_hand(board, view.seat, view.hand)
    return board


@borrowing
def moment_of(view: View) -> Moment:
    """Gives the moment at which the view was seen."""
    opener = earlier_bid(view, 0)[0] if len(view.bids) else view.seat
    seated, past = rivals_of(view) + 1, len(view.past)
    stage = Stage(view.round, view.in_play, seated, opener, past, view.palifico, 0)
    return Moment(0, stage, view.seat, len(view.bids), view.last, view.bidder)


@borrowing
def reopen(board: Board, ended: EarlierRound, number: int) -> Moment:
    """Gives each seat the number of dice that it had in a finished round, and gives its opening."""
    dice_left, stretch, in_play, seated = board.arrays.dice_left, ended.faces + 1, 0, 0
    for seat in range(len(dice_left)):
        dice = 0
        for face in range(stretch):
            dice += ended.shown[seat * stretch + face]
        dice_left[seat], in_play, seated = dice, in_play + dice, seated + (dice > 0)
    opener, past = earlier_bid(ended, 0)[0], len(board.arrays.past)
    return opening_of(0, Stage(number, in_play, seated, opener, past, ended.palifico, 0))


@borrowing
def put_hand(board: Board, seat: int, hand: Ints) -> None:
    """Turns a seat's dice to a hand that is given by face, as in `View.hand`."""
    shown, stretch = board.arrays.shown, board.setup.faces + 1
    for face in range(stretch):
        shown[board.setup.players * stretch + face] += hand[face] - shown[seat * stretch + face]
        shown[seat * stretch + face] = hand[face]
