"""Lets compiled code that reads a plug-in's large arrays be kept on disk.

Numba copies a small array into the code. For one of over 1 MB it writes in the array's address,
which is of no use to another process. Here it is given a symbol for that address instead, named by
the array's content, which each process binds to its own copy before it loads the code.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba.core.base import BaseContext
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import is_jitted
from numpy.typing import NDArray

from parlour.base import digest

_MOST_BYTES_COPIED = 10**6
_bound: dict[str, NDArray[Any]] = {}
"""By symbol. They are kept for as long as the code that reads them is."""


def large_arrays_of(functions: Iterable[Callable[..., Any]]) -> dict[int, str]:
    """Binds a symbol to each such array that the functions can reach, and gives them by address."""
    symbols = {}
    for function in functions:
        for array in _arrays_in(function, function.__module__.partition(".")[0], set()):
            if array.nbytes > _MOST_BYTES_COPIED or not array.flags.forc:
                content = array_digest(array)
                for name, address in (("data", _data_address), ("object", id)):
                    symbols[address(array)] = symbol = f"parlour_array_{name}_{content}"
                    binding.add_symbol(symbol, address(_bound.setdefault(symbol, array)))
    return symbols


@contextmanager
def addresses_as_symbols(symbols: Mapping[int, str]) -> Iterator[None]:
    """Applies to what is compiled inside."""

    def add_address(context: Any, builder: Any, address: int, info: str) -> Any:
        if address not in symbols:
            return usual(context, builder, address, info)
        module, name = builder.module, symbols[address]
        return module.globals.get(name) or ir.GlobalVariable(module, ir.IntType(8), name)

    with global_compiler_lock:
        usual, BaseContext.add_dynamic_addr = BaseContext.add_dynamic_addr, add_address
        try:
            yield
        finally:
            BaseContext.add_dynamic_addr = usual


def array_digest(array: NDArray[Any] | np.generic) -> str:
    content = hashlib.sha256(array.tobytes()).hexdigest()
    return digest(array.dtype, array.shape, array.strides, content)


def _data_address(array: NDArray[Any]) -> int:
    return array.ctypes.data


def _arrays_in(value: Any, package: str, seen: set[int]) -> Iterator[NDArray[Any]]:
    """Follows tuples, and the package's own functions and modules."""
    if id(value) in seen:
        return
    seen.add(id(value))
    inner: Iterable[Any] = ()
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        inner = value
    elif is_jitted(value):
        inner = [value.py_func]
    elif isinstance(value, ModuleType) and value.__name__.startswith(package):
        inner = list(vars(value).values())
    elif isinstance(value, FunctionType) and value.__module__.startswith(package):
        inner = [*inspect.getclosurevars(value).nonlocals.values(), *value.__globals__.values()]
    for item in inner:
        yield from _arrays_in(item, package, seen)
