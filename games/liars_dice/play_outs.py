"""Values every move of a position, by playing the round out on hands that fit the bids so far."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, Seats, borrowing, forget, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.bots import calza_prize
from parlour.games.liars_dice.engine import (
    Ending,
    Moment,
    Setup,
    Stage,
    State,
    bid_to_the_end,
    change_of_dice,
    legal_move,
    set_up,
)
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.reading_hands import (
    Reading,
    chances_of_at_least,
    read_hands,
    share_of,
)
from parlour.games.liars_dice.view import CALL, CALZA, MOVE, Bid, View, is_legal, rivals_of

_FIRST_DEALS, _ALL_DEALS = 60, 4000
_CLOSELY_VALUED = 12
"""So many of the best bids get all the deals, as do any that are named."""


class Outlook(NamedTuple):
    value: float
    """The dice that it should cost a rival, shared among the rivals, less the player's own."""
    true: float
    """The chance that its bid is true, given the bids so far. For calza, that it is exact."""


def outlooks(
    rules: LiarsDiceRules, view: View, seats: Seats, named: set[Bid], cursor: Ints
) -> dict[Bid, Outlook]:
    """Of every legal move, if all seats then play as in `seats`."""
    setup, state, moment = _position_of(rules, view, seats)
    readings, faces = (
        read_hands(setup, state, moment, view, seats, cursor),
        range(1, view.faces + 1),
    )
    at_least = {face: chances_of_at_least(readings, face, view.wild) for face in faces}
    every = (Bid(quantity, face) for face in faces for quantity in range(1, view.in_play + 1))
    bids, deals = [bid for bid in every if is_legal(view, bid)], _deals(readings)
    play, movers = seats.engine(_play_out), seats.answers(MOVE)

    def valued(some: list[Bid], count: int) -> dict[Bid, float]:
        given, totals = deals[: share_of(count, seats)], np.zeros(len(some))
        moves = np.array(some, np.int64).reshape(-1, 2)
        play(setup, state, movers, moment, rivals_of(view), moves, given, totals, cursor)
        return dict(zip(some, (totals / len(given)).tolist(), strict=True))

    values, close = valued(bids, _FIRST_DEALS), set[Bid]()
    while (
        rough := {*sorted(bids, key=values.__getitem__)[-_CLOSELY_VALUED:], *named & {*bids}}
        - close
    ):
        values |= valued(sorted(rough), _ALL_DEALS)
        close |= rough
    found = {bid: Outlook(values[bid], float(at_least[bid.face][bid.quantity])) for bid in bids}
    return found | (_endings(view, at_least[view.last.face]) if view.last.quantity else {})


def _endings(view: View, at_least: NDArray[np.float64]) -> dict[Bid, Outlook]:
    """A call and a calza need no play-outs."""
    true, over = at_least[view.last.quantity :][:2].tolist()
    share, exact = 1 / rivals_of(view), true - over
    prize, cost = (1, share) if view.winner_sheds else (share, 1)
    calza = {CALZA: Outlook(exact * calza_prize(view) - (1 - exact), exact)} if view.calza else {}
    return {CALL: Outlook(prize * (1 - true) - cost * true, true), **calza}


def _position_of(rules: LiarsDiceRules, view: View, seats: Seats) -> tuple[Setup, State, Moment]:
    """The round as if it were a game's first, and with no dice but in the view."""
    setup, state = set_up(rules, 0, seats.memory())
    state.dice_left[:], state.bids[: len(view.bids)] = view.dice_left, view.bids
    has_calza = rules.calza and rivals_of(view) > 1 and not view.palifico
    stage = Stage(0, view.in_play, 0, view.palifico, has_calza)
    return setup, state, Moment(view.seat, stage, len(view.bids), view.last, view.bidder, 0, 0)


def _deals(readings: list[Reading]) -> Ints:
    """A row for each, as in `State.shown`."""
    luck = np.random.default_rng(0)
    hands = [own[luck.choice(len(own), _ALL_DEALS, p=chances)] for own, chances in readings]
    return np.hstack([*hands, np.sum(hands, axis=0)])


@kernel
def _play_out(
    setup: Setup,
    state: State,
    movers: Answers[View, Bid],
    moment: Moment,
    rivals: int,
    bids: Ints,
    deals: Ints,
    totals: NDArray[np.float64],
    cursor: Ints,
) -> None:
    for deal in range(len(deals)):
        for index in range(len(state.shown)):
            state.shown[index] = deals[deal, index]
        for row in range(len(bids)):
            cursor[0] += 1
            forget(state.memory)
            bid = Bid(int(bids[row, 0]), int(bids[row, 1]))
            ending = bid_to_the_end(legal_move, setup, state, movers, deal, moment, bid)
            totals[row] += _worth(setup, state, moment.seat, rivals, ending)


@borrowing
def _worth(setup: Setup, state: State, seat: int, rivals: int, ending: Ending) -> float:
    changed, change = change_of_dice(setup, state.dice_left, ending)
    gain = -change if setup.winner_sheds else change
    return gain if changed == seat else -gain / rivals
