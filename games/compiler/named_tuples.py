"""Has compiled code pass Parlour's named tuples whole. Importing this module is all that it takes.

Numba takes a tuple apart for each call, and to count references. A view has some sixty numbers in
it, so that would be most of the code that Numba writes, only for LLVM to remove it.
"""

from typing import Any

from numba import types
from numba.extending import models, register_model


class _WholeTuple(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, _builder: Any, value: Any) -> Any:
        return value

    get_return_type = get_argument_type
    from_argument = as_return = from_return = as_argument

    def traverse(self, builder: Any) -> list[Any]:
        """Gives only the members that have references to count."""
        members = zip(super().traverse(builder), self.inner_models(), strict=True)
        return [member for member, model in members if model.contains_nrt_meminfo()]


@register_model(types.NamedTuple)  # type: ignore[untyped-decorator]
def _model_of(manager: Any, kind: Any) -> Any:
    is_ours = kind.instance_class.__module__.startswith("parlour.")
    return (_WholeTuple if is_ours else models.TupleModel)(manager, kind)
