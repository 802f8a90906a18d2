"""The coin game, as the rest of Parlour sees it."""

from parlour.games.coin_game.solving import CoinSolving
from parlour.games.contract import Game

GAME = Game(name="coin_game", title="The coin game", solving=CoinSolving())
