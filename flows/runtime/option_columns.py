"""A game's option as a column."""

import typing

from pydantic.fields import FieldInfo

from parlour.warehouse import literal

_SQL_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE"}


def option_sql(key: str, field: FieldInfo) -> str:
    """Reads an option from `params`, with its own type."""
    kinds = typing.get_args(field.annotation) or [field.annotation]
    kind = next((_SQL_TYPES[kind] for kind in _SQL_TYPES if kind in kinds), "VARCHAR")
    return f"TRY_CAST(params ->> {literal(key)} AS {kind})"
