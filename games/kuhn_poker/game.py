"""Kuhn poker, as the rest of Parlour sees it."""

from parlour.games.contract import Game
from parlour.games.kuhn_poker.solving import KuhnSolving

GAME = Game(
    name="kuhn_poker",
    title="Kuhn poker",
    about="The smallest poker: one card each, and at most one bet.",
    solving=KuhnSolving(),
)
