"""Public names that are defined elsewhere: one from `base`, and the earlier names of five types."""

from parlour.base import AddedLater as AddedLater
from parlour.games.contract import LogitModel, PlaySession, PolicySource, SolvedPolicy

Shortcut = LogitModel
Sitting = PlaySession
Solved = SolvedPolicy
Solves = PolicySource
