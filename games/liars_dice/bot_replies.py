"""Measures how the bot in seat 1 answers a sequence of bids, with each hand that it may hold."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, Seats, forget, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.engine import (
    Moment,
    Setup,
    Stage,
    State,
    die_face,
    legal_move,
    record_round,
    roll,
    set_up,
)
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.view import MOVE, Bid, View, bid_code
from parlour.games.streams import draw

COUNTER, BOT = 0, 1
Reach = NDArray[np.float32]
_ASKED = 24_000
"""A hand is asked this often, times the root of its reach, over the number of hands."""


class Questioner:
    """Asks again and again with fresh luck and temperament, so a bot that mixes is sampled."""

    def __init__(
        self,
        rules: LiarsDiceRules,
        key: int,
        seats: Seats,
        counter_dice: int,
        rolls: Sequence[Sequence[int]],
        cursor: Ints,
    ) -> None:
        self.asked = 0
        self.is_predictable = not seats.players[BOT].strategy.memory_size
        """Whether the bot has no memory, and has so far given one answer to each question."""
        self._setup, self._state = set_up(rules, key, seats.memory())
        self._stage = self._lose_dice(rules.dice - counter_dice, rules.dice - len(rolls[0]))
        self._hands = np.array([np.bincount(roll, minlength=rules.faces + 1) for roll in rolls])
        self._movers, self._ask, self._cursor = seats.answers(MOVE), seats.engine(_ask), cursor
        self.share_of_budget = 1 / 30 if seats.interpreted else 1
        """An interpreted bot is asked far less, as it is far slower."""
        self._scale = _ASKED / len(rolls) * self.share_of_budget

    def replies(self, bids: Sequence[Bid], reach: Reach) -> dict[Bid, Reach]:
        """The part of the bot's reach that makes each move."""
        setup, state, in_play = self._setup, self._state, self._stage.in_play
        for turn, bid in enumerate(bids):
            state.bids[turn] = bid_code(COUNTER if (len(bids) - turn) % 2 else BOT, bid)
        last, bidder = (bids[-1], COUNTER) if bids else (Bid(0, 0), -1)
        key = draw(setup.key, self.asked)
        moment = Moment(BOT, self._stage, len(bids), last, bidder, key, key)
        times = np.ceil(self._scale * np.sqrt(reach)).astype(np.int64)
        made = np.zeros((in_play + 1, setup.faces + 1, len(reach)), np.float32)
        self._ask(setup, state, self._movers, moment, self._hands, times, made, self._cursor)
        self.asked += int(times.sum())
        self.is_predictable &= bool(np.count_nonzero(made, axis=(0, 1)).max() <= 1)
        share = (reach / np.maximum(times, 1)).astype(np.float32)
        moves = np.argwhere(made.any(axis=2)).tolist()
        return {Bid(quantity, face): made[quantity, face] * share for quantity, face in moves}

    def _lose_dice(self, of_counter: int, of_bot: int) -> Stage:
        """Makes up a past for a bot that looks back: in each round, a modest bid and a call."""
        setup, state = self._setup, self._state
        state.dice_left[:], stage = setup.dice, Stage(0, 2 * setup.dice)
        for loser in [COUNTER] * of_counter + [BOT] * of_bot:
            roll(setup, state, 0, stage.round)
            bid = Bid(1, max(2, die_face(setup, 0, stage.round, 1 - loser, 0)))
            state.bids[0] = bid_code(1 - loser, bid)
            past = record_round(setup, state, stage, 1, loser, False, loser)
            state.dice_left[loser] -= 1
            stage = Stage(stage.round + 1, stage.in_play - 1, past)
        return stage


@kernel
def _ask(
    setup: Setup,
    state: State,
    movers: Answers[View, Bid],
    at: Moment,
    hands: Ints,
    times: Ints,
    made: Reach,
    cursor: Ints,
) -> None:
    """Counts the moves in `made`, by quantity, face and hand."""
    for hand in range(len(times)):
        for face in range(setup.faces + 1):
            state.shown[BOT * (setup.faces + 1) + face] = hands[hand, face]
        for time in range(times[hand]):
            cursor[0] += 1
            key = draw(draw(at.luck, hand), time)
            luck, temperament = draw(key, 0), draw(key, 1)
            moment = Moment(BOT, at.stage, at.turn, at.last, at.bidder, luck, temperament)
            forget(state.memory)
            quantity, face = legal_move(setup, state, movers, moment)
            made[quantity, face, hand] += 1
