"""Finds how the bot in seat 1 loses its dice to a counter, and puts that into words."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import Seats, compiled, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules import NOBODY, EarlierRound, LiarsDiceRules, LiarsDiceTable
from parlour.games.liars_dice.rules import count_for, earlier_bid, read_round, revealed
from parlour.games.liars_dice.search.bot_replies import BOT

_MOST_TOLD, _LEAST_COST = 3, 0.01
_TELLING = 0.9


class _Habit(NamedTuple):
    deed: str
    outcome: str


_ENDINGS = (
    _Habit("calls bids that its own dice prove", "is wrong"),
    _Habit("calls bids that need only one match from your dice", "is wrong"),
    _Habit("calls bids that need two or more matches from your dice", "is wrong"),
    _Habit("bids on a face that it does not hold", "when called loses"),
    _Habit("bids one more than it holds", "when called loses"),
    _Habit("bids two or more above what it holds", "when called loses"),
    _Habit("makes bids that its own dice prove", "when called loses"),
)
_CALLS, _BLUFFS, _PROVED = 0, 3, 6
_FIRST_BIDS = len(_ENDINGS)
"""The row that counts its first bids of a round: on other faces, and on the one it holds most."""


def habits_of(rules: LiarsDiceRules, key: int, seats: Seats, games: int, cursor: Ints) -> list[str]:
    counts = np.zeros((_FIRST_BIDS + 1, 2), np.int64)
    for past, rounds in LiarsDiceTable(rules, key, seats).pasts(games, cursor):
        _count_endings(past, rounds, rules.faces, counts)
    *endings, (others, honest) = counts.tolist()
    costs = [(lost - won, lost, e) for (won, lost), e in zip(endings, _ENDINGS, strict=True)]
    told = [
        f"It {ending.deed}, and {ending.outcome} {lost / (2 * lost - net):.0%} of the time. "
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
def _count_endings(past: Ints, rounds: int, faces: int, counts: Ints) -> None:
    """Counts a game's rounds of bidding that the bot has won and lost, by how they ended."""
    start = 0
    for _ in range(rounds):
        ended, start = read_round(past, start, 2, faces)
        if ended.caller != NOBODY:
            _count_round(ended, counts)


@compiled
def _count_round(ended: EarlierRound, counts: Ints) -> None:
    hand, lost = revealed(ended, BOT), int(ended.loser == BOT)
    last = earlier_bid(ended, len(ended.bids) - 1)[1]
    held = count_for(hand, last.face, ended.wild)
    needed = min(max(last.quantity - held, 0), 2)
    if ended.caller == BOT:
        counts[_CALLS + needed, lost] += 1
    else:
        counts[_PROVED if not needed else _BLUFFS + (needed if held else 0), lost] += 1
    first = int(earlier_bid(ended, 0)[0] != BOT)
    if first < len(ended.bids):
        on_its_face, is_most = count_for(hand, earlier_bid(ended, first)[1].face, ended.wild), 1
        for face in range(1, ended.faces + 1):
            is_most &= count_for(hand, face, ended.wild) <= on_its_face
        counts[_FIRST_BIDS, is_most] += 1
