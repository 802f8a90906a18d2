"""Liar's Dice on lists and exact fractions: slow, and written straight from the rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb

from parlour.games.liars_dice.rules.engine import first_opener
from parlour.games.streams import below, deal_stream, draw


def die_face(setup, game, round_, seat, die):
    return 1 + below(draw(draw(deal_stream(setup.key, game), round_), seat), die, setup.faces)


@cache
def exactly(n, k, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


@cache
def at_least(n, k, p):
    return sum(exactly(n, count, p) for count in range(max(k, 0), n + 1))


def matching(dice, face, wild):
    return sum(die in (face, wild) for die in dice)


def beats(bid, last, *, perudo, palifico=False):
    quantity, face = bid
    if palifico:
        return not last or (face == last[1] and quantity > last[0])
    if not last:
        return not (perudo and face == 1)
    if perudo and face == 1 != last[1]:
        return 2 * quantity >= last[0]
    if perudo and last[1] == 1 != face:
        return quantity > 2 * last[0]
    return bid > last


def move(strategy, rules, hand, n, last, bidder_dice):
    """The bid of `odds` or `inference`, or "call" or "calza", under the rules of one round."""
    m, s = len(hand), bidder_dice

    def chance(bid):
        k, face = bid
        a = matching(hand, face, rules.wild)
        p = Fraction(2 if rules.wild not in (0, face) else 1, rules.faces)
        if strategy == "odds" or not last or face != last[1]:
            return at_least(n - m, k - a, p)
        w = [exactly(s, i, p) * at_least(n - s, last[0] - i, p) for i in range(s + 1)]
        return sum(w[i] * at_least(n - m - s, k - a - i, p) for i in range(s + 1)) / sum(w)

    raises = []
    for face in range(1, rules.faces + 1):
        order = {"perudo": rules.perudo, "palifico": rules.palifico}
        raises += [(k, face) for k in range(1, n + 1) if beats((k, face), last, **order)][:1]
    if rules.calza and last:
        exact = chance(last) - chance((last[0] + 1, last[1]))
        if exact * (2 if m < rules.dice else 1) > max([1 - chance(last), *map(chance, raises)]):
            return "calza"
    if not raises:
        return "call"
    safest = max(raises, key=lambda bid: (chance(bid), matching(hand, bid[1], rules.wild), -bid[1]))
    needed = last[0] - matching(hand, last[1], rules.wild) if last else 0
    if needed <= 0:
        return safest
    return "call" if needed > n - m or 1 - chance(last) > chance(safest) else safest


def play(setup, strategies, game):
    """The winner, the rounds, and counts by seat and kind of move. There is no sudden death."""
    left, seat, rounds = [setup.dice] * setup.players, first_opener(setup, game), 0
    tally, fallen, palifico = Counter(), set(), False

    def after(seat):
        return next(s for s in [*range(seat + 1, len(left)), *range(len(left))] if left[s])

    while (seated := sum(dice > 0 for dice in left)) > 1:
        hands = [
            [die_face(setup, game, rounds, s, die) for die in range(dice)]
            for s, dice in enumerate(left)
        ]
        palifico = palifico and setup.palifico and seated > 2
        calza = setup.calza and (seated > 2 or setup.calza_for_two) and not palifico
        rules = setup._replace(palifico=palifico, calza=calza, wild=0 if palifico else setup.wild)
        last, bidder = None, seat
        while True:
            bid = move(strategies[seat], rules, hands[seat], sum(left), last, left[bidder])
            if bid in ("call", "calza"):
                break
            found = sum(matching(hand, bid[1], rules.wild) for hand in hands)
            tally[seat, "false_bids" if found < bid[0] else "true_bids"] += 1
            last, bidder, seat = bid, seat, after(seat)
        is_right = found == last[0] if bid == "calza" else found < last[0]
        tally[seat, f"{'right' if is_right else 'wrong'}_{bid}s"] += 1
        rounds, palifico = rounds + 1, False
        if bid == "calza" and is_right:
            left[seat] = min(left[seat] + 1, setup.dice)
            continue
        loser = bidder if is_right else seat
        left[loser] -= 1
        if left[loser] == 1 and loser not in fallen:
            fallen, palifico = fallen | {loser}, True
        seat = loser if left[loser] else after(loser)
    return seat, rounds, tally
