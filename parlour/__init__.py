"""Parlour: which way of playing is better, by how much, and how sure are we?

Names are loaded on first use, so that a worker or a query imports only what it needs.
"""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
