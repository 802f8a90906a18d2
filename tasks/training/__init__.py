"""`[[train]]`: learns to play a game, or to beat a bot."""

from .block import TrainBlock as TrainBlock
