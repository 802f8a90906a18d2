"""Kuhn poker, as the rest of Parlour sees it."""

from collections.abc import Sequence
from types import MappingProxyType

from parlour.games.contract import Game, Position
from parlour.games.kuhn_poker.solving import KuhnSolving
from parlour.games.layout_games import LayoutAdvising

_COURT_CARDS = {"j": 0, "jack": 0, "q": 1, "queen": 1, "k": 2, "king": 2}


class KuhnAdvising(LayoutAdvising):
    keys = MappingProxyType(
        {
            "hand": "Your card, from 0 up. Between two, J, Q and K will do.",
            "moves": "The moves so far: check, bet, fold or call, or p and b.",
        }
    )

    def hand_in(self, position: Position, hands: Sequence[str]) -> int:
        court = _COURT_CARDS.get(position.text("hand")) if len(hands) == 3 else None
        return position.number("hand", 0, len(hands) - 1) if court is None else court


_SOLVING = KuhnSolving()
GAME = Game(
    name="kuhn_poker",
    title="Kuhn poker",
    about="The smallest poker: one card each, and at most one bet.",
    solving=_SOLVING,
    advising=KuhnAdvising(_SOLVING, noun="card", example="hand=1 moves=check,bet"),
)
