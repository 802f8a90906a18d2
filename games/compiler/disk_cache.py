"""Keeps compiled code on disk, where neither an edit, another CPU nor a power cut can spoil it."""

import pickle
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock, Timeout
from numba.core.caching import IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from parlour.base import cache_folder, digest
from parlour.games.compiler.source_keys import source_key

_redirecting = threading.Lock()
_LONGEST_WAIT = 20


def cached_kernel(function: Callable[..., Any], key: str, *, by_address: bool = False) -> Any:
    """Gives a function to Numba, to be compiled on first use and kept under a key.

    One that is only called by its address gets no wrapper for Python, and Python must not call it.
    """
    wrappers = {"no_cfunc_wrapper": True, "no_cpython_wrapper": by_address}
    dispatcher = numba.njit(nogil=True, **wrappers)(function)
    folder = cache_folder() / "kernels" / _cpu_key() / key
    with _redirecting:
        users_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = users_folder
    dispatcher._cache._cache_file.__class__ = _CheckedFiles
    dispatcher._cache._index_key = partial(_index_key, dispatcher._cache._index_key, function)
    lock = folder / f"{function.__module__}.{function.__name__}.lock"
    dispatcher.compile = partial(_compile_once, dispatcher.compile, lock)
    return dispatcher


def _index_key(
    usual: Callable[[Any, Any], Any], function: Callable[..., Any], signature: Any, codegen: Any
) -> Any:
    """Adds the sources of the arguments' types, which the kernel's own file need not import."""
    modules = _modules_of_types(getattr(signature, "args", signature))
    return usual(signature, codegen), source_key([function.__module__], modules)


def _modules_of_types(kinds: Iterable[Any]) -> Iterator[str]:
    for kind in kinds:
        yield getattr(kind, "instance_class", type(kind)).__module__
        if isinstance(kind, numba.types.BaseTuple):
            yield from _modules_of_types(kind)


def _compile_once(compile_: Callable[[Any], Any], lock: Path, signature: Any) -> Any:
    """Waits for any process that is compiling the same, and then finds its work in the cache."""
    with global_compiler_lock, ExitStack() as stack:
        with suppress(Timeout):  # The other may be frozen.
            stack.enter_context(FileLock(lock, timeout=_LONGEST_WAIT))
        return compile_(signature)


@cache
def _cpu_key() -> str:
    """Stands for the processor that code is compiled for, as machines may share a home."""
    return digest(numba.__version__, cpu_target.target_context.codegen().magic_tuple())


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Numba's cache files, of which a damaged one counts as absent and is written anew."""

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # Unpickling a torn file can raise anything.
            return {}

    def save(self, key: object, data: object) -> None:
        """Saves the code with a checksum, and with its key, as two writers may pick one name."""
        pickled = self._dump((key, data))
        super().save(key, (zlib.crc32(pickled), pickled))

    def load(self, key: object) -> Any:
        try:
            checksum, pickled = super().load(key)
        except Exception:  # It is not there, or it is torn.
            return None
        if checksum != zlib.crc32(pickled):
            return None
        saved_key, data = pickle.loads(pickled)
        return data if saved_key == key else None
