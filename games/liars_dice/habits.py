"""Finds how the bot in seat 1 loses its dice to a counter, and puts that into words."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import Answers, Seats, borrowing, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.bot_replies import BOT
from parlour.games.liars_dice.engine import Setup, State, first_opener, play_round, set_up, take_die
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.view import BYTE, MOVE, Bid, View, count_for

_MOST_TOLD, _LEAST_COST = 3, 0.01
_TELLING = 0.9


class _Ending(NamedTuple):
    habit: str
    outcome: str


_ENDINGS = (
    _Ending("calls bids that its own dice prove", "is wrong"),
    _Ending("calls bids that need only one match from your dice", "is wrong"),
    _Ending("calls bids that need two or more matches from your dice", "is wrong"),
    _Ending("bids on a face that it does not hold", "when called loses"),
    _Ending("bids one more than it holds", "when called loses"),
    _Ending("bids two or more above what it holds", "when called loses"),
    _Ending("makes bids that its own dice prove", "when called loses"),
)
_CALLS, _BLUFFS, _PROVED = 0, 3, 6
_FIRST_BIDS = len(_ENDINGS)
"""The row that counts its first bids of a round: on other faces, and on the one it holds most."""


def habits_of(rules: LiarsDiceRules, key: int, seats: Seats, games: int, cursor: Ints) -> list[str]:
    counts = np.zeros((_FIRST_BIDS + 1, 2), np.int64)
    seats.engine(_count_endings)(*set_up(rules, key), seats.answers(MOVE), games, counts, cursor)
    *endings, (others, honest) = counts.tolist()
    costs = [(lost - won, lost, e) for (won, lost), e in zip(endings, _ENDINGS, strict=True)]
    told = [
        f"It {ending.habit}, and {ending.outcome} {lost / (2 * lost - net):.0%} of the time. "
        f"That costs it {net / games:.2f} dice a game."
        for net, lost, ending in sorted(costs, reverse=True)[:_MOST_TOLD]
        if net >= _LEAST_COST * games
    ]
    if honest > _TELLING * (honest + others):
        told.append(
            f"Its first bid gives its hand away: in {honest / (honest + others):.0%} of rounds it "
            "is on the face that it holds most."
        )
    return told


@kernel
def _count_endings(
    setup: Setup, state: State, movers: Answers[View, Bid], games: int, counts: Ints, cursor: Ints
) -> None:
    """Counts the rounds that the bot wins and loses, by how they end. No sudden death is played."""
    for game in range(games):
        cursor[0] = game
        state.dice_left[:] = setup.dice
        opener, in_play = first_opener(setup, game), 2 * setup.dice
        while state.dice_left[opener] < in_play and not (setup.sudden_death and in_play == 2):
            state.bids[:] = 0
            loser = play_round(
                setup, state, movers, game, 2 * setup.dice - in_play, opener, in_play
            )
            _count_round(setup, state, opener, int(loser == BOT), counts)
            opener, in_play = take_die(state.dice_left, loser), in_play - 1


@borrowing
def _count_round(setup: Setup, state: State, opener: int, lost: int, counts: Ints) -> None:
    hand, made = state.shown[BOT * (setup.faces + 1) :][: setup.faces + 1], 1
    while made < len(state.bids) and state.bids[made]:
        made += 1
    last = state.bids[made - 1]
    held = count_for(hand, last % BYTE, setup.wild)
    needed = min(max(last // BYTE % BYTE - held, 0), 2)
    if last // BYTE**2 != BOT:
        counts[_CALLS + needed, lost] += 1
    else:
        counts[_PROVED if not needed else _BLUFFS + (needed if held else 0), lost] += 1
    first = int(opener != BOT)
    if first < made:
        on_its_face, is_most = count_for(hand, state.bids[first] % BYTE, setup.wild), 1
        for face in range(1, setup.faces + 1):
            is_most &= count_for(hand, face, setup.wild) <= on_its_face
        counts[_FIRST_BIDS, is_most] += 1
