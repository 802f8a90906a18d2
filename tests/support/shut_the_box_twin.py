"""Shut the Box on sets and exact fractions: slow, and written straight from the rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product


def as_digits(tiles):
    return int("".join(map(str, sorted(tiles))) or 0)


class Twin:
    def __init__(self, tiles=9, sides=6, one_die="high_tiles_shut", scoring="sum"):
        self.score = {"sum": sum, "count": len, "digits": as_digits}[scoring]
        self.full, self.sides, self.one_die = frozenset(range(1, tiles + 1)), sides, one_die
        for method in ("legal", "playable", "value", "scores"):
            setattr(self, method, cache(getattr(self, method)))

    def legal(self, open_, roll):
        sets = (c for n in range(1, len(open_) + 1) for c in combinations(sorted(open_), n))
        return [frozenset(tiles) for tiles in sets if sum(tiles) == roll]

    def dice_allowed(self, open_):
        one = {
            "high_tiles_shut": all(tile <= self.sides for tile in open_),
            "total_6_or_less": sum(open_) <= 6,
            "never": False,
        }[self.one_die]
        return [2, 1] if one else [2]

    def rolls(self, dice):
        counts = Counter(map(sum, product(range(1, self.sides + 1), repeat=dice)))
        return {roll: Fraction(ways, self.sides**dice) for roll, ways in counts.items()}

    def playable(self, open_, dice):
        return sum(chance for roll, chance in self.rolls(dice).items() if self.legal(open_, roll))

    def value(self, aim, open_, dice=None):
        """What best play for `optimal_score` or `optimal_shut` is worth. Higher is better."""
        stuck = -self.score(open_) if aim == "optimal_score" else int(not open_)
        if not open_:
            return stuck
        if dice is None:
            return max(self.value(aim, open_, dice) for dice in self.dice_allowed(open_))
        return sum(
            chance
            * max((self.value(aim, open_ - s) for s in self.legal(open_, roll)), default=stuck)
            for roll, chance in self.rolls(dice).items()
        )

    def dice(self, open_):
        return max(self.dice_allowed(open_), key=lambda dice: self.playable(open_, dice))

    def picks(self, strategy, open_, roll):
        """The sets among which a rule of thumb picks uniformly."""
        rate = {
            "random": lambda tiles: 0,
            "shortest": lambda tiles: -len(tiles),
            "longest": len,
            "greedy": lambda tiles: (
                self.playable(open_ - tiles, self.dice(open_ - tiles)),
                sorted(tiles, reverse=True),
            ),
        }[strategy]
        sets = self.legal(open_, roll)
        return [tiles for tiles in sets if rate(tiles) == max(map(rate, sets))]

    def scores(self, strategy, open_):
        chances = Counter()
        for roll, chance in self.rolls(self.dice(open_)).items():
            picks = self.picks(strategy, open_, roll)
            if not picks:
                chances[self.score(open_)] += chance
            for tiles in picks:
                for score, then in self.scores(strategy, open_ - tiles).items():
                    chances[score] += chance * then / len(picks)
        return chances


def histories(metrics):
    """Each game's sets of tiles, turn by turn, from the two stored words."""
    columns = (metrics[name].tolist() for name in ("turns", "low_history", "high_history"))
    for turns, low, high in zip(*columns, strict=True):
        shut_on = {tile: (low | high << 40) >> 5 * (tile - 1) & 31 for tile in range(1, 17)}
        yield [[tile for tile in shut_on if shut_on[tile] == turn + 1] for turn in range(turns)]
