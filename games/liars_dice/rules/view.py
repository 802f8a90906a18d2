"""What a player sees, and the moves open to them."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Question, borrowing
from parlour.games.liars_dice.rules.options import MOST_DICE, MOST_PLAYERS

BYTE = 256
TAIL_ROWS = MOST_PLAYERS * MOST_DICE + 1
TAIL_COLUMNS = TAIL_ROWS + 1


class Bid(NamedTuple):
    """A claim that at least `quantity` dice on the table match `face`."""

    quantity: int
    face: int


CALL = Bid(0, 0)
"""The move that challenges the last bid."""
CALZA = Bid(0, -1)
"""The move that claims the last bid to be exactly right."""
NO_ROUNDS = np.frombuffer(b"", np.int64)


class View(NamedTuple):
    """The table as the player whose turn it is sees it. Seats count from 0, and faces from 1."""

    seat: int
    hand: NDArray[np.int64]
    """`hand[face]` is how many of the player's own dice show that face."""
    dice_left: NDArray[np.int64]
    """The number of dice in each seat."""
    in_play: int
    """The number of dice on the table."""
    faces: int
    wild: int
    """The face that is wild just now, or 0."""
    round: int
    last: Bid
    """The bid to beat or call. Its quantity is 0 when the player opens."""
    bidder: int
    """The seat that made the last bid, or -1."""
    bids: NDArray[np.int64]
    """A code for each bid of this round, which `earlier_bid` reads."""
    luck: int
    """A key for random draws, new at every move."""
    temperament: int
    """A key for random draws, the same for this seat all through a game."""
    tails: NDArray[np.float64]
    """The binomial tails that `bid_chance` looks up."""
    perudo: bool = False
    """Whether `bidding` is "perudo". `lowest_bid` and `can_bid` allow for it."""
    palifico: bool = False
    """Whether this is a palifico round: `wild` is then 0, and the face cannot change."""
    calza: bool = False
    """Whether `CALZA` may be claimed now."""
    dice: int = 0
    """The dice that each player started with, which is the most that `CALZA` can bring back."""
    past: NDArray[np.int64] = NO_ROUNDS
    """The game's earlier rounds, which `earlier_round` reads."""
    palifico_switch: bool = False
    """Whether in a palifico round a player with one die may change the face."""
    wild_until_bid: bool = False
    """Whether `wild` becomes 0 for the rest of the round once that face is bid."""
    winner_sheds: bool = False
    """Whether the winner of a call puts a die away, and the first with none wins."""
    winner_opens: bool = False
    has_calza: bool = False
    """Whether the game is played with calza, even if it may not be claimed now."""
    calza_for_two: bool = False
    """Whether calza goes on once two players are left."""
    wild_face: int = 0
    """The face that the rules make wild, or 0, even if `wild` is 0 just now."""


class EarlierRound(NamedTuple):
    """A finished round, as the table saw it."""

    bids: NDArray[np.int64]
    """A code for each bid, which `earlier_bid` reads."""
    caller: int
    """The seat that called the last bid, or claimed calza."""
    calza: bool
    loser: int
    """The seat that was wrong, or -1 after a calza that was right."""
    wild: int
    """As the round ended."""
    palifico: bool
    faces: int
    shown: NDArray[np.int64]
    """The dice, which `revealed` reads. Those of a real game that nobody saw have the face 0."""
    first_wild: int = 0
    """As the round began. It differs from `wild` only under `wild_until_bid`."""


class Duel(NamedTuple):
    """Sudden death, as the player who must guess the sum of the two dice sees it."""

    seat: int
    die: int
    faces: int
    round: int
    taken: int
    """The other player's guess, or 0 for the one who guesses first."""
    luck: int


MOVE = Question("move", View, Bid)
GUESS = Question("guess", Duel, int)


@borrowing
def matches(view: View, face: int) -> int:
    """How many of the player's own dice count for a face, wild ones included."""
    return count_for(view.hand, face, view.wild)


@borrowing
def count_for(shown: NDArray[np.int64], face: int, wild: int) -> int:
    if not (0 < face < len(shown) and 0 <= wild < len(shown)):
        return 0
    return int(shown[face] + (shown[wild] if face != wild else 0))


@borrowing
def lowest_bid(view: View, face: int) -> Bid:
    """The lowest bid on a face that beats the last. It may need more dice than are in play."""
    return Bid(lowest_quantity(view, view.last, face), face)


