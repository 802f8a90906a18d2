"""The Game and the study's five rulesets, written to be obviously right and not to be fast."""

from dataclasses import dataclass

PILES = range(4)
FIRE = (22, 33, 44, 55, 66, 77)


def gap(card, top, pile):
    return card - top if pile < 2 else top - card


def legal(card, top, pile):
    return gap(card, top, pile) > 0 or gap(card, top, pile) == -10


def tricks(hand, tops):
    return [(card, pile) for pile in PILES for card in hand if gap(card, tops[pile], pile) == -10]


def forward_plays(cards, tops, piles=PILES):
    """(gap, pile, card), smallest gap first."""
    plays = [(gap(card, tops[pile], pile), pile, card) for pile in piles for card in cards]
    return sorted(each for each in plays if each[0] > 0)


def unpaired(hand):
    return [card for card in hand if card + 10 not in hand and card - 10 not in hand]


def plans(hand, top, pile):
    """Every legal sequence of cards on one pile."""
    for card in hand:
        if legal(card, top, pile):
            yield [card]
            yield from ([card, *rest] for rest in plans(hand - {card}, card, pile))


def best_plan(hand, tops, penalties):
    """(cost, first card, pile)."""
    cost, _, _, _, card, pile = min(
        (
            gap(plan[-1], tops[pile], pile) + penalties[pile],
            -len(plan),
            gap(plan[0], tops[pile], pile),
            -pile,
            plan[0],
            pile,
        )
        for pile in PILES
        for plan in plans(hand, tops[pile], pile)
    )
    return cost, card, pile


def openings(hand, tops, cards):
    """The total movement of the piles, for each way of playing so many cards."""
    if not cards:
        yield 0
        return
    for card in hand:
        for pile in PILES:
            if legal(card, tops[pile], pile):
                after = [*tops[:pile], card, *tops[pile + 1 :]]
                moved = gap(card, tops[pile], pile)
                yield from (moved + rest for rest in openings(hand - {card}, after, cards - 1))


def cover(hand, tops, due):
    """How the study's rulesets cover a fire: (card, pile), or None."""
    fitting = {p: [c for c in hand if legal(c, tops[p], p)] for p in PILES if tops[p] in FIRE}
    for _, _, pile in sorted(
        (p not in due, len(cards), p) for p, cards in fitting.items() if cards
    ):
        return min(fitting[pile], key=lambda card: gap(card, tops[pile], pile)), pile
    return None


@dataclass
class Twin:
    """A player. Its fields are the parameters of the built-in rulesets."""

    name: str
    reach: int
    endgame_reach: int = 8
    claim_penalty: int = 21
    good_move_gap: int = 4
    good_move_penalty: int = 4
    bad_move_gap: int = 14
    bad_move_bonus: int = 13
    hold_pairs: bool = True

    @classmethod
    def named(cls, name, **values):
        return cls(name, **{"reach": {"simple": 3, "best": 4}.get(name, 5), **values})

    def starts(self, hand, limit):
        costs = openings(hand, [1, 1, 100, 100], 2)
        return "signals" in self.name and any(cost < limit for cost in costs)

    def says(self, hand, tops, minimum):
        """A word for each pile that it speaks of, and whether it is stuck."""
        words, stuck = {}, False
        if self.name == "best_full_signals":
            least, spoiled, _ = next(iter(forward_plays(hand, tops)), (999, 0, None))
            if least >= self.bad_move_gap and not tricks(hand, tops):
                words[spoiled] = "bad"
            spare = forward_plays(unpaired(hand), tops)
            words |= {pile: "good" for size, pile, _ in spare if size <= self.good_move_gap}
            stuck = len(spare) < minimum
        if "signals" in self.name:
            words |= {pile: "claim" for _, pile in tricks(hand, tops)}
        return words, stuck

    def move(self, hand, tops, must, minimum, heard):
        """(card, pile), or None to end the turn. `heard` is what was said, by seat distance."""
        if held := tricks(hand, tops):
            return held[0]
        said = [[words.get(pile) for words, _ in heard.values()] for pile in PILES]
        if self.name.startswith("simple"):
            free = [pile for pile in PILES if self.name == "simple" or "claim" not in said[pile]]
            cards = unpaired(hand) if self.hold_pairs else hand
            plays = [each for each in forward_plays(cards, tops, free) if each[0] <= self.reach]
            plays += forward_plays(hand, tops) if must else []
            return (plays[0][2], plays[0][1]) if plays else None

        penalties, reach = [0, 0, 0, 0], self.reach
        if self.name != "best":
            penalties = [self.claim_penalty * ("claim" in words) for words in said]
            reach = self.endgame_reach if minimum == 1 else reach
        if self.name == "best_full_signals":
            for pile in PILES:
                if "good" in said[pile] and "claim" not in said[pile]:
                    penalties[pile] += self.good_move_penalty
                if 1 in heard and heard[1][0].get(pile) == "bad":
                    penalties[pile] -= self.bad_move_bonus
            must = must or any(stuck for seat, (_, stuck) in heard.items() if seat <= 2)
        cost, card, pile = best_plan(hand, tops, penalties)
        return (card, pile) if must or cost <= reach else None


def play_twin(deck, team, *, hand_size=None, min_play=2, empty_hand="sits_out", on_fire=False):
    """Gives the cards left, and the moves: (seat, card, pile), or (seat,) for the end of a turn."""
    players, deck = len(team), list(deck)
    size = hand_size or {1: 8, 2: 7}.get(players, 6)
    hands = [{deck.pop(0) for _ in range(size)} for _ in team]
    tops, moves = [1, 1, 100, 100], []
    asked = [(seat, limit) for limit in (13, 20) for seat in range(players)]
    seat = next((seat for seat, limit in asked if team[seat].starts(hands[seat], limit)), 0)

    while any(hands) and (hands[seat] or empty_hand == "sits_out"):
        hand, minimum, count = hands[seat], min_play if deck else 1, 0
        due = {pile for pile in PILES if on_fire and tops[pile] in FIRE}
        while any(legal(card, tops[pile], pile) for card in hand for pile in PILES):
            others = {far: (seat + far) % players for far in range(1, players)}
            heard = {
                far: team[other].says(hands[other], tops, minimum)
                for far, other in others.items()
                if hands[other]
            }
            move = cover(hand, tops, due) if on_fire else None
            move = move or team[seat].move(hand, tops, count < minimum, minimum, heard)
            if move is None:
                break
            card, pile = move
            hand.remove(card)
            tops[pile] = card
            due.discard(pile)
            moves.append((seat, card, pile))
            count += 1
        if (hand and count < minimum) or (count and due):
            break
        if count:
            moves.append((seat,))
        hand.update(deck[:count])
        deck = deck[count:]
        seat = (seat + 1) % players
    return len(deck) + sum(map(len, hands)), moves
