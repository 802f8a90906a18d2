"""Compiles a helper only as far as inlining it needs.

Numba treats a helper as a program of its own: it makes machine code of it, which nothing calls, and
compiles it anew for each kind of caller. Both are left out here, as they only take time.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_compiled: dict[tuple[Any, ...], Any] = {}


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Numba's compiler, for functions that only other compiled functions call."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state = self.state
        key = function, tuple(state.args), state.return_type, state.flags.copy()
        if key not in _compiled:
            state.library = _InlinedLibrary(state.targetctx.codegen(), function.__qualname__)
            _compiled[key] = super().compile_extra(function)
        return _compiled[key]._replace(metadata={})  # Each caller writes its timings there.


class _InlinedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper's optimised LLVM code, which its callers link in."""

    def _optimize_functions(self, module: Any) -> None:
        """Does as Numba does, but builds no passes for the functions that are only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _finalize_final_module(self) -> None:
        """Keeps the code for linking, and loads only the variables that Numba goes on to set."""
        self._finalized = True
        variables = self._get_module_for_linking().global_variables
        environments = [str(each) for each in variables if "NumbaEnv" in each.name]
        empty = str(self._codegen._create_empty_module(self.name))
        self._final_module = binding.parse_assembly("\n".join([empty, *environments]))
        super()._finalize_final_module()
