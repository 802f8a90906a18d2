"""Keeps compiled code on disk, where neither an edit, another CPU nor a power cut can spoil it."""

import linecache
import pickle
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

import parlour.games.compiler.named_tuples  # noqa: F401
from parlour.base import digest, made_once, read_cached, write_cached
from parlour.games.compiler.machine_code import machine_code_on_demand
from parlour.games.compiler.source_keys import source_key


def cached_kernel(function: Callable[..., Any], key: str, *, by_address: bool = False) -> Any:
    """Gives a function to Numba, to be compiled on first use and kept under a key.

    One that is only called by its address gets no wrapper for Python, and Python must not call it.
    """
    wrappers = {"no_cfunc_wrapper": True, "no_cpython_wrapper": by_address}
    dispatcher = numba.njit(nogil=True, **wrappers)(function)
    dispatcher._cache = _Cache(function, key)
    dispatcher.compile = partial(_compile_once, dispatcher, dispatcher.compile)
    return dispatcher


def _compile_once(dispatcher: Any, compile_: Callable[[Any], Any], signature: Any) -> Any:
    """Waits for any process that is compiling the same, and then finds its work in the cache."""
    if _arguments(signature) in dispatcher.overloads:
        return compile_(signature)
    with machine_code_on_demand(), made_once(dispatcher._cache.name_for(signature)):
        return compile_(signature)


class _Cache(NullCache):  # type: ignore[misc]
    """A file for each kernel and types of arguments, with the same name on like machines."""

    def __init__(self, function: Callable[..., Any], key: str) -> None:
        self._function, self._key = function, key

    def name_for(self, signature: Any) -> str:
        """The types' sources count too, as the kernel's own file need not import them."""
        function, takes = self._function, _arguments(signature)
        classes = list(_classes_in(takes))
        sources = source_key([function.__module__], (each.__module__ for each in classes))
        closure = dumps([cell.cell_contents for cell in function.__closure__ or ()])
        fields = [(each, getattr(each, "_fields", ())) for each in classes]
        content = digest(self._key, sources, self._text, closure, *takes, fields)
        return f"kernels/{_cpu_key()}/{function.__name__}-{content}"

    @cached_property
    def _text(self) -> str:
        """Stands for the function itself, which may be in a notebook's cell or have no source."""
        code = self._function.__code__
        lines = linecache.getlines(code.co_filename) or uuid.uuid4()
        return digest(self._function.__module__, code.co_qualname, code.co_firstlineno, lines)

    def load_overload(self, signature: Any, context: Any) -> Any:
        saved = read_cached(self.name_for(signature))
        return saved and CompileResult._rebuild(context, *pickle.loads(saved))

    def save_overload(self, signature: Any, result: Any) -> None:
        """Code that holds an address is of no use to another process."""
        parts = result._reduce()  # Builds it, and only then are its addresses known.
        if not result.library.has_dynamic_globals and all(x.can_cache for x in result.lifted):
            write_cached(self.name_for(signature), dumps(parts))


def _arguments(signature: Any) -> tuple[Any, ...]:
    return tuple(getattr(signature, "args", signature))


def _classes_in(kinds: Iterable[Any]) -> Iterator[type]:
    for kind in kinds:
        yield getattr(kind, "instance_class", type(kind))
        if isinstance(kind, numba.types.BaseTuple):
            yield from _classes_in(kind)


@cache
def _cpu_key() -> str:
    """Stands for the processor that code is compiled for, as machines may share their code."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    return digest(sys.implementation.cache_tag, numba.__version__, processor)
