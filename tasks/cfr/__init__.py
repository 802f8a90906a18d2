"""Counterfactual regret minimisation and exact best response. All private."""

CHECKPOINTS, SOLUTIONS = "checkpoints", "solutions"
"""The kinds of bundle that a solve stores: what a resume needs, and what the views show."""
