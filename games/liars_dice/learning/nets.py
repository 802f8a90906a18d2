"""The shape of `learned`'s nets, and those that come with the package. It loads no Numba."""

from pathlib import Path

from parlour.games.contract import NetShape

SHAPE = NetShape(context=30, move=43, hidden=12)
SHIPPED = {
    file.stem.replace("-", ":"): file
    for file in Path(__file__).parents[1].glob("weights/*.float32")
}
CURRENT = {
    "plain": "ddbd11cb410764b9:500000:8f39112f",
    "wild_ones": "5affa60419c6db05:500000:cac3ef1c",
    "perudo": "3045bfc469357b86:1000000:6668545b",
}
"""The versions that `dice-school` ends with. Earlier ones stay in the folder, for their games."""
