"""The rounds that any table may come to once two are left, and which are quick to solve."""

from itertools import product

from pydantic import ValidationError

from parlour.games.contract import PlayedRounds
from parlour.games.liars_dice.rules import MOST_SOLVED_DICE, LiarsDiceRules
from parlour.games.liars_dice.solving.layout import DuelRules

_QUICK_TURNS = 2**24
"""Those of four dice of six faces. A solve takes under 5 s, and the size decides, not the clock."""


def round_of_two(rules: LiarsDiceRules, dice: int, opponent_dice: int) -> DuelRules | None:
    """Gives the rules of a round between the last two, or None if no solve can be made of it."""
    is_sudden_death = rules.sudden_death and dice == opponent_dice == 1
    if is_sudden_death or rules.wild_until_bid or rules.calza_for_two:
        return None
    shared = rules.model_dump(include={"faces", "wild", "bidding"})
    try:
        return DuelRules(dice=dice, opponent_dice=opponent_dice, **shared)
    except ValidationError:  # It is too large.
        return None


def is_quick_to_solve(rules: DuelRules) -> bool:
    return rules.size.turns <= _QUICK_TURNS


def endgames_of(rules: LiarsDiceRules) -> PlayedRounds:
    """Gives the rounds that are solved for `searcher`, and those that it plays if stored."""
    pairs = sorted(product(range(1, min(rules.dice, MOST_SOLVED_DICE) + 1), repeat=2), key=sum)
    rounds = [each for pair in pairs if (each := round_of_two(rules, *pair))]
    quick = list(filter(is_quick_to_solve, rounds))
    return PlayedRounds(quick, [each for each in rounds if each not in quick])
