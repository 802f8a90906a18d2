"""Reads a sweep: from a file, or from the keys of a single block."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted, storable, unknown, without_secrets
from parlour.games.contract import CarriedGame, all_games
from parlour.tasks import Block
from parlour.tasks.comparisons import Comparison, Contest, Written
from parlour.tasks.keys import axis, by_name, duration, game_name, located, parse_toml, read_text
from parlour.tasks.keys import whole_number, with_strategy
from parlour.tasks.sweeps.kinds import BLOCK_KINDS
from parlour.tasks.sweeps.notifying import NOTIFY_KEYS, notifying_in
from parlour.tasks.sweeps.sweep import Sweep, goals_of
from parlour.tasks.sweeps.sweep_text import text_of_document, text_of_file


def read_sweep(file: Path, shown_as: str | None = None) -> Sweep:
    shown_as = shown_as or str(file)
    with located(shown_as):
        document = parse_toml(text := read_text(file, "sweep"))
    sweep = sweep_of_document(document, file.stem, file.parent, shown_as)
    return replace(sweep, text=text_of_file(text), folder=file.parent.absolute())


def sweep_of_document(
    document: Mapping[str, Any], usual_name: str, folder: Path, shown_as: str
) -> Sweep:
    """Reads what a sweep file holds. Plug-ins are looked for from `folder`."""
    with located(shown_as):
        document = by_name(document)
        known = ["name", "seed", "stop_after", "brief", *NOTIFY_KEYS, *BLOCK_KINDS]
        for key in document:
            if key not in known:
                raise unknown("top-level key", key, known)
        name = document.get("name", usual_name)
        if not isinstance(name, str) or not name.strip():
            raise BadInput(f"name must be some text in quotes, got {quoted(name)}.")
        seeds = axis("seed", document.get("seed", 0))
        whole_number("seed", seeds[0], 0)
        stop_after = _stop_after(document)
        if not isinstance(is_brief := document.get("brief", False), bool):
            raise BadInput(f"brief must be true or false, got {quoted(is_brief)}.")
        notifying, tables = notifying_in(document), _block_tables(document)
    blocks = []
    for kind, number, table in tables:
        place = f"{shown_as}, [[{kind}]] block {number}"
        with located(place):
            keys = {"seed": seeds, **by_name(table)}
            for key in keys.keys() & {*NOTIFY_KEYS}:
                raise BadInput(f"{key} is for the whole sweep. Put it above the first block.")
            blocks.append((place, read_block(kind, keys, folder)))
    kinds = list(dict.fromkeys(kind for kind, _, _ in tables))
    goals = goals_of(blocks)
    name = storable(without_secrets(name.strip()))
    return Sweep(name, goals, stop_after, is_brief, kinds, notifying=notifying)


def sweep_of_block(kind: str, game: str, keys: Mapping[str, Any], subject: str = "") -> Sweep:
    """The sweep that the command of a kind of block stands for. `subject` ends its name."""
    keys = by_name(keys)
    stop_after = _stop_after(keys)
    own = {key: value for key, value in keys.items() if key != "stop_after"} | {"game": game}
    goals = goals_of([("", read_block(kind, own, Path()))])
    name = storable(f"{kind} {game_name(game)} {subject}".rstrip())
    source = {"name": name, kind: own}
    text = text_of_document({"stop_after": keys.get("stop_after"), **source})
    return Sweep(name, goals, stop_after, kinds=[kind], source=source, text=text)


def sweep_of_search(game: str, strategy: str, keys: Mapping[str, Any]) -> Sweep:
    """The sweep that `parlour tune` stands for, which is one search."""
    whole_number("seed", by_name(keys).get("seed", 0), 0)
    return sweep_of_block("tune", game, with_strategy(keys, strategy), str(strategy))


def sweep_of_comparison(contest: Contest, a: Written, b: Written) -> Sweep:
    """The sweep that `parlour compare` stands for."""
    comparison = Comparison(contest.pairs(a, b), contest.caveat)
    return Sweep(f"compare {contest.game}", [comparison], kinds=["simulate"])


def read_block(kind: str, keys: Mapping[str, Any], folder: Path) -> Block:
    """Reads one block's keys. Plug-ins and a game's file are looked for from `folder`."""
    if "game" not in keys:
        raise BadInput(f"the key game is missing. Allowed: {', '.join(all_games())}.")
    others = {key: value for key, value in keys.items() if key != "game"}
    game = game_name(keys["game"], folder)
    # An installed game goes on as it was written, which may stand for some options.
    return BLOCK_KINDS[kind](
        game if isinstance(game, CarriedGame) else keys["game"], others, folder
    )


def _stop_after(keys: Mapping[str, Any]) -> float | None:
    return duration("stop_after", keys["stop_after"]) if "stop_after" in keys else None


def _block_tables(document: Mapping[str, Any]) -> list[tuple[str, int, Mapping[str, Any]]]:
    found = []
    for kind in (key for key in document if key in BLOCK_KINDS):
        tables = document[kind] if isinstance(document[kind], list | tuple) else [document[kind]]
        if not all(isinstance(table, Mapping) for table in tables):
            raise BadInput(f"{kind} must be written as blocks that begin with [[{kind}]].")
        found += [(kind, number, table) for number, table in enumerate(tables, 1)]
    if not found:
        kinds = ", ".join(f"[[{kind}]]" for kind in BLOCK_KINDS)
        raise BadInput(f"there is nothing to run. Add a block, which begins with one of {kinds}.")
    return found
