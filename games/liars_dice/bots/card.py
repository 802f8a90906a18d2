"""Rules of thumb that fit on a page, and the bot `card`, which keeps to them."""

from itertools import groupby
from typing import Annotated

from annotated_types import Interval

from parlour.base import BadInput, Sheet
from parlour.games.compiler import borrowing, rule
from parlour.games.contract import Card
from parlour.games.liars_dice.bots.odds import match_chance
from parlour.games.liars_dice.bots.simple import must_call
from parlour.games.liars_dice.rules import CALL, Bid, LiarsDiceRules, View, can_bid, lowest_bid
from parlour.games.liars_dice.rules import matches

_MOST_IN_PLAY = 60
_SLACK, _CAUTION = 1.4, 2
Slack = Annotated[float, Interval(ge=0, le=5)]
Caution = Annotated[int, Interval(ge=0, le=10)]


@borrowing
def most_to_believe(in_play: int, players: int, held: int, chance: float, slack: float) -> int:
    """The matches held, and those expected of the others if one has an even share of the dice."""
    unseen = in_play - max(held, (in_play + players - 1) // players)
    return held + int(unseen * chance + slack + 1e-9)


@borrowing
def _limit(view: View, face: int, slack: float) -> int:
    held, chance = matches(view, face), match_chance(view, face)
    return most_to_believe(view.in_play, len(view.dice_left), held, chance, slack)


@rule
@borrowing
def follow_the_card(view: View, slack: Slack = _SLACK, caution: Caution = _CAUTION) -> Bid:
    """Keeps to the page that `parlour card` prints, which a person can use at the table."""
    if view.last.quantity:
        limit, one_more = _limit(view, view.last.face, slack), lowest_bid(view, view.last.face)
        if view.last.quantity > limit or must_call(view):
            return CALL
        if one_more.quantity <= limit and can_bid(view, one_more):
            return one_more  # Staying on the face tells the others little.
    best, most_room = CALL, -view.in_play - 2
    for face in range(1, view.faces + 1):
        bid = lowest_bid(view, face)
        room = _limit(view, face, slack) - bid.quantity
        if can_bid(view, bid) and room >= most_room:
            best, most_room = bid, room
    if view.last.quantity:
        return best
    return Bid(min(max(1, most_room + 1 - caution), view.in_play), best.face)


def card_for(rules: LiarsDiceRules, has_learned: bool) -> Card:
    if rules.players * rules.dice > _MOST_IN_PLAY:
        raise BadInput(
            f"a card has room for {_MOST_IN_PLAY} dice, got {rules.players * rules.dice}."
        )
    tables = [_table(rules, "Limits", 1 / rules.faces)]
    wild = rules.wild_face
    if wild:
        alone = f"Limits for {wild}s, or with nothing wild"
        tables = [_table(rules, "Limits", 2 / rules.faces), _table(rules, alone, 1 / rules.faces)]
    also = f", and your wild {wild}s" if wild else ""
    steps = [
        f"Your matches for a face are your dice that show it{also}. "
        "Look up that face's limit by the dice in play and your matches.",
        "Call if the bid is above the limit of its face, or needs more dice than the others have.",
        "If the bid is under the limit, bid one more of the same face.",
        "If it is at the limit, make the lowest raise on the face where that stays furthest under "
        "its limit, or least over it. Between equals, take the higher face.",
        f"Open on the face with the highest limit, {_CAUTION} under that limit but at least 1.",
        *["Never claim calza."] * rules.calza,
        *["In a sudden death, guess the middle of the sums that can be."] * rules.sudden_death,
    ]
    bots = ["odds", "inference", "reader", "profiler", *["learned"] * has_learned]
    return Card(rules=steps, tables=tables, measured_beside=bots)


def _table(rules: LiarsDiceRules, title: str, chance: float) -> Sheet:
    def limits(in_play: int) -> list[str]:
        return [
            str(most_to_believe(in_play, rules.players, held, chance, _SLACK)) * (held < in_play)
            for held in range(rules.dice + 1)
        ]

    rows = []
    for cells, alike in groupby(range(rules.players * rules.dice, 1, -1), limits):
        most, *fewer = alike
        rows.append([f"{fewer[-1]}-{most}" if fewer else str(most), *cells])
    columns = ["dice in play", *map(str, range(rules.dice + 1))]
    return Sheet(f"{title}, by your matches", columns, rows, [True] * len(columns))
