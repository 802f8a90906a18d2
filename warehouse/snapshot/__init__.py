"""Builds, opens and queries `warehouse.duckdb`."""

from .publishing import opened as opened
from .publishing import publish as publish
from .queries import reading as reading
from .queries import run_query as run_query
