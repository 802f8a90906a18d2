"""Finds a simulated game in the warehouse. Nothing that is stored is run here."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from parlour.base import BadInput, quoted
from parlour.games.contract import simulation_of
from parlour.tasks import Configuration
from parlour.tasks.plugins import Plugin
from parlour.warehouse import Connection, identifier, literal, named_rows

_MOST_NAMED = 5


@dataclass(frozen=True)
class StoredGame:
    configuration: Configuration
    result: Mapping[str, int] | None
    """None if the game was not kept one by one, or was never finished."""
    games: int
    """How many the configuration has."""


def stored_game(connection: Connection, *, prefix: str, game_index: int) -> StoredGame:
    row = _configuration_row(connection, prefix)
    if row["kind"] != "simulate":
        raise BadInput(f"{row['config_id']} is a solve, which has no games. Try `parlour play`.")
    columns = ", ".join(map(identifier, simulation_of(row["game"]).columns))
    its = f"config_id = {literal(row['config_id'])}"
    played = f"_stored.{identifier(row['game'] + '_played')}()"
    kept = named_rows(
        connection, f"SELECT {columns} FROM {played} WHERE {its} AND game_index = {game_index}"
    )
    failed = named_rows(
        connection, f"SELECT error FROM run_configs WHERE {its} AND error IS NOT NULL"
    )
    if not (kept or failed or game_index < row["games"]):
        has = f"games 0 to {row['games'] - 1:,}" if row["games"] else "no games yet"
        raise BadInput(f"{row['config_id']} has {has}, got {game_index:,}.")
    try:
        configuration = Configuration.from_row(row, _plugins(connection))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise BadInput(f"the record of {row['config_id']} or of its plug-in is damaged.") from None
    return StoredGame(configuration, kept[0] if kept else None, row["games"])


def _configuration_row(connection: Connection, prefix: str) -> dict[str, Any]:
    wanted = f"starts_with(config_id, {literal(prefix.strip().lower())})"
    found = named_rows(
        connection,
        f"""
        SELECT stored.*, games FROM configs
        JOIN _stored.configs() AS stored USING (config_id)
        WHERE {wanted} ORDER BY config_id
        """,
    )
    if not found:
        raise BadInput(
            f"no configuration's id starts with {quoted(prefix)}. To list them: "
            'parlour sql "SELECT config_id, game, label FROM configs"'
        )
    if len(found) > 1:
        named = [f"\n  {row['config_id']}  {row['game']} {row['label']}" for row in found]
        raise BadInput(
            f"{len(found):,} configurations' ids start with {quoted(prefix)}. Give more of it:"
            + "".join(named[:_MOST_NAMED])
            + ("\n  ..." if named[_MOST_NAMED:] else "")
        )
    return found[0]


def _plugins(connection: Connection) -> dict[str, Plugin]:
    sources: dict[str, dict[str, str]] = defaultdict(dict)
    for row in named_rows(connection, "FROM plugins ORDER BY plugin_id, position"):
        sources[row["plugin_id"]][row["file"]] = row["source"]
    return {plugin_id: Plugin(files) for plugin_id, files in sources.items()}
