"""Makes `ast.parse` safe among threads, on the releases of Python where it is not.

Before 3.11.8, all parses share one count of their depth. The garbage collector can run a finalizer
in the middle of one, and if that or another thread parses too, the first raises `SystemError`.
Our lazy imports parse, and so do Numba and tracebacks, all beside Prefect's and Dask's threads.
"""

import ast
import gc
import sys
from functools import wraps
from typing import Any

_FIXED_IN = (3, 11, 8)


def guard_ast_parse() -> None:
    """Has a parse that was disturbed start again, with the collector paused."""
    if sys.version_info >= _FIXED_IN:
        return
    parse = ast.parse

    @wraps(parse)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return parse(*arguments, **keywords)
        except SystemError:
            was_collecting = gc.isenabled()
            gc.disable()
            try:
                return parse(*arguments, **keywords)
            finally:
                if was_collecting:
                    gc.enable()

    ast.parse = guarded
