"""Reads and writes a struct in Apache Thrift's compact protocol, as Parquet's footers use it.

Arrow can read a footer, but cannot change where it says that pages lie.
"""

from dataclasses import dataclass
from io import BytesIO
from typing import Any, TypeAlias

TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, STRUCT = *range(1, 10), 12
_WIDTHS = {TRUE: 1, FALSE: 1, BYTE: 1, DOUBLE: 8}
"""Of the types whose values are kept as their bytes. A boolean has a byte only in a list."""
_LONG_LIST = 15


@dataclass(slots=True)
class Field:
    type: int
    value: Any
    """None for a boolean, which its type says. Else an int, bytes, `Items` or a `Struct`."""


@dataclass(slots=True)
class Items:
    type: int
    values: list[Any]


Struct: TypeAlias = dict[int, Field]
"""Fields, by their numbers."""


def read_struct(source: BytesIO) -> Struct:
    struct, number = {}, 0
    while header := _take(source, 1)[0]:
        step, type_ = divmod(header, 16)
        number = number + step if step else _read(source, I16)
        struct[number] = Field(type_, None if type_ in (TRUE, FALSE) else _read(source, type_))
    return struct


def struct_bytes(struct: Struct) -> bytes:
    written, last = bytearray(), 0
    for number, field in struct.items():
        if 0 < number - last < 16:
            written.append(16 * (number - last) + field.type)
        else:
            written += bytes([field.type]) + _bytes(number, I16)
        written += b"" if field.value is None else _bytes(field.value, field.type)
        last = number
    return bytes(written) + b"\0"


def _read(source: BytesIO, type_: int) -> Any:
    if type_ in (I16, I32, I64):
        zigzag = _read_varint(source)  # 0, -1, 1, -2, ... are written as 0, 1, 2, 3, ...
        return (zigzag >> 1) ^ -(zigzag & 1)
    if type_ == STRUCT:
        return read_struct(source)
    if type_ == LIST:
        count, of_items = divmod(_take(source, 1)[0], 16)
        count = _read_varint(source) if count == _LONG_LIST else count
        return Items(of_items, [_read(source, of_items) for _ in range(count)])
    if type_ == BINARY:
        return _take(source, _read_varint(source))
    if type_ in _WIDTHS:
        return _take(source, _WIDTHS[type_])
    raise ValueError(f"its footer has a value of the unknown type {type_}")


def _bytes(value: Any, type_: int) -> bytes:
    if type_ in (I16, I32, I64):
        return _varint((value << 1) ^ (value >> 63))
    if type_ == STRUCT:
        return struct_bytes(value)
    if type_ == LIST:
        count = len(value.values)
        header = bytes([16 * min(count, _LONG_LIST) + value.type])
        header += _varint(count) if count >= _LONG_LIST else b""
        return header + b"".join(_bytes(each, value.type) for each in value.values)
    return _varint(len(value)) + bytes(value) if type_ == BINARY else bytes(value)


def _read_varint(source: BytesIO) -> int:
    """Reads seven bits from each byte, lowest first. A byte's top bit says that more follow."""
    number = shift = 0
    while (byte := _take(source, 1)[0]) >= 128:
        number |= (byte - 128) << shift
        shift += 7
    return number | byte << shift


def _varint(number: int) -> bytes:
    written = bytearray()
    while number >= 128:
        written.append(128 + number % 128)
        number >>= 7
    return bytes([*written, number])


def _take(source: BytesIO, count: int) -> bytes:
    if len(taken := source.read(count)) < count:
        raise ValueError("its footer is cut short")
    return taken
