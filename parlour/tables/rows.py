"""A query's rows, and their values as text."""

import json
import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from parlour.warehouse import Connection


class Rows:
    """A query's result, which is fetched as it is read."""

    def __init__(self, connection: Connection, query: str) -> None:
        self._cursor = connection.execute(query)
        self.columns = [column[0] for column in self._cursor.description or ()]
        self.types = [str(column[1]) for column in self._cursor.description or ()]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        while batch := self._cursor.fetchmany(2048):
            yield from batch


def as_text(value: object) -> str:
    if isinstance(value, bool | list | dict | tuple):
        return json.dumps(jsonable(value), ensure_ascii=False)
    return "" if value is None else str(value)


def jsonable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
