"""`[[tournament]]`: ranks strategies from their results on shared deals."""

from .block import TournamentBlock as TournamentBlock
from .standings import BATCHES as BATCHES
