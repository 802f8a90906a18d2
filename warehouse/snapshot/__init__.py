"""Builds, opens and queries `warehouse.duckdb`."""

from .publishing import opened as opened, publish as publish
from .queries import reading as reading, run_query as run_query
