"""Teaches Numba `Cards`, as a 128-bit integer. Importing this module is all that it takes."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import boolean, int64, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_constant
from numba.extending import NativeValue, as_numba_type, box, models, register_model, typeof_impl
from numba.extending import unbox

from parlour.games.compiler import native
from parlour.games.the_game.rules import cards
from parlour.games.the_game.rules.cards import CARD_BITS, FAR, Cards

BITS = ir.IntType(128)
WORD = ir.IntType(64)


class CardsIteratorType(types.SimpleIteratorType):  # type: ignore[misc]
    """Points to the cards that are still to come."""


class CardsType(types.IterableType):  # type: ignore[misc]
    iterator_type = CardsIteratorType("iter(Cards)", int64)


CARDS = CardsType("Cards")


def _unbox(_type: Any, cards: Any, c: Any) -> Any:
    """Converts from Python. Python hands over an integer 64 bits at a time."""
    bits, width = c.pyapi.object_getattr_string(cards, "_bits"), c.pyapi.long_from_long(WORD(64))
    upper = c.pyapi.number_rshift(bits, width)
    masked = cgutils.get_or_insert_function(
        c.builder.module, ir.FunctionType(WORD, [c.pyapi.pyobj]), "PyLong_AsUnsignedLongLongMask"
    )
    low, high = (c.builder.zext(c.builder.call(masked, [half]), BITS) for half in (bits, upper))
    for temporary in (bits, width, upper):
        c.pyapi.decref(temporary)
    return NativeValue(c.builder.or_(low, c.builder.shl(high, BITS(64))))


def _from_halves(low: int, high: int) -> Cards:
    return cards.from_bits(high << 64 | low)


def _box(_type: Any, cards: Any, c: Any) -> Any:
    halves = [
        c.pyapi.long_from_ulonglong(c.builder.trunc(half, WORD))
        for half in (cards, c.builder.lshr(cards, BITS(64)))
    ]
    join = c.pyapi.unserialize(c.pyapi.serialize_object(_from_halves))
    boxed = c.pyapi.call_function_objargs(join, halves)
    for temporary in (join, *halves):
        c.pyapi.decref(temporary)
    return boxed


def _start_iterating(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return cgutils.alloca_once_value(builder, values[0])


def _next_card(_context: Any, builder: Any, _signature: Any, values: Any, result: Any) -> None:
    rest = builder.load(values[0])
    result.set_valid(_any(builder, rest))
    result.yield_(_lowest(builder, rest))
    # Subtracting one flips the lowest set bit and all below it, so `&` clears just that bit.
    builder.store(builder.and_(rest, builder.sub(rest, BITS(1))), values[0])


register_model(CardsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, BITS))
register_model(CardsIteratorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, BITS.as_pointer())
)
as_numba_type.register(Cards, CARDS)
typeof_impl.register(Cards)(lambda _value, _context: CARDS)
lower_constant(CardsType)(lambda _context, _builder, _type, cards: BITS(cards._bits))
unbox(CardsType)(_unbox)
box(CardsType)(_box)
lower_builtin("getiter", CardsType)(_start_iterating)
lower_builtin("iternext", CardsIteratorType)(iternext_impl(RefType.UNTRACKED)(_next_card))


def _real(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, BITS(CARD_BITS))


def _any(builder: Any, cards: Any) -> Any:
    return builder.icmp_unsigned("!=", cards, BITS(0))


def _without(builder: Any, cards: Any, others: Any) -> Any:
    return builder.and_(cards, builder.not_(others))


def _lowest(builder: Any, cards: Any) -> Any:
    zeros = builder.trunc(builder.cttz(cards, cgutils.true_bit), WORD)
    return builder.select(_any(builder, cards), zeros, WORD(FAR))


def _highest(builder: Any, cards: Any) -> Any:
    zeros = builder.trunc(builder.ctlz(cards, cgutils.true_bit), WORD)
    return builder.select(_any(builder, cards), builder.sub(WORD(127), zeros), WORD(-FAR))


def _mirrored(builder: Any, cards: Any) -> Any:
    """Mirrors a set. Reversing takes bit n to 127 - n, which is 26 places above 101 - n."""
    return builder.lshr(builder.bitreverse(cards), BITS(26))


def _looked_up(function: Callable[[int], Cards]) -> Callable[[Any, Any], Any]:
    """Reads a function of a number from a table, which is quicker than shifting 128 bits."""
    last = 127  # So a number that is known to have seven bits needs no check.
    sets = ir.Constant.literal_array([BITS(function(n)._bits) for n in range(last + 1)])
    name = f"parlour.cards.{function.__name__}"

    def emit(builder: Any, number: Any) -> Any:
        table = builder.module.globals.get(name) or cgutils.global_constant(builder, name, sets)
        number = builder.select(builder.icmp_unsigned(">", number, WORD(last)), WORD(last), number)
        return builder.load(builder.gep(table, [WORD(0), number], inbounds=True))

    return emit


_only = _looked_up(cards.only)


def _define(functions: list[Any], signature: Any, emit: Callable[..., Any]) -> None:
    for function in functions:
        register = native(function, signature.return_type, *signature.args)
        register(lambda _context, builder, *values: emit(builder, *values))


_define([operator.and_, operator.iand], CARDS(CARDS, CARDS), lambda b, x, y: b.and_(x, y))
_define([operator.or_, operator.ior], CARDS(CARDS, CARDS), lambda b, x, y: b.or_(x, y))
_define([operator.sub, operator.isub], CARDS(CARDS, CARDS), _without)
_define([operator.eq], boolean(CARDS, CARDS), lambda b, x, y: b.icmp_unsigned("==", x, y))
_define([operator.ne], boolean(CARDS, CARDS), lambda b, x, y: b.icmp_unsigned("!=", x, y))
_define([bool, operator.truth], boolean(CARDS), _any)
_define([operator.not_], boolean(CARDS), lambda b, x: b.not_(_any(b, x)))
_define([operator.contains], boolean(CARDS, int64), lambda b, x, n: _any(b, b.and_(x, _only(b, n))))
_define([len], int64(CARDS), lambda b, x: b.trunc(b.ctpop(x), WORD))
_define([cards.only], CARDS(int64), _only)
_define([cards.above], CARDS(int64), _looked_up(cards.above))
_define([cards.below], CARDS(int64), _looked_up(cards.below))
_define([cards.lowest], int64(CARDS), _lowest)
_define([cards.highest], int64(CARDS), _highest)
_define([cards.ten_higher], CARDS(CARDS), lambda b, x: _real(b, b.shl(x, BITS(10))))
_define([cards.ten_lower], CARDS(CARDS), lambda b, x: _real(b, b.lshr(x, BITS(10))))
_define([cards.mirrored], CARDS(CARDS), _mirrored)
