"""Values every move of a position, by playing the round out on hands that fit the bids so far."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, Seats, borrowing, forget, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules import CALL, CALZA, MOVE, Bid, Ending, GameArrays
from parlour.games.liars_dice.rules import LiarsDiceRules, Moment, Setup, View, bid_to_the_end
from parlour.games.liars_dice.rules import can_bid, change_of_dice, earlier_bid, ending_of, in_game
from parlour.games.liars_dice.rules import is_legal, legal_move, set_up, stage_with
from parlour.games.liars_dice.search.reading_hands import Reading, chances_of_at_least, read_hands
from parlour.games.liars_dice.search.reading_hands import share_of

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
    """Values every legal move, if all seats then play as in `seats`."""
    setup, arrays, moment = _position_of(rules, view, seats)
    readings = read_hands(setup, arrays, moment, view, seats, cursor)
    at_least = [chances_of_at_least(readings, face, view.wild) for face in range(view.faces + 1)]
    every = (Bid(n, face) for face in range(1, view.faces + 1) for n in range(1, view.in_play + 1))
    bids, deals = [bid for bid in every if can_bid(view, bid)], _deals(readings)
    play, movers = seats.engine(_play_out), seats.answers(MOVE)

    def valued(some: list[Bid], count: int) -> dict[Bid, float]:
        given, totals = deals[: share_of(count, seats)], np.zeros(len(some))
        moves = np.array(some, np.int64).reshape(-1, 2)
        play(setup, arrays, movers, moment, moves, given, totals, cursor)
        return dict(zip(some, (totals / len(given)).tolist(), strict=True))

    values, close = valued(bids, _FIRST_DEALS), set[Bid]()
    while (
        rough := {*sorted(bids, key=values.__getitem__)[-_CLOSELY_VALUED:], *named & {*bids}}
        - close
    ):
        values |= valued(sorted(rough), _ALL_DEALS)
        close |= rough
    found = {bid: Outlook(values[bid], float(at_least[bid.face][bid.quantity])) for bid in bids}
    quantity, face = view.last
    true, over = at_least[face][quantity : quantity + 2].tolist()
    for move, chance in {CALL: true, CALZA: true - over}.items():
        if is_legal(view, move):  # It needs no play-outs: the count is just reached, or it is not.
            endings = (ending_of(moment, move, count) for count in (quantity, quantity - 1))
            if_so, if_not = (_worth(setup, arrays, moment, ending) for ending in endings)
            found[move] = Outlook(if_so * chance + if_not * (1 - chance), chance)
    return found


def _position_of(
    rules: LiarsDiceRules, view: View, seats: Seats
) -> tuple[Setup, GameArrays, Moment]:
    """Sets the round up from the view alone, as if it were a game's first."""
    setup, arrays = set_up(rules, 0, seats.memory())
    arrays.dice_left[:], arrays.bids[: len(view.bids)] = view.dice_left, view.bids
    opener = earlier_bid(view, 0)[0] if len(view.bids) else view.seat
    stage = stage_with(view.dice_left.tolist(), opener, view.palifico)
    return setup, arrays, Moment(0, stage, view.seat, len(view.bids), view.last, view.bidder)


def _deals(readings: list[Reading]) -> Ints:
    """Draws hands for all seats: a row for each deal, as in `GameArrays.shown`."""
    luck = np.random.default_rng(0)
    hands = [own[luck.choice(len(own), _ALL_DEALS, p=chances)] for own, chances in readings]
    return np.hstack([*hands, np.sum(hands, axis=0)])


@kernel
def _play_out(
    setup: Setup,
    arrays: GameArrays,
    movers: Answers[View, Bid],
    moment: Moment,
    bids: Ints,
    deals: Ints,
    totals: NDArray[np.float64],
    cursor: Ints,
) -> None:
    for deal in range(len(deals)):
        for index in range(len(arrays.shown)):
            arrays.shown[index] = deals[deal, index]
        for row in range(len(bids)):
            cursor[0] += 1
            forget(arrays.memory)
            bid = Bid(int(bids[row, 0]), int(bids[row, 1]))
            ending = bid_to_the_end(legal_move, setup, arrays, movers, in_game(deal, moment), bid)
            totals[row] += _worth(setup, arrays, moment, ending)


@borrowing
def _worth(setup: Setup, arrays: GameArrays, moment: Moment, ending: Ending) -> float:
    changed, change = change_of_dice(setup, arrays.dice_left, ending)
    gain = -change if setup.winner_sheds else change
    return gain if changed == moment.seat else -gain / (moment.stage.seated - 1)
