"""What `learned` sees: the moves that it considers, and the numbers that describe them.

Each number means the same at any table, so one net plays them all. Stored weights fit only these
features, in this order: a change here needs a new `revision` in `training.py`.
"""

import math
from typing import NamedTuple

import numpy as np

from parlour.games.compiler import borrowing, compiled
from parlour.games.contract import Ints
from parlour.games.liars_dice.bots import bid_chance, calza_prize, face_odds, match_chance
from parlour.games.liars_dice.bots import must_call, must_raise, tail
from parlour.games.liars_dice.learning.nets import SHAPE
from parlour.games.liars_dice.rules import BYTE, CALL, CALZA, Bid, View, dice_of, earlier_bid
from parlour.games.liars_dice.rules import lowest_quantity, matches, next_seat, rivals_of
from parlour.games.liars_dice.rules import seat_before
from parlour.games.nets import Floats

_CONTEXT, _MOVE = SHAPE.context, SHAPE.move
_BIDS_A_FACE = 5


class Choice(NamedTuple):
    """Room for one decision."""

    context: Floats
    rows: Floats
    moves: Ints
    """A code for each row's move, which `move_at` reads."""


class _BidsOnFace(NamedTuple):
    """What the round's bids say of one face. The first four have a bit for each seat."""

    chose: int
    """Those who have opened on it, or turned to it from another."""
    followed: int
    """Those who have only raised a bid that was on it."""
    elsewhere: int
    """Those who have bid, but never on it."""
    latest: int
    """Those whose latest bid is on it."""
    is_first: bool
    """Whether the round was opened on it."""
    rivals_bids: int
    rivals_most: int
    """The highest quantity that a rival has bid on it."""


@compiled
def choice_for(faces: int) -> Choice:
    most = _BIDS_A_FACE * faces + 2
    cells = np.empty(_CONTEXT + most * _MOVE, np.float32)
    return Choice(cells[:_CONTEXT], cells[_CONTEXT:], np.empty(most, np.int64))


