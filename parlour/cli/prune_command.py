"""The command `prune`."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import BadInput, counted, quoted, tell, unknown
from parlour.cli.output import Destination, with_destination
from parlour.warehouse import PLAYED_VERSION

if TYPE_CHECKING:
    from parlour.warehouse import Connection, Workspace


@with_destination
def prune(
    destination: Destination,
    config_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[CONFIG_ID]...", help="Ids, or how they begin.")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="All of this game.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every configuration.")] = False,
    lost: Annotated[
        bool, typer.Option("--lost", help="Those of which files have gone missing.")
    ] = False,
    games_only: Annotated[
        bool, typer.Option("--games-only", help="Only per-game rows: summaries stay whole.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Free disk: list, ask, and remove. With nothing chosen, what is no longer current."""
    from parlour.base import total
    from parlour.results import read_results, stored_game
    from parlour.tasks.keys import plain_name
    from parlour.warehouse.files import games_kept, stored_games_kinds

    place = destination.workspace
    stored = read_results(place, partial(_stored, lost=lost))
    game = game and (stored_game(place, game) or plain_name(game))
    chosen = _chosen(stored, config_ids or [], game, everything or lost)
    with place.locked():
        held = games_kept(place, stored_games_kinds(place))
    kept = {config_id: total(spans) for config_id, spans in held.items()}
    chosen = [row for row in chosen if not games_only or row["config_id"] in kept]
    if not chosen:
        destination.say(f"Nothing to remove. Results take {_in_words(_size(place))}.")
        destination.say("Choose by CONFIG_ID, --game or --all, perhaps with --games-only.")
        return

    rows = [(*list(row.values())[:4], kept.get(row["config_id"])) for row in chosen]
    what = counted(len(chosen), "configuration")
    what = f"the per-game rows of {what}" if games_only else f"{what} and all their results"
    destination.show_rows("To remove", ["id", "game", "label", "games", "per-game rows"], rows)
    if not games_only and (needed := _still_played(stored, chosen)):
        tell(f"Games that stay were played by {', '.join(sorted(needed))}, and will not replay.")
    if not yes:
        tell(f"Remove {what}? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            destination.say("Nothing was removed.")
            return
    destination.say(f"Removed {what}, which freed {_remove(place, chosen, games_only=games_only)}.")
    if games_only:
        destination.say("A run that asks for them plays them again, unless it sets keep_games = 0.")


def _stored(connection: Connection, *, lost: bool) -> list[dict[str, Any]]:
    """The configurations to choose from. A lost one may have nothing left but its id."""
    from parlour.warehouse import named_rows

    losses = "RIGHT JOIN (SELECT DISTINCT config_id FROM _stored.losses) USING (config_id)"
    query = f"""
        SELECT config_id, game, label, games, is_current OR config_id IN (
            SELECT config_id FROM head_to_head JOIN standings USING (tournament_id)
            WHERE standings.is_current
        ) AS is_current, params
        FROM configs {losses if lost else ""}
        ORDER BY game, label
    """
    return named_rows(connection, query)


def _chosen(
    stored: Sequence[dict[str, Any]], prefixes: Sequence[str], game: str | None, everything: bool
) -> list[dict[str, Any]]:
    from parlour.games.contract import known_games

    games = dict.fromkeys(row["game"] for row in stored if row["game"])
    if game and game not in games:
        raise unknown("stored game", game, games)
    rows = [row for row in stored if game in (None, row["game"])]
    for prefix in prefixes:
        count = sum(row["config_id"].startswith(prefix) for row in rows)
        if count != 1:
            raise BadInput(
                f"{quoted(prefix)} begins the ids of {count} configurations, not of one."
            )
    if prefixes:
        return [row for row in rows if row["config_id"].startswith(tuple(prefixes))]
    if game or everything:
        return rows
    # Whether the results of a game that is not installed are current cannot be known.
    for absent in games.keys() - known_games().keys():
        tell(f"Sparing {absent}, which is not installed. To remove its results: --game {absent}")
    chosen = [row for row in rows if row["game"] in known_games() and not row["is_current"]]
    while needed := _still_played(stored, chosen):
        chosen = [row for row in chosen if row["config_id"] not in needed]
    return chosen


def _still_played(stored: Sequence[dict[str, Any]], chosen: Sequence[dict[str, Any]]) -> set[str]:
    """The ids of the chosen solves and trainings that played in a configuration that stays."""
    going = {row["config_id"] for row in chosen}
    params = "".join(row["params"] or "" for row in stored if row["config_id"] not in going)
    return going & {version.partition(":")[0] for version in re.findall(PLAYED_VERSION, params)}


def _remove(place: Workspace, chosen: Sequence[dict[str, Any]], *, games_only: bool) -> str:
    from parlour.results import catalog_of
    from parlour.warehouse import is_held, run_locks
    from parlour.warehouse.files import prune_files
    from parlour.warehouse.snapshot import publish

    with place.locked():
        if any(map(is_held, run_locks(place))):
            raise BadInput("a run is under way in this workspace. Prune when it has ended.")
        before = _size(place)
        prune_files(place, {row["config_id"] for row in chosen}, games_only=games_only)
        publish(place, catalog_of(place))
        return _in_words(max(0, before - _size(place)))


def _size(place: Workspace) -> int:
    from parlour.warehouse.files import plugin_data_files

    files = [*place.results.rglob("*.parquet"), *plugin_data_files(place)]
    return sum(file.stat().st_size for file in files)


def _in_words(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)
