"""Kernels that compiled code calls by their address, so that each is compiled only once.

Numba copies an ordinary kernel into every caller, and optimises it again there. A large program of
several levels then takes minutes to compile.
"""

from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from typing import Any, cast

from llvmlite import binding
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from parlour.base import digest
from parlour.games.compiler.disk_cache import cached_kernel
from parlour.games.compiler.kernels import Function, kernel
from parlour.games.compiler.source_keys import modules_of, source_key

_kernels: dict[tuple[str, str], Any] = {}


def separate_kernel(function: Function) -> Function:
    """Compiles a function of a module as `kernel` does, but is never inlined into a caller.

    Compiled code gives it no keywords.
    """
    dispatcher = cast(Any, kernel(function))

    @wraps(function)
    def call(*values: Any) -> Any:
        return dispatcher(*values)

    _call_by_address(call, dispatcher)
    vars(call)["py_func"] = function
    return cast(Function, call)


def separate_helper(function: Function) -> Function:
    """Is to compiled code a `separate_kernel`, and to Python the plain function that it was."""
    key = source_key(modules_of(function))
    _call_by_address(function, cached_kernel(function, key, by_address=True))
    return function


def _call_by_address(call: Callable[..., Any], dispatcher: Any) -> None:
    """Has compiled code that names `call` call the dispatcher's machine code."""
    name = call.__module__, call.__qualname__
    _kernels[name] = dispatcher

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = call

        def generic(self, given: tuple[Any, ...], _keywords: Any) -> Any:
            dispatcher.compile(takes := tuple(map(types.unliteral, given)))
            return dispatcher.overloads[takes].signature

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        returns, takes, convention = signature.return_type, signature.args, context.call_conv
        # A caller that is loaded from the cache first runs this, which loads the kernel.
        context.active_code_library._reload_init.add(partial(_published, name, takes))
        declared = convention.get_function_type(returns, takes)
        callee = cgutils.get_or_insert_function(builder.module, declared, _published(name, takes))
        status, result = convention.call_function(builder, callee, returns, takes, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    infer_global(call, types.Function(Typing))
    lower_builtin(call, types.VarArg(types.Any))(emit)


def _published(name: tuple[str, str], takes: tuple[Any, ...]) -> str:
    """Compiles or loads a kernel for these types, and gives the symbol that stands for it."""
    import_module(name[0])
    _kernels[name].compile(takes)
    result, symbol = _kernels[name].overloads[takes], f"parlour_kernel_{digest(*name, *takes)}"
    binding.add_symbol(symbol, result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
    return symbol
