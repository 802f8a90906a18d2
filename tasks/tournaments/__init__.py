"""`[[tournament]]`: ranks strategies from their results on shared deals."""

from .block import TournamentBlock as TournamentBlock