@borrowing
def move_at(choice: Choice, row: int) -> Bid:
    code = int(choice.moves[row])
    return Bid(code // BYTE, code % BYTE - 1)


@borrowing
def describe(view: View, choice: Choice) -> int:
    """Fills in the context, and a row for each move worth considering. Gives the number of rows.

    On each face those are the two lowest bids, and jumps to within one of the table's expected
    count. They do not depend on the hand: a net would trust any bid that only strong hands could
    make, and a rival could bluff with it.
    """
    count, most_held, safest = 0, 0, 0.0
    for face in range(1, view.faces + 1):
        most_held = max(most_held, matches(view, face))
    for face in range(1, view.faces + 1):
        lowest = lowest_quantity(view, view.last, face)
        is_open = lowest <= view.in_play and not must_call(view)
        if not is_open and face != view.last.face:
            continue
        bids, first = _bids_on(view, face), count
        if face == view.last.face and not (must_raise(view) and _can_raise(view)):
            count = _add_move(choice, count, CALL)
        if face == view.last.face and view.calza:
            count = _add_move(choice, count, CALZA)
        if is_open:
            safest = max(safest, bid_chance(view, Bid(lowest, face)))
            expected = int(view.in_play * match_chance(view, face) + 0.5)
            for quantity in range(lowest, min(max(lowest, expected + 2), view.in_play) + 1):
                if quantity <= lowest + 1 or abs(quantity - expected) <= 1:
                    count = _add_move(choice, count, Bid(quantity, face))
        _describe_face(view, face, bids, most_held, choice, first, count)
    _describe_context(view, most_held, safest, choice.context)
    return count


@borrowing
def _add_move(choice: Choice, count: int, move: Bid) -> int:
    choice.moves[count] = move.quantity * BYTE + move.face + 1
    return count + 1


@borrowing
def _can_raise(view: View) -> bool:
    for face in range(1, view.faces + 1):
        if lowest_quantity(view, view.last, face) <= view.in_play:
            return True
    return False


@borrowing
def _bids_on(view: View, face: int) -> _BidsOnFace:
    chose = raised = spoke = latest = bids = most = before = 0
    is_first = False
    for number in range(len(view.bids)):
        seat, bid = earlier_bid(view, number)
        bit = 1 << seat
        spoke, latest = spoke | bit, latest & ~bit
        if bid.face == face:
            chose, raised = chose | bit * (before != face), raised | bit
            latest, is_first = latest | bit, is_first or number == 0
            if seat != view.seat:
                bids, most = bids + 1, bid.quantity
        before = bid.face
    return _BidsOnFace(chose, raised & ~chose, spoke & ~raised, latest, is_first, bids, most)


@borrowing
def _weight_of(view: View, seats: int) -> float:
    """Of the rivals among some seats: each counts the root of their dice."""
    weight, seat, seats = 0.0, 0, seats & ~(1 << view.seat)
    while seats >> seat:
        if seats >> seat & 1:
            weight += math.sqrt(dice_of(view, seat))
        seat += 1
    return weight


@borrowing
def _public_chance(view: View, bid: Bid) -> float:
    return tail(face_odds(view, bid.face), view.in_play, bid.quantity)


@borrowing
def flag(is_so: bool) -> float:
    return 1.0 if is_so else 0.0


@borrowing
def clipped(value: float, limit: float) -> float:
    """From -1 at minus the limit to 1 at the limit."""
    return max(-1.0, min(1.0, value / limit))


@borrowing
def fill(cells: Floats, start: int, numbers: tuple[float, ...]) -> int:
    """Gives where the next number goes."""
    for index in range(len(numbers)):
        cells[np.uint64(start + index)] = numbers[index]
    return start + len(numbers)


@borrowing
def _bit(seats: int, seat: int) -> float:
    return float(seats >> seat & 1)


@borrowing
def _describe_face(
    view: View, face: int, bids: _BidsOnFace, most_held: int, choice: Choice, first: int, end: int
) -> None:
    """Fills the rows of the moves on one face. A call and a calza describe the last bid."""
    seat, after, before = view.seat, next_seat(view), seat_before(view.dice_left, view.seat)
    held, odds, p = matches(view, face), face_odds(view, face), match_chance(view, face)
    unseen, unseen_next = view.in_play - dice_of(view, seat), view.in_play - dice_of(view, after)
    chose, followed = _weight_of(view, bids.chose), _weight_of(view, bids.followed)
    elsewhere = _weight_of(view, bids.elsewhere)
    of_hand = (
        held / 3, view.hand[face] / 3, flag(held == 0), (most_held - held) / 2,
        flag(face == view.wild), flag(face == view.last.face), 1 - face / view.faces,
    )  # fmt: skip
    of_bids = (
        chose / 3, followed / 3, elsewhere / 4, flag(bids.is_first), min(bids.rivals_bids, 6) / 3,
        _bit(bids.chose, after), _bit(bids.followed, after), _bit(bids.elsewhere, after),
        _bit(bids.latest, after), _bit(bids.chose, before), _bit(bids.followed, before),
        _bit(bids.chose, seat), _bit(bids.followed, seat), _bit(bids.latest, seat),
    )  # fmt: skip
    # Roughly the matches that the bids point to, beyond those that chance would give.
    hinted = 0.35 * chose + 0.2 * followed - 0.1 * elsewhere
    whole, lowest = math.floor(hinted), lowest_quantity(view, view.last, face)
    spread = math.sqrt(unseen * p * (1 - p)) + 0.25
    for row in range(first, end):
        move = move_at(choice, row)
        quantity = move.quantity or view.last.quantity
        needed, bid = quantity - held, Bid(quantity, face)
        own, one_more = tail(odds, unseen, needed), tail(odds, unseen, needed + 1)
        low, high = tail(odds, unseen, needed - whole), tail(odds, unseen, needed - whole - 1)
        of_move = (
            flag(move == CALL), flag(move == CALZA), clipped(max(0, move.quantity - lowest), 3),
            own, one_more, tail(odds, unseen, needed - 1), tail(odds, unseen, needed - 2),
            2 * (own - one_more), low + (hinted - whole) * (high - low),
            flag(needed <= 0), clipped(needed, 4), 2 * clipped(needed - unseen * p, 4 * spread),
        )  # fmt: skip
        for_rivals = (
            _public_chance(view, bid), 2 * clipped(quantity - view.in_play * p, 4 * spread),
            tail(odds, unseen_next, quantity), tail(odds, unseen_next, quantity - 1),
            tail(odds, unseen_next, quantity - 2), tail(odds, unseen_next, quantity - 3),
            _raise_chance(view, bid, face), _raise_chance(view, bid, view.faces),
            _raise_chance(view, bid, view.wild or 1),
            clipped(quantity - bids.rivals_most, 3) if bids.rivals_most else 0.0,
        )  # fmt: skip
        at = fill(choice.rows, row * _MOVE, of_move)
        at = fill(choice.rows, fill(choice.rows, at, for_rivals), of_hand)
        fill(choice.rows, at, of_bids)


@borrowing
def _raise_chance(view: View, bid: Bid, face: int) -> float:
    """The public chance of the lowest raise of a bid on some face."""
    return _public_chance(view, Bid(lowest_quantity(view, bid, face), face))


@borrowing
def _describe_context(view: View, most_held: int, safest: float, context: Floats) -> None:
    seat, after, last, rivals = view.seat, next_seat(view), view.last, rivals_of(view)
    own, theirs = dice_of(view, seat), dice_of(view, after)
    of_table = (
        1.0, own / 5, theirs / 5, dice_of(view, seat_before(view.dice_left, seat)) / 5,
        flag(own == 1), flag(theirs == 1), 2 * own / view.in_play, 1 / rivals, rivals / 8,
        math.sqrt(view.in_play) / 5, flag(view.palifico), flag(view.calza),
        float(calza_prize(view) * view.calza), flag(view.wild != 0),
    )  # fmt: skip
    wild = _bids_on(view, view.wild)
    bid_wild = wild.chose | wild.followed
    of_round = (
        most_held / 3, view.hand[view.wild] / 2, safest, min(len(view.bids), 12) / 6,
        min(len(view.bids) / (rivals + 1), 3.0) / 2, _weight_of(view, bid_wild) / 3,
        _bit(bid_wild, seat), _bit(bid_wild, after),
    )  # fmt: skip
    of_last_bid = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    if last.quantity:
        earlier = earlier_bid(view, len(view.bids) - 2)[1] if len(view.bids) > 1 else Bid(0, 0)
        slack = view.in_play * match_chance(view, last.face) - last.quantity
        of_last_bid = (
            0.0, bid_chance(view, last), _public_chance(view, last), matches(view, last.face) / 3,
            flag(last.face == view.wild), flag(last.face == earlier.face),
            clipped(last.quantity - lowest_quantity(view, earlier, last.face), 3),
            clipped(slack, rivals + 1),
        )  # fmt: skip
    fill(context, fill(context, fill(context, 0, of_table), of_round), of_last_bid)
