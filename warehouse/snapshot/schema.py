"""Creates the snapshot's tables, macros and views, with no rows."""

from collections.abc import Mapping, Sequence

from parlour.warehouse import BUNDLE_KINDS, RECORD_KINDS, RUN_COLUMNS, TEXT, WHOLE, Connection
from parlour.warehouse import identifier, literal
from parlour.warehouse.views import MACROS, Catalog, View

_PRIVATE = "Private, and may change in any release. Query the views in main."


FACTS = {
    "runs": RUN_COLUMNS,
    "amounts": {"config_id": TEXT, "amount": WHOLE},
    "revisions": {"kind": TEXT, "game": TEXT, "today": WHOLE, "has_exact": "BOOLEAN"},
    "current_solves": {"config_id": TEXT, "is_best": "BOOLEAN"},
    "outdated_plugins": {"plugin_ids": f"{TEXT}[]"},
    "lasting": {"version": TEXT},
    "superseded": {"config_id": TEXT},
    "losses": {"folder": TEXT, "config_id": TEXT, "what": TEXT},
}


def create_schema(connection: Connection, catalog: Catalog) -> None:
    """Gives each kind a table macro in `_stored`, over a table or for now over nothing."""
    connection.execute(f"BEGIN; CREATE SCHEMA _stored; {MACROS}")
    copied = {kind.name: kind.snapshot_columns for kind in RECORD_KINDS}
    copied |= {f"{k.name}_{name}": k.tables[name] for k in BUNDLE_KINDS for name in k.copied}
    for name, columns in copied.items():
        _add_table(connection, f"{name}_rows", columns)
        connection.execute(f"CREATE MACRO _stored.{name}() AS TABLE FROM _stored.{name}_rows")
    linked = {f"{k.name}_{name}": k.tables[name] for k in BUNDLE_KINDS for name in k.linked}
    linked |= {f"{game.name}_played": game.kind.columns for game in catalog.simulated}
    for name, columns in linked.items():
        connection.execute(f"CREATE MACRO _stored.{name}() AS TABLE {no_rows(columns)}")
    for name, columns in FACTS.items():
        _add_table(connection, name, columns)
    _add_views(connection, catalog.views)
    connection.execute("COMMIT")


def no_rows(columns: Mapping[str, str]) -> str:
    typed = ", ".join(f"NULL::{kind} AS {identifier(name)}" for name, kind in columns.items())
    return f"SELECT {typed} WHERE false"


def _add_table(connection: Connection, name: str, columns: Mapping[str, str]) -> None:
    connection.execute(f"CREATE TABLE _stored.{name} AS {no_rows(columns)}")
    _comment(connection, "TABLE", f"_stored.{name}", _PRIVATE, dict.fromkeys(columns, _PRIVATE))


def _add_views(connection: Connection, views: Sequence[View]) -> None:
    usual: dict[str, str] = {}
    for view in views:
        name = identifier(view.name)
        if view.arguments is not None:
            connection.execute(f"CREATE MACRO {name}({view.arguments}) AS TABLE {view.sql}")
            connection.execute(f"COMMENT ON MACRO TABLE {name} IS {literal(view.comment)}")
            continue
        connection.execute(f"CREATE VIEW {name} AS {view.sql}")
        known = {**usual, **view.columns}
        usual = {**view.columns, **usual}
        columns = connection.sql(f"FROM {name}").columns
        comments = {column: known[column] for column in columns if column in known}
        _comment(connection, "VIEW", name, view.comment, comments)


def _comment(
    connection: Connection, kind: str, name: str, comment: str, columns: Mapping[str, str]
) -> None:
    statements = [f"COMMENT ON {kind} {name} IS {literal(comment)}"]
    statements += [
        f"COMMENT ON COLUMN {name}.{identifier(column)} IS {literal(text)}"
        for column, text in columns.items()
    ]
    connection.execute(";".join(statements))
