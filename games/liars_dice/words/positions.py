"""Makes a state of a position that a user has typed, or says what is wrong with it."""

from parlour.base import BadInput, counted, quoted, spaced
from parlour.games.contract import Position
from parlour.games.liars_dice.rules import Bid, DiceState, LiarsDiceRules, bid_with_its_fault
from parlour.games.liars_dice.rules import can_bid, move_name, read_bid_list, read_dice
from parlour.games.liars_dice.rules import with_digits


def state_of(rules: LiarsDiceRules, position: Position) -> DiceState:
    """Gives the round with the user to move in seat 0, and with the rivals' dice drawn."""
    position.require("hand", "dice_left")
    hand = _hand(rules, position)
    dice_left = _dice_left(rules, position, len(hand))
    seats = [seat for seat, dice in enumerate(dice_left) if dice]
    is_palifico = position.is_true("palifico_round")
    if is_palifico and not (len(seats) > 2 and 1 in dice_left):
        raise BadInput("a palifico round needs three players or more, and one with a single die.")
    bids, state = _bids(position), DiceState(rules)
    state.begin_at(dice_left, seats[-len(bids) % len(seats)], is_palifico)
    state.set_hand(0, hand)
    for bid in bids:
        if not can_bid(view := state.movers_view(), bid):
            raise BadInput(f"bids has {bid_with_its_fault(view, bid)}.")
        state.play(move_name(bid))
    return state


def dice_left_in(position: Position, most: int) -> list[int]:
    """Gives the numbers of the key `dice_left`, or none if it is not given."""
    text = with_digits(position.text("dice_left")) if "dice_left" in position else ""
    return Position({"dice_left": text}).numbers("dice_left", 0, most)


def _hand(rules: LiarsDiceRules, position: Position) -> list[int]:
    if dice := read_dice(position.text("hand"), rules.faces):
        position = Position({"hand": spaced(dice)})
    return position.numbers("hand", 1, rules.faces)


def _dice_left(rules: LiarsDiceRules, position: Position, held: int) -> list[int]:
    if not 1 <= held <= rules.dice:
        raise BadInput(f"hand must have from 1 to {rules.dice} dice, got {held}.")
    dice_left = dice_left_in(position, rules.dice)
    if sum(map(bool, dice_left)) < 2:
        raise BadInput("dice_left must give the dice of two players or more: yours, then theirs.")
    if len(dice_left) > rules.players:
        raise BadInput(f"dice_left has {len(dice_left)} players, but players is {rules.players}.")
    if dice_left[0] != held:
        raise BadInput(
            f"hand has {counted(held, 'die', 'dice')}, but dice_left gives you {dice_left[0]}. "
            "Your own come first."
        )
    if rules.sudden_death and sum(dice_left) == 2:
        raise BadInput(
            "a sudden death has no bids. Guess the middle of the sums that your die allows."
        )
    return dice_left + [0] * (rules.players - len(dice_left))


def _bids(position: Position) -> list[Bid]:
    bids = []
    for bid in read_bid_list(position.text("bids") if "bids" in position else ""):
        if isinstance(bid, str):
            raise BadInput(f"a bid is written 3x5 for three fives, got {quoted(bid)}.")
        bids.append(Bid(*bid))
    return bids
