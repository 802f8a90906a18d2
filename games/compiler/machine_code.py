"""Makes machine code of a kernel in one go, with all its helpers linked in.

Numba treats each helper as a program of its own: it optimises it together with all that it calls,
and makes machine code that nothing uses. A helper five calls deep is then optimised six times.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target


@contextmanager
def machine_code_on_demand() -> Iterator[None]:
    """Applies to all that is compiled inside, even Numba's own `np.zeros`."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()  # Numba's runtime must be built in the usual way.
        codegen = cpu_target.target_context.codegen()
        usual, codegen._library_class = codegen._library_class, _LazyLibrary
        try:
            yield
        finally:
            codegen._library_class = usual


class _LazyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """One function's LLVM code, which is linked and built only if its machine code is asked for."""

    _final_module: Any

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self._unbuilt = set[str]()
        """The names of the functions that it defines, until it is built."""
        self._environments = set[str]()

    def add_ir_module(self, module: ir.Module) -> None:
        for function in (each for each in module.functions if each.blocks):
            self._unbuilt.add(function.name)
            if module.name == "wrapper":  # It only turns Python's objects into arguments.
                function.attributes.add("optnone")
                function.attributes.add("noinline")
        self._environments |= {str(v) for v in module.global_values if "NumbaEnv" in v.name}
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Does as Numba does, but builds no passes for the functions that are only declared."""
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def finalize(self) -> None:
        """Loads only the variables that Numba goes on to set."""
        self._reload_init.update(*(each._reload_init for each in self._linking_libraries))
        empty = str(self._codegen._create_empty_module(self.name))
        self._codegen._add_module(binding.parse_assembly("\n".join([empty, *self._environments])))
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> Any:
        if name in self._unbuilt:
            self._build()
        return super().get_pointer_to_function(name)

    def serialize_using_object_code(self) -> Any:
        self._build()
        return super().serialize_using_object_code()

    def _get_module_for_linking(self) -> Any:
        """Gives it whole, to a caller that Numba builds in its usual way."""
        self._build()
        return super()._get_module_for_linking()

    def _build(self) -> None:
        self._ensure_finalized()
        if self._unbuilt:
            module = self._final_module.clone()
            for library in reversed(_callees(self, {})):  # The linker takes only what is called.
                module.link_in(JITCodeLibrary._get_module_for_linking(library), preserve=True)
            _optimise(module, self._codegen._tm)
            self._final_module, self._shared_module, self._unbuilt = module, None, set()
            self._finalize_final_module()


def _callees(caller: Any, found: dict[Any, None]) -> dict[Any, None]:
    """Adds each library that an unbuilt one needs, after those that it needs in turn."""
    for library in caller._linking_libraries if getattr(caller, "_unbuilt", None) else ():
        if library not in found:
            _callees(library, found)[library] = None
    return found


def _optimise(module: Any, machine: Any) -> None:
    """Inlines the helpers, drops the counting of references that cancels out, and optimises.

    Unless a loop's length is known, its body is not copied. Copies make the code three times as
    slow to build, and loops over a few dice or cards gain nothing by them.
    """
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    tuning.loop_interleaving = False
    binding.set_option("parlour", "-unroll-runtime=false")
    first = binding.create_new_module_pass_manager()
    first.add_always_inliner_pass()
    first.add_global_dead_code_eliminate_pass()
    first.add_sroa_pass()
    first.add_instruction_combine_pass()
    first.add_simplify_cfg_pass()
    first.add_refprune_pass()
    first.run(module, binding.create_pass_builder(machine, tuning))
    builder = binding.create_pass_builder(machine, tuning)
    second = builder.getModulePassManager()
    second.add_refprune_pass()
    second.run(module, builder)
    module.verify()
