"""`[[tune]]`: searches a strategy's parameters."""

from .block import TuneBlock as TuneBlock
from .study import Study as Study
