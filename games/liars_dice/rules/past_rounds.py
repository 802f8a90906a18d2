"""A game's finished rounds in one array: how one is written, and how it is read.

Each has the numbers named below, then how many of each seat's dice showed each face, then its bids.
"""

from parlour.games.compiler import borrowing, compiled, lend
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules.view import EarlierRound, View

_LENGTH, _CALLER, _IS_CALZA, _LOSER, _WILD, _IS_PALIFICO, _FIRST_WILD = range(7)
HEADING = 7
NOBODY = -1
"""The loser of a round in which no die is lost, and the caller of a sudden death."""


@borrowing
def write_round(past: Ints, start: int, ended: EarlierRound) -> int:
    """Gives where the next round starts."""
    first_bid = start + HEADING + len(ended.shown)
    past[start + _LENGTH] = first_bid + len(ended.bids) - start
    past[start + _CALLER], past[start + _IS_CALZA] = ended.caller, ended.calza
    past[start + _LOSER], past[start + _WILD] = ended.loser, ended.wild
    past[start + _IS_PALIFICO], past[start + _FIRST_WILD] = ended.palifico, ended.first_wild
    for index in range(len(ended.shown)):
        past[start + HEADING + index] = ended.shown[index]
    for index in range(len(ended.bids)):
        past[first_bid + index] = ended.bids[index]
    return first_bid + len(ended.bids)


@compiled
def read_round(past: Ints, start: int, players: int, faces: int) -> tuple[EarlierRound, int]:
    """The round that starts here, and where the next one does."""
    first_bid, end = start + HEADING + players * (faces + 1), start + int(past[start + _LENGTH])
    ended = EarlierRound(
        bids=lend(past, first_bid, end - first_bid),
        caller=int(past[start + _CALLER]),
        calza=bool(past[start + _IS_CALZA]),
        loser=int(past[start + _LOSER]),
        wild=int(past[start + _WILD]),
        palifico=bool(past[start + _IS_PALIFICO]),
        faces=faces,
        shown=lend(past, start + HEADING, players * (faces + 1)),
        first_wild=int(past[start + _FIRST_WILD]),
    )
    return ended, end


@compiled
def earlier_round(view: View, number: int) -> EarlierRound:
    """One of the game's `view.round` finished rounds, the first being 0."""
    start = 0
    for _ in range(number):
        if start < len(view.past):
            start += int(view.past[start + _LENGTH])
    if number < 0 or start >= len(view.past):
        raise IndexError("earlier_round takes a number from 0 to view.round - 1")
    return read_round(view.past, start, len(view.dice_left), view.faces)[0]


@compiled
def revealed(ended: EarlierRound, seat: int) -> Ints:
    """A seat's hand in a finished round: `hand[face]` of its dice showed that face."""
    if not 0 <= seat * (ended.faces + 1) < len(ended.shown):
        raise IndexError("revealed takes a seat from 0 to len(view.dice_left) - 1")
    return lend(ended.shown, seat * (ended.faces + 1), ended.faces + 1)
