"""CFR and its relatives, on a game's whole tree."""

from .solver import FULL_TREE_SOLVERS as FULL_TREE_SOLVERS
