"""`prune`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import BadInput, counted, print_sheet, quoted, say, tell
from parlour.cli import arguments
from parlour.flows.runtime import workspace_at

if TYPE_CHECKING:
    from parlour.warehouse import Workspace


def prune(
    config_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[CONFIG_ID]...", help="Ids, or how they begin.")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="All of this game.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every configuration.")] = False,
    games_only: Annotated[
        bool, typer.Option("--games-only", help="Only per-game rows: summaries stay whole.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    workspace: arguments.Workspace = None,
) -> None:
    """Free disk: list, ask, and remove. With nothing chosen, what is no longer current."""
    from parlour.base import sheet_of
    from parlour.flows.runtime import catalog
    from parlour.tasks.sweeps import plain_name
    from parlour.warehouse import named_rows, reading
    from parlour.warehouse.files import kept_games, total

    place = workspace_at(workspace)
    query = "SELECT config_id, game, label, games, is_current FROM configs ORDER BY game, label"
    stored = reading(place, catalog(), lambda connection: named_rows(connection, query))
    chosen = _chosen(stored, config_ids or [], game and plain_name(game), everything)
    with place.locked():
        kept = {config_id: total(spans) for config_id, spans in kept_games.kept(place).items()}
    chosen = [row for row in chosen if not games_only or row["config_id"] in kept]
    if not chosen:
        say(f"Nothing to remove. Results take {_in_words(_size(place))}.")
        say("Choose what to remove by CONFIG_ID, --game or --all, perhaps with --games-only.")
        return

    rows = [(*list(row.values())[:4], kept.get(row["config_id"])) for row in chosen]
    what = counted(len(chosen), "configuration")
    what = f"the per-game rows of {what}" if games_only else f"{what} and all their results"
    print_sheet(sheet_of("To remove", ["id", "game", "label", "games", "per-game rows"], rows))
    if not yes:
        tell(f"Remove {what}? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            say("Nothing was removed.")
            return
    say(f"Removed {what}, which freed {_remove(place, chosen, games_only=games_only)}.")
    if games_only:
        say("A run that asks for them plays them again, unless it sets keep_games = 0.")


def _chosen(
    stored: Sequence[dict[str, Any]], prefixes: Sequence[str], game: str | None, everything: bool
) -> list[dict[str, Any]]:
    from parlour.base import unknown

    games = dict.fromkeys(row["game"] for row in stored)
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
    return [row for row in rows if game or everything or not row["is_current"]]


def _remove(place: Workspace, chosen: Sequence[dict[str, Any]], *, games_only: bool) -> str:
    from parlour.flows.runtime import catalog
    from parlour.warehouse import publish, run_records
    from parlour.warehouse.files import upkeep

    with place.locked():
        if any(map(run_records.is_held, place.runs.glob("*.lock"))):
            raise BadInput("a run is under way in this workspace. Prune when it has ended.")
        before = _size(place)
        upkeep.drop(place, {row["config_id"] for row in chosen}, games_only=games_only)
        publish(place, catalog())
        return _in_words(max(0, before - _size(place)))


def _size(place: Workspace) -> int:
    return sum(file.stat().st_size for file in place.results.rglob("*.parquet"))


def _in_words(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)
