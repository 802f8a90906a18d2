"""Rules of thumb that fit on a page. The strategy `card` keeps to them."""

from parlour.base import Sheet, counted
from parlour.games.contract import Card
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.strategies import card_rating
from parlour.games.shut_the_box.view import listed, total

_MOST_LISTED = 7


def card_for(rules: ShutTheBoxRules) -> Card:
    allowed = (tiles for tiles in range(1, 2**rules.tiles) if tiles.bit_count() <= rules.most_tiles)
    rows, sets = [], sorted(allowed, key=card_rating, reverse=True)
    totals = list(map(total, sets))
    for roll in range(1, min(2 * rules.sides, max(totals)) + 1):
        own = [
            "+".join(map(str, listed(s)[::-1]))
            for s, t in zip(sets, totals, strict=True)
            if t == roll
        ]
        rows.append([str(roll), ", ".join(own[:_MOST_LISTED] + ["..."] * bool(own[_MOST_LISTED:]))])
    steps = [
        "Shut as few tiles as you can. Between sets of as many, take the one with the highest tile."
    ]
    if rules.has_tile_limit:
        steps.append(f"A roll shuts at most {counted(rules.most_tiles, 'tile')}.")
    if rules.one_die != "never":
        steps.append(
            f"Where one die is allowed, roll it if the open tiles add up to {rules.sides} or less."
        )
    table = Sheet("What to shut", ["roll", "the first of these that is open"], rows, [True, False])
    return Card(
        rules=steps,
        tables=[table],
        measured_beside=["random", "greedy", "optimal_score", "optimal_shut"],
    )
