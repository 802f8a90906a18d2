"""Measures how the bot in seat 1 answers a sequence of bids, with each hand that it may hold."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, Seats, forget, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules import CALL, MOVE, Bid, GameArrays, LiarsDiceRules, Moment
from parlour.games.liars_dice.rules import Setup, Stage, View, answer_to, begin_game, begin_round
from parlour.games.liars_dice.rules import die_face, end_round, ending_of, hand_key, make_move
from parlour.games.liars_dice.rules import opening_of, round_key, set_up, view_with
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
        self._setup, self._arrays = set_up(rules, key, seats.memory())
        self._stage = self._lose_dice(rules.dice - counter_dice, rules.dice - len(rolls[0]))
        self._hands = np.array([np.bincount(roll, minlength=rules.faces + 1) for roll in rolls])
        self._movers, self._ask, self._cursor = seats.answers(MOVE), seats.engine(_ask), cursor
        self.share_of_budget = 1 / 30 if seats.interpreted else 1
        """An interpreted bot is asked far less, as it is far slower."""
        self._scale = _ASKED / len(rolls) * self.share_of_budget

    def replies(self, bids: Sequence[Bid], reach: Reach) -> dict[Bid, Reach]:
        """The part of the bot's reach that makes each move."""
        setup, arrays, in_play = self._setup, self._arrays, self._stage.in_play
        moment = opening_of(0, self._stage._replace(opener=COUNTER if len(bids) % 2 else BOT))
        for bid in bids:
            moment = make_move(arrays, moment, bid)
        asked = moment, draw(setup.key, self.asked), self._hands
        times = np.ceil(self._scale * np.sqrt(reach)).astype(np.int64)
        made = np.zeros((in_play + 1, setup.faces + 1, len(reach)), np.float32)
        self._ask(setup, arrays, self._movers, *asked, times, made, self._cursor)
        self.asked += int(times.sum())
        self.is_predictable &= bool(np.count_nonzero(made, axis=(0, 1)).max() <= 1)
        share = (reach / np.maximum(times, 1)).astype(np.float32)
        moves = np.argwhere(made.any(axis=2)).tolist()
        return {Bid(quantity, face): made[quantity, face] * share for quantity, face in moves}

    def _lose_dice(self, of_counter: int, of_bot: int) -> Stage:
        """Makes up a past for a bot that looks back: in each round, a modest bid and a call."""
        setup, arrays = self._setup._replace(winner_sheds=False), self._arrays
        stage = begin_game(setup, arrays, 0)
        for loser in [COUNTER] * of_counter + [BOT] * of_bot:
            moment = begin_round(setup, arrays, 0, stage._replace(opener=1 - loser))
            face = die_face(setup, hand_key(round_key(setup, 0, stage.round), 1 - loser), 0)
            moment = make_move(arrays, moment, Bid(1, max(2, face)))
            stage = end_round(setup, arrays, stage, ending_of(moment, CALL, 1))
        return stage


@kernel
def _ask(
    setup: Setup,
    arrays: GameArrays,
    movers: Answers[View, Bid],
    moment: Moment,
    luck: int,
    hands: Ints,
    times: Ints,
    made: Reach,
    cursor: Ints,
) -> None:
    """Counts the moves in `made`, by quantity, face and hand."""
    for hand in range(len(times)):
        for face in range(setup.faces + 1):
            arrays.shown[BOT * (setup.faces + 1) + face] = hands[hand, face]
        for time in range(times[hand]):
            cursor[0] += 1
            forget(arrays.memory)
            key = draw(draw(luck, hand), time)
            view = view_with(setup, arrays, moment, draw(key, 0), draw(key, 1))
            quantity, face = answer_to(setup, movers, view)
            made[quantity, face, hand] += 1
