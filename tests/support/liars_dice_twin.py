"""Liar's Dice on lists and exact fractions: slow, and written straight from the rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb

from parlour.games.liars_dice.engine import die_face, first_opener


@cache
def exactly(n, k, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


@cache
def at_least(n, k, p):
    return sum(exactly(n, count, p) for count in range(max(k, 0), n + 1))


def matching(dice, face, wild):
    return sum(die in (face, wild) for die in dice)


def beats(bid, last, *, perudo):
    quantity, face = bid
    if not last:
        return not (perudo and face == 1)
    if perudo and face == 1 != last[1]:
        return 2 * quantity >= last[0]
    if perudo and last[1] == 1 != face:
        return quantity > 2 * last[0]
    return bid > last


def move(strategy, setup, hand, n, last, bidder_dice):
    """The bid of `odds` or `inference`, or None for a call."""
    m, s = len(hand), bidder_dice

    def chance(bid):
        k, face = bid
        a = matching(hand, face, setup.wild)
        p = Fraction(2 if setup.wild not in (0, face) else 1, setup.faces)
        if strategy == "odds" or not last or face != last[1]:
            return at_least(n - m, k - a, p)
        w = [exactly(s, i, p) * at_least(n - s, last[0] - i, p) for i in range(s + 1)]
        return sum(w[i] * at_least(n - m - s, k - a - i, p) for i in range(s + 1)) / sum(w)

    raises = []
    for face in range(1, setup.faces + 1):
        raises += [
            (k, face) for k in range(1, n + 1) if beats((k, face), last, perudo=setup.perudo)
        ][:1]
    if not raises:
        return None
    safest = max(raises, key=lambda bid: (chance(bid), matching(hand, bid[1], setup.wild), -bid[1]))
    needed = last[0] - matching(hand, last[1], setup.wild) if last else 0
    if needed <= 0:
        return safest
    return None if needed > n - m or 1 - chance(last) > chance(safest) else safest


def play(setup, strategies, game):
    """The winner, the rounds, and counts by seat and kind of move. There is no sudden death."""
    left, seat, rounds = [setup.dice] * setup.players, first_opener(setup, game), 0
    tally = Counter()

    def after(seat):
        return next(s for s in [*range(seat + 1, len(left)), *range(len(left))] if left[s])

    while sum(dice > 0 for dice in left) > 1:
        hands = [
            [die_face(setup, game, rounds, s, die) for die in range(dice)]
            for s, dice in enumerate(left)
        ]
        last, bidder = None, seat
        while bid := move(strategies[seat], setup, hands[seat], sum(left), last, left[bidder]):
            false = sum(matching(hand, bid[1], setup.wild) for hand in hands) < bid[0]
            tally[seat, "false_bids" if false else "true_bids"] += 1
            last, bidder, seat = bid, seat, after(seat)
        tally[seat, "right_calls" if false else "wrong_calls"] += 1
        loser = bidder if false else seat
        left[loser] -= 1
        seat, rounds = loser if left[loser] else after(loser), rounds + 1
    return seat, rounds, tally
