"""Parlour: which way of playing is better, by how much, and how sure are we?

Names are loaded on first use, so that a worker or a query imports only what it needs.
"""

import lazy_loader

from parlour import _ast_parsing

_ast_parsing.guard_ast_parse()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
