"""Kuhn poker, as the rest of Parlour sees it."""

from types import MappingProxyType

from parlour.games.contract import Advice, Advising, Game, PolicySource, Position
from parlour.games.kuhn_poker.options import KuhnRules
from parlour.games.kuhn_poker.solving import KuhnSolving


class KuhnAdvising(Advising[KuhnRules]):
    rules = KuhnRules
    keys = MappingProxyType(
        {
            "hand": "Your card, from 0 up. Between two, J, Q and K will do.",
            "moves": "The moves so far: check, bet, fold or call, or p and b.",
        }
    )
    example = "hand=1 moves=check,bet"

    def advise(self, rules: KuhnRules, position: Position, solves: PolicySource) -> Advice:
        from parlour.games.kuhn_poker.advice import advise

        return advise(rules, position, solves)


GAME = Game(
    name="kuhn_poker",
    title="Kuhn poker",
    about="The smallest poker: one card each, and at most one bet.",
    solving=KuhnSolving(),
    advising=KuhnAdvising(),
)
