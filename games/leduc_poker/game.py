"""Leduc poker, as the rest of Parlour sees it."""

from parlour.games.contract import Game
from parlour.games.layout_games import LayoutAdvising
from parlour.games.leduc_poker.solving import LeducSolving

_SOLVING = LeducSolving()
GAME = Game(
    name="leduc_poker",
    title="Leduc poker",
    about="A small poker for two: a card each, one on the table, and two rounds of betting.",
    other_names=("leduc",),
    solving=_SOLVING,
    advising=LayoutAdvising(_SOLVING, noun="card", example="hand=Q moves=bet,call,K,bet"),
)
