"""`[[playtest]]`: asks of a set of rules what a designer asks."""

from .block import PlaytestBlock as PlaytestBlock
