"""Adds, merges and prunes the files of a `GamesKind`. All but adding needs the lock.

Each file's footer says which games it holds, so that none need be read to find out.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parlour.base import EncodedGames, total, union, without
from parlour.warehouse import GamesKind, Workspace
from parlour.warehouse.files.parquet import MERGE_AT, add_file, check_file, files_of, intact
from parlour.warehouse.files.parquet import read_file

Holding = dict[str, list[range]]
"""Game numbers, by configuration."""

_NOTE = "parlour.games"
_SMALL = 500_000
_FULL = 2_000_000
"""The games at which a file takes no more. Pruning reads a file whole."""
_LEAST_ROW_GROUP = 2**16


def stored_games_kinds(workspace: Workspace) -> list[GamesKind]:
    """A kind for each game that has files, installed or not. A copied folder is a stray."""
    names = (folder.name for folder in (workspace.results / GamesKind.FOLDER).glob("*/"))
    return [GamesKind(name) for name in sorted(names) if " " not in name]


def add_games(
    workspace: Workspace,
    kind: GamesKind,
    tables: Sequence[pa.Table],
    encoded: Sequence[EncodedGames] = (),
) -> None:
    """Stores tables in one file, and after them any games that are `encoded` with their schema."""
    table = pa.concat_tables(tables, promote_options="permissive")
    holding = _united([_holding_of(table), *({each.config_id: each.spans} for each in encoded)])
    spans = {key: [[s.start, s.stop] for s in spans] for key, spans in holding.items()}
    noted = table.replace_schema_metadata({_NOTE: json.dumps(spans)})
    add_file(workspace, kind.name, noted, [each.parquet for each in encoded])


def grouped_for_files(pieces: Iterable[EncodedGames]) -> Iterator[list[EncodedGames]]:
    """Puts pieces of one game and schema together, in order, until they fill a file."""
    alike = defaultdict(list)
    for piece in sorted(pieces, key=lambda each: (each.config_id, each.spans[0].start)):
        alike[piece.game, piece.schema].append(piece)
    for own in alike.values():
        group, games = [], 0
        for piece in own:
            group.append(piece)
            games += piece.count
            if games >= _FULL or piece is own[-1]:
                yield group
                group, games = [], 0


def add_encoded_games(workspace: Workspace, group: Sequence[EncodedGames]) -> None:
    """Stores a group as one file. Only pieces too small to be row groups are encoded again."""
    small = [each.decoded() for each in group if each.count < _LEAST_ROW_GROUP]
    large = [each for each in group if each.count >= _LEAST_ROW_GROUP]
    add_games(workspace, GamesKind(group[0].game), small or [group[0].schema.empty_table()], large)


def games_kept(workspace: Workspace, kinds: Iterable[GamesKind]) -> Holding:
    return _united(holding for kind in kinds for holding in _holdings(workspace, kind).values())


def merge_games(workspace: Workspace, kind: GamesKind) -> None:
    """Leaves each game in one file only, and merges small files."""
    small = []
    for file, holding, fresh in _largest_first(workspace, kind):
        if fresh != holding:
            _replace(workspace, kind, [file], fresh)
        elif _size(holding) < _SMALL:
            small.append((file, _size(holding)))
    while len(small) >= MERGE_AT:
        group = [small.pop()]
        games = group[0][1]
        while small and games < _FULL:
            games += small[-1][1]
            group.append(small.pop())
        _replace(workspace, kind, [file for file, _ in group])


def files_of_games(workspace: Workspace, kind: GamesKind) -> list[Path]:
    """The intact files, less any that repeat games of the others, which a merge sorts out."""
    listed = _largest_first(workspace, kind)
    return sorted(file for file, holding, fresh in listed if fresh == holding)


def prune_games(workspace: Workspace, kind: GamesKind, config_ids: Collection[str]) -> None:
    for file, holding in _holdings(workspace, kind).items():
        staying = {key: spans for key, spans in holding.items() if key not in config_ids}
        if staying != holding:
            _replace(workspace, kind, [file], staying)


def games_lacking(workspace: Workspace, other: Workspace, kind: GamesKind) -> dict[Path, Holding]:
    """The other workspace's files that have games which this one has not, with those games."""
    ours, lacking = games_kept(workspace, [kind]), {}
    for file, _, fresh in _largest_first(other, kind):
        wanted = {key: without(spans, ours.get(key, [])) for key, spans in fresh.items()}
        if _size(wanted):
            lacking[file] = wanted
    return lacking


