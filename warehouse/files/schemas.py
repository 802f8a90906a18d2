"""Gives tables the columns and types that their kind declares."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from parlour.base import storable
from parlour.warehouse import REAL, TEXT, TIME, WHOLE, Columns

_TYPES = {
    TEXT: pa.string(),
    WHOLE: pa.int64(),
    REAL: pa.float64(),
    TIME: pa.timestamp("us", "UTC"),
    "JSON": pa.string(),
    "BOOLEAN": pa.bool_(),
    "BLOB": pa.binary(),
}


def schema_of(columns: Columns) -> pa.Schema:
    return pa.schema({name: _arrow_type(kind) for name, kind in columns.items()})


def conformed(table: pa.Table, columns: Columns) -> pa.Table:
    """The table with just these columns and types, whatever Arrow or DuckDB inferred for it."""
    schema = schema_of(columns)
    return table if table.schema == schema else table.select(schema.names).cast(schema)


def filled_in(table: pa.Table, columns: Columns) -> pa.Table:
    """`conformed`, for rows that lack some columns, as an older file does. Those are null."""
    for name in columns.keys() - set(table.column_names):
        table = table.append_column(name, pa.nulls(len(table)))
    return conformed(table, columns)


def table_of(rows: Sequence[Mapping[str, object]], columns: Columns) -> pa.Table:
    values = {name: [_storable(row[name]) for row in rows] for name in columns}
    return pa.table(values, schema_of(columns))


def _arrow_type(kind: str) -> pa.DataType:
    return pa.list_(_arrow_type(kind[:-2])) if kind.endswith("[]") else _TYPES[kind]


def _storable(value: object) -> object:
    return storable(value) if isinstance(value, str) else value
