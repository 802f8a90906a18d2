"""Pig's rules and its one strategy."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Interval

from parlour.games import (
    Answers,
    Ints,
    Question,
    Seats,
    Strategy,
    Table,
    below,
    compiled,
    deal_stream,
    draw,
    kernel,
    rule,
)


class View(NamedTuple):
    banked: int
    at_stake: int


ROLL_AGAIN = Question("roll_again", View, bool)
ask_roll_again = ROLL_AGAIN.ask


@rule
def roll_until(view: View, at: Annotated[int, Interval(ge=1, le=100)] = 20) -> bool:
    return view.at_stake < at


STRATEGIES = {"hold": Strategy({ROLL_AGAIN: [roll_until]}, about="Banks a turn at `at` points.")}


@compiled
def play_turn(dice: int, banked: int, goal: int, player: Answers[View, bool]) -> int:
    at_stake = rolls = 0
    while True:
        face = 1 + below(dice, rolls, 6)
        if face == 1:
            return 0
        at_stake += face
        rolls += 1
        if banked + at_stake >= goal or not ask_roll_again(player, 0, View(banked, at_stake)):
            return at_stake


@kernel
def play_games(
    goal: int, key: int, player: Answers[View, bool], first: int, turns: Ints, cursor: Ints
) -> None:
    for game in range(len(turns)):
        cursor[0] = first + game
        deal = deal_stream(key, first + game)
        banked = 0
        while banked < goal:
            banked += play_turn(draw(deal, turns[game]), banked, goal, player)
            turns[game] += 1


@dataclass(frozen=True)
class PigTable(Table):
    goal: int
    key: int
    seats: Seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        turns = np.zeros(count, np.int64)
        player = self.seats.answers(ROLL_AGAIN)
        self.seats.engine(play_games)(self.goal, self.key, player, first, turns, cursor)
        return {"turns": turns}