@borrowing
def lowest_quantity(view: View, last: Bid, face: int) -> int:
    if not may_choose_face(view, view.seat):
        return last.quantity + 1 if not last.quantity or face == last.face else view.in_play + 1
    if view.perudo and not view.palifico and (face == 1) != (last.face == 1):
        if last.face == 1:
            return 2 * last.quantity + 1
        return (last.quantity + 1) // 2 if last.quantity else view.in_play + 1
    return max(1, last.quantity + (face <= last.face))


@borrowing
def may_choose_face(view: View, seat: int) -> bool:
    """Whether a seat may raise on another face than the last bid's."""
    return not view.palifico or (view.palifico_switch and dice_of(view, seat) == 1)


@borrowing
def can_bid(view: View, bid: Bid) -> bool:
    """Whether the rules allow this bid now."""
    lowest = lowest_quantity(view, view.last, bid.face)
    return 1 <= bid.face <= view.faces and lowest <= bid.quantity <= view.in_play


@borrowing
def is_legal(view: View, move: Bid) -> bool:
    """Whether the rules allow this bid, call or calza now."""
    if move.quantity:
        return can_bid(view, move)
    return view.calza if move.face == CALZA.face else move.face == 0 and view.last.quantity > 0


@borrowing
def bid_code(seat: int, bid: Bid) -> int:
    return (seat * BYTE + bid.quantity) * BYTE + bid.face


@borrowing
def earlier_bid(view: View | EarlierRound, number: int) -> tuple[int, Bid]:
    """The seat and the bid of one of a round's `len(view.bids)` bids, the first being 0."""
    if not 0 <= number < len(view.bids):
        raise IndexError("earlier_bid takes a number from 0 to len(view.bids) - 1")
    code = int(view.bids[number])
    return code >> 16, Bid((code >> 8) % BYTE, code % BYTE)


@borrowing
def wild_after(ended: EarlierRound, number: int) -> int:
    """The face that was wild once a finished round's bid of this number had been made."""
    for earlier in range(number + 1 if ended.wild != ended.first_wild else 0):
        if earlier_bid(ended, earlier)[1].face == ended.first_wild:
            return 0
    return ended.first_wild


@borrowing
def next_seat(view: View) -> int:
    """The seat that will answer the player's bid."""
    return seat_after(view.dice_left, view.seat)


@borrowing
def seat_after(dice_left: NDArray[np.int64], seat: int) -> int:
    for _ in range(len(dice_left)):
        seat = seat + 1 if 0 <= seat < len(dice_left) - 1 else 0
        if dice_left[seat]:
            break
    return seat


@borrowing
def seat_before(dice_left: NDArray[np.int64], seat: int) -> int:
    for _ in range(len(dice_left)):
        seat = seat - 1 if 0 < seat < len(dice_left) else len(dice_left) - 1
        if dice_left[seat]:
            break
    return seat


@borrowing
def dice_of(view: View, seat: int) -> int:
    return int(view.dice_left[seat]) if 0 <= seat < len(view.dice_left) else 0


@borrowing
def rivals_of(view: View) -> int:
    seated = 0
    for seat in range(len(view.dice_left)):
        seated += dice_of(view, seat) > 0
    return seated - 1


@cache
def move_name(move: Bid) -> str:
    """Spells a move: `3x5`, `call`, `calza`, or `7` for a guess, which is a bid on face 0."""
    bid = f"{move.quantity}x{move.face}" if move.face else str(move.quantity)
    return {CALL: "call", CALZA: "calza"}.get(move, bid)


@cache
def move_named(name: str) -> Bid:
    quantity, _, face = name.partition("x")
    return {"call": CALL, "calza": CALZA}.get(name) or Bid(int(quantity), int(face or 0))


@lru_cache(4096)
def dice_in(*hand: int) -> tuple[int, ...]:
    """Lists the dice of a hand that is given by face, as in `View.hand`."""
    return tuple(face for face, count in enumerate(hand) for _ in range(count))


@cache
def tail_table(faces: int) -> NDArray[np.float64]:
    """Gives tails by dice and matches needed: for a face alone, then for one helped by a wild."""
    table = np.zeros((2, TAIL_ROWS, TAIL_COLUMNS))
    table[:, :, 0] = 1
    p = np.array([[1 / faces], [2 / faces]])
    for dice in range(1, TAIL_ROWS):
        table[:, dice, 1:] = p * table[:, dice - 1, :-1] + (1 - p) * table[:, dice - 1, 1:]
    # An array over bytes can never be made writable.
    return np.frombuffer(table.tobytes())
