"""Advice by reading hands and playing rounds out, and the search for a counter."""

from .advice import advice_against as advice_against, advice_on as advice_on
from .counters import LiarsDiceExploiting as LiarsDiceExploiting
