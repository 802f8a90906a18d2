"""Follows logit equilibria as they cool, in a game that has a `LogitModel`."""

from .solver import LOGIT as LOGIT
