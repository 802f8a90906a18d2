"""A finished game's moves, a row for each."""

from collections.abc import Iterator
from typing import Any

from parlour.games.liars_dice.engine import Setup, State
from parlour.games.liars_dice.past_rounds import NOBODY, read_round
from parlour.games.liars_dice.view import EarlierRound, earlier_bid, wild_after

MOVE_COLUMNS = (
    "game_index", "turn", "seat", "action", "quantity", "face", "round", "hand", "in_play", "held",
    "on_table", "is_right", "is_palifico", "seat_dice", "dice_left",
)  # fmt: skip


def move_rows(setup: Setup, state: State, game: int, rounds: int) -> Iterator[tuple[Any, ...]]:
    """Those of the game that was last played in this state."""
    start = turn = 0
    for number in range(rounds):
        ended, start = read_round(state.past, start, setup.players, setup.faces)
        shown = ended.shown.reshape(setup.players, -1).tolist()
        hands = [[face for face, dice in enumerate(own) for _ in range(dice)] for own in shown]
        every = [die for hand in hands for die in hand]
        dice_left = [len(hand) for hand in hands]
        for made, (seat, action, quantity, face) in enumerate(_moves_of(ended)):
            wild = wild_after(ended, min(made, len(ended.bids) - 1))
            held, found = (sum(die in (face, wild) for die in own) for own in (hands[seat], every))
            is_right = {
                "bid": found >= quantity,
                "call": found < quantity,
                "calza": found == quantity,
            }
            if action == "guess":
                held, found = sum(hands[seat]), sum(every)
                is_right[action] = ended.loser not in (seat, NOBODY)
            move = (game, turn, seat, action, quantity, face or None, number, hands[seat])
            table = (len(every), held, found, is_right[action], ended.palifico)
            yield *move, *table, dice_left[seat], dice_left
            turn += 1


def _moves_of(ended: EarlierRound) -> list[tuple[int, str, int, int]]:
    """A call and a calza have the quantity and the face of the bid that they answer."""
    action = "guess" if ended.caller == NOBODY else "bid"
    bids = (earlier_bid(ended, number) for number in range(len(ended.bids)))
    moves = [(seat, action, *bid) for seat, bid in bids]
    if ended.caller != NOBODY:
        moves.append((ended.caller, "calza" if ended.calza else "call", *moves[-1][2:]))
    return moves