def read_games(workspace: Workspace, file: Path, only: Holding) -> list[pa.Table]:
    """Some of the games in a file, or none if it proves damaged."""
    tables = intact(workspace, [file], lambda path: read_file(path, GamesKind.KEY)).values()
    return [picked for table in tables for picked in _picked(table, only)]


def _largest_first(
    workspace: Workspace, kind: GamesKind
) -> Iterator[tuple[Path, Holding, Holding]]:
    """Each file with the games that it holds, and with those of them that no earlier file does."""
    holdings = _holdings(workspace, kind)
    # Usually no game is in two files, and finding those that are is slow among many files.
    are_apart = _size(_united(holdings.values())) == sum(map(_size, holdings.values()))
    seen: Holding = defaultdict(list)
    for file, holding in sorted(holdings.items(), key=lambda f: -_size(f[1])):
        if are_apart:
            yield file, holding, holding
            continue
        yield file, holding, {key: without(spans, seen[key]) for key, spans in holding.items()}
        seen.update({key: union([*seen[key], *spans]) for key, spans in holding.items()})


def _replace(
    workspace: Workspace, kind: GamesKind, old: Sequence[Path], only: Holding | None = None
) -> None:
    if only is None or _size(only):
        tables = list(intact(workspace, old, lambda file: read_file(file, kind.KEY)).values())
        if tables:
            add_games(workspace, kind, tables if only is None else _picked(tables[0], only))
    for file in old:
        file.unlink(missing_ok=True)


def _holdings(workspace: Workspace, kind: GamesKind) -> dict[Path, Holding]:
    def check_rows(table: pa.Table) -> None:
        if _noted(table.schema.metadata) != _holding_of(table):
            raise ValueError("its footer lists other games than it holds")

    def holding(file: Path) -> Holding:
        footer = check_file(file, kind.KEY, check_rows, seals=workspace.is_writable)
        noted = _noted(footer.metadata)
        if _size(noted) != footer.num_rows:
            raise ValueError("its footer miscounts its games")
        return noted

    return intact(workspace, files_of(workspace, kind.name), holding)


def _noted(notes: Mapping[bytes, bytes] | None) -> Holding:
    try:
        listed = json.loads((notes or {})[_NOTE.encode()])
        return {key: [range(*span) for span in spans] for key, spans in listed.items()}
    except (KeyError, TypeError, AttributeError):
        raise ValueError("its footer does not list its games") from None


def _picked(table: pa.Table, only: Holding) -> list[pa.Table]:
    """The slices of a table that hold these games. They are few, as rows come in runs."""
    return [
        table.slice(offset + span.start - games.start, len(span))
        for offset, config_id, games in _runs(table)
        for span in without([games], without([games], only.get(config_id, [])))
    ]


def _runs(table: pa.Table) -> list[tuple[int, str, range]]:
    """Each stretch of rows with one configuration and consecutive games: offset, id and games."""
    runs = []
    offset = 0
    for batch in filter(None, table.select(GamesKind.KEY).to_batches()):
        ids, index = pc.dictionary_encode(batch["config_id"]), batch["game_index"].to_numpy()
        breaks = (np.diff(index) != 1) | (np.diff(ids.indices.to_numpy()) != 0)
        starts = [0, *(np.flatnonzero(breaks) + 1).tolist()]
        for start, stop in zip(starts, [*starts[1:], len(batch)], strict=True):
            games = range(int(index[start]), int(index[stop - 1]) + 1)
            runs.append((offset + start, ids[start].as_py(), games))
        offset += len(batch)
    return runs


def _holding_of(table: pa.Table) -> Holding:
    return _united({config_id: [games]} for _, config_id, games in _runs(table))


def _united(holdings: Iterable[Mapping[str, Sequence[range]]]) -> Holding:
    spans: Holding = defaultdict(list)
    for holding in holdings:
        for config_id, own in holding.items():
            spans[config_id] += own
    return {config_id: union(own) for config_id, own in spans.items()}


def _size(holding: Holding) -> int:
    return sum(map(total, holding.values()))
