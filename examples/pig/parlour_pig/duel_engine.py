"""The rules of Pig for two, and its strategies."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Interval

from parlour import games
from parlour.games import Answers, Ints, below, deal_stream, draw


class View(NamedTuple):
    banked: int
    at_stake: int
    rival: int
    """What the other player has banked."""
    goal: int


ROLL_AGAIN = games.Question("roll_again", View, bool)
ask_roll_again = ROLL_AGAIN.ask


@games.rule
def roll_until(view: View, at: Annotated[int, Interval(ge=1, le=100)] = 20) -> bool:
    return view.at_stake < at


@games.rule
def keep_pace(view: View) -> bool:
    is_near_the_end = max(view.banked, view.rival) >= view.goal - 29
    return is_near_the_end or 8 * view.at_stake < 8 * 21 + view.rival - view.banked


STRATEGIES = {
    "hold": games.Strategy({ROLL_AGAIN: [roll_until]}, about="Banks a turn at `at` points."),
    "chase": games.Strategy(
        {ROLL_AGAIN: [keep_pace]}, about="Dares more when behind, and all near the end."
    ),
}


@games.compiled
def play_game(goal: int, deal: int, players: Answers[View, bool]) -> int:
    """Gives the winner. Chance picks who starts, and a turn's dice depend on nothing played."""
    seat, turn, banked, rival = below(deal, -1, 2), 0, 0, 0
    while True:
        at_stake = rolls = 0
        while True:
            face = 1 + below(draw(deal, turn), rolls, 6)
            if face == 1:
                break
            at_stake, rolls = at_stake + face, rolls + 1
            if banked + at_stake >= goal:
                return seat
            if not ask_roll_again(players, seat, View(banked, at_stake, rival, goal)):
                banked += at_stake
                break
        seat, turn, banked, rival = 1 - seat, turn + 1, rival, banked


@games.kernel
def play_games(
    goal: int, key: int, players: Answers[View, bool], first: int, winners: Ints, cursor: Ints
) -> None:
    for game in range(len(winners)):
        cursor[0] = first + game
        winners[game] = play_game(goal, deal_stream(key, first + game), players)


@dataclass(frozen=True)
class DuelTable(games.Table):
    goal: int
    key: int
    seats: games.Seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        winners, players = np.zeros(count, np.int64), self.seats.answers(ROLL_AGAIN)
        self.seats.engine(play_games)(self.goal, self.key, players, first, winners, cursor)
        return {"winner": winners}
