"""Counterfactual regret minimisation and exact best response. All private."""
