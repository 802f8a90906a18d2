"""16, 32 or 64 numbers as one value, which compiled code works on with vector instructions.

The width and the order of every sum are fixed here and not left to the compiler, so each processor
gives the same bits. In plain Python a vector is a small array.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import float32, float64, int64, types, uint16
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

from parlour.games.compiler.kernels import native

LANES, HALF_WIDE, WIDE = 16, 32, 64
Vector: TypeAlias = NDArray[Any]
Cells: TypeAlias = NDArray[Any]
"""A flat array of float32, float64 or uint16. The last is read as float64."""


def load(cells: Cells, start: int) -> Vector:
    return cells[start : start + LANES].astype(np.float32 if cells.itemsize == 4 else np.float64)


def load_wide(cells: Cells, start: int) -> Vector:
    """`WIDE` numbers of float32."""
    return cells[start : start + WIDE].copy()


def load_half(cells: Cells, start: int) -> Vector:
    """`HALF_WIDE` numbers of float32."""
    return cells[start : start + HALF_WIDE].copy()


def wide_zeros() -> Vector:
    return np.zeros(WIDE, np.float32)


def multiply_add(vector: Vector, number: float, added: Vector) -> Vector:
    """For wide and half-wide vectors. Compiled, it rounds only once."""
    return (vector.astype(np.float64) * number + added).astype(np.float32)


def store(cells: Cells, start: int, vector: Vector) -> None:
    cells[start : start + len(vector)] = vector


def filled(cells: Cells, number: float) -> Vector:
    """A vector of one number, of the type that `load` gives for these cells."""
    return np.full_like(load(cells, 0), number)


def larger(one: Vector, other: Vector) -> Vector:
    return np.where(one > other, one, other)


def where_above(tested: Vector, limit: Vector, kept: Vector) -> Vector:
    """`kept` where `tested` is above `limit`, and elsewhere 0."""
    return np.where(tested > limit, kept, 0)


def rounded(vector: Vector) -> Vector:
    return np.rint(vector)


def total(vector: Vector) -> float:
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int = LANES) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"Vector({element}, {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, _vector_of(element, kind.lanes))


def _vector_of(element: Any, lanes: int = LANES) -> Any:
    return ir.VectorType(element, lanes)


def _lanes(numbers: Any) -> Any:
    listed = list(numbers)
    return ir.Constant(ir.VectorType(ir.IntType(32), len(listed)), listed)


def _spread(context: Any, builder: Any, kind: VectorType, number: Any) -> Any:
    number = context.cast(builder, number, float64, kind.element)
    empty = _vector_of(number.type, kind.lanes)(None)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _lanes([0] * kind.lanes))


def _intrinsic(builder: Any, name: str, kind: VectorType, *vectors: Any) -> Any:
    name = f"llvm.{name}.v{kind.lanes}f{kind.element.bitwidth}"
    declared = ir.FunctionType(vectors[0].type, [each.type for each in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, declared, name), vectors)


def _declare_access(
    stored: Any, loaded: VectorType, given: VectorType, loader: Callable[..., Vector] = load
) -> None:
    array = types.Array(stored, 1, "C")

    def pointer(context: Any, builder: Any, cells: Any, start: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, cells).data, [start])
        vector = _vector_of(context.get_value_type(stored), loaded.lanes)
        return builder.bitcast(first, vector.as_pointer())

    @native(loader, loaded, array.copy(readonly=loader is not load), int64)
    def _load(context: Any, builder: Any, cells: Any, start: Any) -> Any:
        vector = builder.load(pointer(context, builder, cells, start), align=1)
        is_whole = stored == uint16
        return builder.uitofp(vector, context.get_value_type(loaded)) if is_whole else vector

    @native(store, types.none, array, int64, given)
    def _store(context: Any, builder: Any, cells: Any, start: Any, vector: Any) -> Any:
        if stored == uint16:
            vector = builder.fptoui(vector, _vector_of(ir.IntType(16)))
        builder.store(vector, pointer(context, builder, cells, start), align=1)
        return context.get_dummy_value()


def _declare_filling(stored: Any, loaded: VectorType) -> None:
    @native(filled, loaded, types.Array(stored, 1, "C"), float64)
    def _filled(context: Any, builder: Any, _cells: Any, number: Any) -> Any:
        return _spread(context, builder, loaded, number)


def _declare_operator(kind: VectorType, function: Callable[..., Any], instruction: str) -> None:
    @native(function, kind, kind, kind)
    def _with_vector(_context: Any, builder: Any, one: Any, other: Any) -> Any:
        return getattr(builder, instruction)(one, other)

    @native(function, kind, kind, float64)
    def _with_number(context: Any, builder: Any, one: Any, number: Any) -> Any:
        return getattr(builder, instruction)(one, _spread(context, builder, kind, number))


def _declare_arithmetic(kind: VectorType) -> None:
    for name, instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul"}.items():
        _declare_operator(kind, getattr(operator, name), instruction)
        _declare_operator(kind, getattr(operator, f"i{name}"), instruction)
    _declare_operator(kind, operator.truediv, "fdiv")

    @native(larger, kind, kind, kind)
    def _larger(_context: Any, builder: Any, one: Any, other: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", one, other), one, other)

    @native(where_above, kind, kind, kind, kind)
    def _where_above(_context: Any, builder: Any, tested: Any, limit: Any, kept: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", tested, limit), kept, kept.type(None))

    @native(rounded, kind, kind)
    def _rounded(_context: Any, builder: Any, vector: Any) -> Any:
        return _intrinsic(builder, "rint", kind, vector)

    @native(total, float64, kind)
    def _total(context: Any, builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            low = builder.shuffle_vector(vector, vector, _lanes(range(half)))
            high = builder.shuffle_vector(vector, vector, _lanes(range(half, 2 * half)))
            vector = builder.fadd(low, high)
        number = builder.extract_element(vector, ir.IntType(32)(0))
        return context.cast(builder, number, kind.element, float64)


def _declare_multiply_add(kind: VectorType) -> None:
    @native(multiply_add, kind, kind, float64, kind)
    def _multiply_add(context: Any, builder: Any, vector: Any, number: Any, added: Any) -> Any:
        spread = _spread(context, builder, kind, number)
        triple, _, features = context.codegen().magic_tuple()
        if "+fma" in features or not triple.startswith("x86"):
            return _intrinsic(builder, "fma", kind, vector, spread, added)
        # Most of a net's inputs and activations are 0, and a product with that needs no rounding.
        result = cgutils.alloca_once(builder, vector.type)
        with builder.if_else(builder.fcmp_ordered("==", number, number.type(0))) as (zero, other):
            with zero:
                builder.store(builder.fadd(builder.fmul(vector, spread), added), result)
            with other:
                builder.store(_multiply_add_in_doubles(builder, vector, spread, added), result)
        return builder.load(result)


def _multiply_add_in_doubles(builder: Any, *singles: Any) -> Any:
    """Gives the bits of a fused multiply-add, where LLVM would call a slow function for each lane.

    The product is exact in float64. The sum is rounded to odd: cut towards zero, with its last bit
    set if anything was lost. Rounding that to float32 is the same as rounding the exact sum.
    """
    lanes = singles[0].type.count
    doubles, words = _vector_of(ir.DoubleType(), lanes), _vector_of(ir.IntType(64), lanes)
    one, other, added = (builder.fpext(each, doubles) for each in singles)
    product = builder.fmul(one, other)
    nearest = builder.fadd(product, added)
    taken = builder.fsub(nearest, product)  # Knuth's two-sum finds exactly what rounding lost.
    lost = builder.fadd(
        builder.fsub(product, builder.fsub(nearest, taken)), builder.fsub(added, taken)
    )
    outwards = builder.fmul(lost, nearest)
    is_too_far, is_short = (builder.fcmp_ordered(way, outwards, doubles(None)) for way in "<>")
    cut = builder.add(builder.bitcast(nearest, words), builder.sext(is_too_far, words))
    odd = builder.or_(cut, builder.zext(builder.or_(is_too_far, is_short), words))
    return builder.fptrunc(builder.bitcast(odd, doubles), singles[0].type)


_SINGLES, _DOUBLES = VectorType(float32), VectorType(float64)
_HALF_WIDE, _WIDE = VectorType(float32, HALF_WIDE), VectorType(float32, WIDE)
for _stored, _loaded in ((float32, _SINGLES), (float64, _DOUBLES), (uint16, _DOUBLES)):
    _declare_access(_stored, _loaded, _SINGLES if _stored == uint16 else _loaded)
    _declare_filling(_stored, _loaded)
for _kind, _loader in ((_HALF_WIDE, load_half), (_WIDE, load_wide)):
    _declare_access(float32, _kind, _kind, _loader)
    _declare_multiply_add(_kind)
for _kind in (_SINGLES, _DOUBLES, _WIDE):
    _declare_arithmetic(_kind)


@native(wide_zeros, _WIDE)
def _wide_zeros(context: Any, _builder: Any) -> Any:
    return context.get_value_type(_WIDE)(None)
