"""Keeps compiled code on disk, under keys that keep it from going stale."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

from parlour.base import cache_folder, digest


@cache
def source_hash(folder: Path) -> str:
    """Stands for the Python files in a folder, and for the shared ones that they may call."""
    shared = [Path(__file__).parents[1] / name for name in ("compiler", "contract", "streams")]
    files = [file for each in (*shared, folder) for file in sorted(each.glob("*.py"))]
    return digest(*(file.read_bytes() for file in files))


_redirecting = threading.Lock()


def cached_kernel(function: Callable[..., Any], key: str) -> Any:
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True)(function)
    with _redirecting:
        users_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder() / "kernels" / key)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = users_folder
    return dispatcher
