"""The card counters' prices and search, card by card, with every line priced in full."""

from math import inf, log, sqrt

from the_game_twin import PILES, gap, legal

from parlour.games.the_game import BAD_MOVE, CLAIM, GOOD_MOVE, STUCK, level_of, must_cover, unseen

FIRES = {22, 33, 44, 55, 66, 77}


def back(number, pile):
    return number - 10 if pile < 2 else number + 10


def skipped(cards, top, card, pile):
    return sum(0 < gap(other, top, pile) < gap(card, top, pile) for other in cards)


def price(hand, hidden, tops, early, w):
    live = hand | hidden
    ahead = [{card for card in live if gap(card, tops[pile], pile) > 0} for pile in PILES]
    fit = [{card for card in live if sum(card in each for each in ahead) <= n} for n in range(4)]
    cost = w.dead * sqrt(len(fit[0])) + w.three_piles * sqrt(len(fit[3]))
    cost += w.one_pile * len(fit[1]) + w.two_piles * len(fit[2])
    cost += w.own_one_pile * len(fit[1] & hand)
    for pile in PILES:
        cost -= w.room * log(1 + len(ahead[pile])) + w.early_room * early * sqrt(len(ahead[pile]))
        cost -= w.pair_ahead * sum(back(card, pile) in live for card in ahead[pile])
        if back(tops[pile], pile) in hidden:
            cost -= w.open_trick + w.late_open_trick * (1 - early)
            cost -= w.rescue * sum(-10 <= gap(card, tops[pile], pile) < 0 for card in fit[0])
    for one, other in (0, 1), (2, 3):
        cost -= w.spread * sqrt(len(ahead[one] ^ ahead[other]))
        cost -= w.top_spread * sqrt(abs(tops[one] - tops[other]))
        take_offs = (ahead[one] | ahead[other]) & hidden
        cost -= w.partner * sum(back(card, one) in hand for card in take_offs)
    for card in hand:
        if card - 10 in hand and (card > min(tops[:2]) or card - 10 < max(tops[2:])):
            cost -= w.own_pair + w.pair_span * skipped(hidden, card - 10, card, 0)
        ways = [
            [skipped(hidden, tops[pile], card, pile) for pile in piles if card in ahead[pile]]
            for piles in ((0, 1), (2, 3))
        ]
        cost += w.own_skips * sqrt(min(min(way, default=40) for way in ways))
    return cost


def line_cost(view, hand, tops, w):
    hidden, early, length = set(unseen(view)), view.deck_size / 80, len(view.hand) - len(hand)
    cost = price(hand, hidden, tops, early, w)
    if view.deck_size:
        cost -= length * (w.each_card + w.early_card * early)
        cost -= w.last_draw * (view.played_this_turn + length >= view.deck_size)
    else:
        cost -= length * w.endgame_card + w.going_out * (not hand)
    for before, said in enumerate(view.signals[1:]):
        effect = -length * w.stuck_credit * bool(said & STUCK)
        for pile in PILES:
            skips = skipped(hidden, view.tops[pile], tops[pile], pile)
            effect += {
                CLAIM: w.claim_price * (tops[pile] != view.tops[pile]),
                GOOD_MOVE: w.good_move_price * (skips > 0),
                BAD_MOVE: -w.bad_move_discount * min(skips, 6) - length * w.bad_move_credit,
            }.get(level_of(said, pile), 0)
        cost += effect * w.fade**before
    return cost + (fire_cost(view, hand, tops, w) if view.on_fire else 0)


def fire_cost(view, hand, tops, w):
    hidden, cost = set(unseen(view)), w.kept_fire * len(hand & FIRES)
    known, unknown = set(), next((size for size in view.hand_sizes[1:] if size), 0)
    if not unknown:
        known, unknown = (
            hand,
            min(view.deck_size, view.played_this_turn + len(view.hand) - len(hand)),
        )
    for pile in PILES:
        top = tops[pile]
        if top in FIRES and pile not in left_due(view, tops):
            fitting = sum(legal(card, top, pile) for card in hidden)
            covers = [skipped(hidden, top, card, pile) for card in known if legal(card, top, pile)]
            if not covers and (hand or hidden):
                cost += w.fire_trap * (1 - fitting / max(len(hidden), 1)) ** unknown
            cost += w.fire + w.fire_skips * sqrt(
                min(fitting, len(hidden) // (unknown + 1), *covers)
            )
    return cost


def left_due(view, tops):
    return [pile for pile in PILES if must_cover(view, pile) and tops[pile] == view.tops[pile]]


def fewest_skips(view, pile):
    top, hidden = view.tops[pile], set(unseen(view))
    forward = [skipped(hidden, top, card, pile) for card in view.hand if gap(card, top, pile) > 0]
    return -1 if back(top, pile) in view.hand else min(forward, default=inf)


def lines_tried(view, w):
    """The cost of each line that the search meets, in its order, by the line's (card, pile)s."""
    costs = {}

    def go_on(hand, tops, piles, line):
        cost = line_cost(view, hand, tops, w)
        goes_on = cost <= min(costs.values(), default=inf) + w.slack and len(line) < w.depth
        short = max(min(view.minimum - view.played_this_turn, w.depth) - len(line), 0)
        costs[line] = cost + 1e9 * (short + len(left_due(view, tops)))
        for place, pile in enumerate(piles if goes_on else piles[:1]):
            in_order = sorted(hand, reverse=pile >= 2)
            forward = [card for card in in_order if goes_on and gap(card, tops[pile], pile) > 0]
            set_ups = [card for card in forward if back(card, pile) in hand]
            for card in in_order:
                if card in (back(tops[pile], pile), *forward[:2], *set_ups):
                    after = [*tops[:pile], card, *tops[pile + 1 :]]
                    go_on(hand - {card}, after, piles[place:], (*line, (card, pile)))

    order = sorted(PILES, key=lambda p: -2 if must_cover(view, p) else fewest_skips(view, p))
    go_on(set(view.hand), view.tops, order, ())
    return costs
