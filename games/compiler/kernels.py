"""The ways in which a function is handed to Numba."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import Compiler
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, overload

from parlour.games.compiler.disk_cache import cached_kernel
from parlour.games.compiler.source_keys import modules_of, source_key

Function = TypeVar("Function", bound=Callable[..., Any])
Emitter = Callable[..., Any]

_offered: set[Callable[..., Any]] = set()
_compiled: dict[tuple[Any, ...], Any] = {}


def compiled(function: Function) -> Function:
    """Lets kernels call a function, inlined. To Python it stays the plain function that it was."""
    _offer(function, counts_references=True)
    return function


def borrowing(function: Function) -> Function:
    """`compiled`, without counting references to arrays, which can be most of a helper's time.

    The function can make no array and raise only constants. It may return an array only to another
    that is borrowing.
    """
    _offer(function, counts_references=False)
    return function


def _offer(function: Callable[..., Any], *, counts_references: bool) -> None:
    """The first offer of a function stands. Indices are checked in all code but Parlour's own."""
    if function not in _offered:
        _offered.add(function)
        body = _without_keyword_only(function)
        foreign = not function.__module__.startswith("parlour.")
        options = {
            "forceinline": True,  # Without it, games take 1.5 to 2.3 times as long.
            "boundscheck": foreign,
            "_nrt": counts_references,
            "no_cfunc_wrapper": True,
            "pipeline_class": _HelperCompiler,
        }
        overload(function, jit_options=options, strict=False)(lambda *_types, **_named: body)


class _HelperCompiler(Compiler):  # type: ignore[misc]
    """Compiles a helper once, where Numba would do so anew for each kind of caller."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        key = function, tuple(self.state.args), self.state.return_type, self.state.flags.copy()
        if key not in _compiled:
            _compiled[key] = super().compile_extra(function)
        return _compiled[key]._replace(metadata={})  # Each caller writes its timings there.


def _without_keyword_only(function: Callable[..., Any]) -> Callable[..., Any]:
    """Copies a function with its keyword-only arguments made ordinary, as Numba needs."""
    code = function.__code__
    if not code.co_kwonlyargcount:
        return function
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    return FunctionType(code, function.__globals__, None, defaults, function.__closure__)


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls: on first use, without the GIL, cached on disk."""
    return cast(Function, cached_kernel(function, source_key(modules_of(function))))


def native(function: Callable[..., Any], returns: Any, *takes: Any) -> Callable[[Emitter], Emitter]:
    """Declares the LLVM instructions that stand for a plain function in compiled code.

    The decorated function gets Numba's context, an LLVM builder, and the arguments cast to `takes`.
    """

    class Typing(ConcreteTemplate):  # type: ignore[misc]
        key = function
        cases = (returns(*takes),)

    def register(emit: Emitter) -> Emitter:
        infer_global(function, numba.types.Function(Typing))
        lower_builtin(function, *takes)(
            lambda context, builder, _signature, values: emit(context, builder, *values)
        )
        return emit

    return register
