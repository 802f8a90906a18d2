"""Sets a user's query up so that DuckDB itself refuses to write anything for it.

The snapshot is attached read-only, which leaves files and settings. Settings are locked. A query
that may open files is run as a subquery, in which DuckDB allows no statement that writes. Any other
runs with no access to files at all.
"""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import duckdb
from duckdb import StatementType

from parlour.base import BadInput
from parlour.warehouse import Connection, literal
from parlour.warehouse.snapshot.contents import as_pattern

# A PIVOT is parsed as MULTI.
_READING = {"SELECT", "EXPLAIN", "PRAGMA", "CALL", "MULTI"}
_SEALED_MEMORY = "1GB"


def checked_statement(sql: str, why_not: str) -> duckdb.Statement:
    """Parses a query, and refuses at once what is plainly not one, with `why_not` as the reason."""
    statements = duckdb.extract_statements(sql)
    if len(statements) != 1:
        raise BadInput(f"give one query, not {len(statements)}.")
    statement: duckdb.Statement = statements[0]
    if (kind := _explained(statement)[1].type.name) not in _READING:
        raise BadInput(f"this is a {kind} statement, and {why_not}")
    return statement


def confine(connection: Connection, statement: duckdb.Statement, only: Path | None = None) -> str:
    """Locks a connection down for a statement, and gives the SQL to run on it.

    With `only`, it can open no file outside that folder, and has a limit on its memory.
    """
    explain, query = _explained(statement)
    subquery = _as_subquery(query)
    if only:
        connection.execute(f"SET temp_directory = ''; SET memory_limit = '{_SEALED_MEMORY}'")
    if only and subquery:
        folders = ", ".join(map(literal, {str(only), as_pattern(only)}))
        connection.execute(f"SET allowed_directories = [{folders}]")
    if only or subquery is None:
        connection.execute("SET enable_external_access = false")
    connection.execute("SET lock_configuration = true")
    return statement.query if subquery is None else explain + subquery


def rehearsal(statement: duckdb.Statement) -> str | None:
    """Gives SQL that opens a statement's files but returns no row, or None if it gets no files."""
    subquery = _as_subquery(_explained(statement)[1])
    return subquery and f"{subquery} LIMIT 0"


def _as_subquery(statement: duckdb.Statement) -> str | None:
    """The statement as a subquery, or None if that would not hold it."""
    tokens = _tokens(statement.query)
    while tokens[-1].startswith(";"):
        tokens.pop()
    # DuckDB runs part of a PIVOT, and this function's argument, as statements in their own right.
    is_pivot_with_copy = statement.type == StatementType.MULTI and any(
        re.match(r"(?i)copy\b", token) for token in tokens
    )
    if is_pivot_with_copy or "json_execute_serialized_sql" in statement.query.lower():
        return None
    if statement.type == StatementType.CALL:
        tokens[0] = "FROM "
    elif re.match(r"(?i)PRAGMA\s+(table_info|show)\s*\(", "".join(tokens)):
        tokens[0] = "FROM pragma_"  # These two open the files behind a view.
    with suppress(duckdb.ParserException):
        subquery = f"FROM ({''.join(tokens)}\n)"
        duckdb.extract_statements(subquery)
        return subquery
    return None


def _explained(statement: duckdb.Statement) -> tuple[str, duckdb.Statement]:
    """Splits off any EXPLAIN and its options, since EXPLAIN ANALYZE runs what follows."""
    if statement.type == StatementType.EXPLAIN:
        tokens = _tokens(statement.query)
        for count in range(1, len(tokens)):
            with suppress(duckdb.ParserException):
                more, inner = _explained(duckdb.extract_statements("".join(tokens[count:]))[0])
                return "".join(tokens[:count]) + more, inner
    return "", statement


def _tokens(sql: str) -> list[str]:
    """Splits SQL into tokens, each with the space and comments after it."""
    text = sql.encode()
    starts = [start for start, kind in duckdb.tokenize(sql) if kind != duckdb.token_type.comment]
    return [text[start:end].decode() for start, end in pairwise([*starts, len(text)])]
