"""How many features `learned` has. It is apart so that it can be read without Numba."""

from parlour.games.contract import NetShape

SHAPE = NetShape(context=30, move=43, hidden=12)
