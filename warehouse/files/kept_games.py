"""Games kept one by one. Each file's footer says which it holds, so that none need be read."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parlour.warehouse import Workspace
from parlour.warehouse.files import parquet
from parlour.warehouse.files.records import MERGE_AT
from parlour.warehouse.files.spans import total, union, without

Holding = dict[str, list[range]]
"""Game numbers, by configuration."""

PREFIX = "games/"
_SMALL = 500_000
_LARGEST_MERGE = 2_000_000


def kinds(workspace: Workspace) -> list[str]:
    return [PREFIX + folder.name for folder in (workspace.results / PREFIX).glob("*/")]


def add(workspace: Workspace, kind: str, table: pa.Table) -> None:
    spans = {key: [[s.start, s.stop] for s in spans] for key, spans in _holding_of(table).items()}
    parquet.add_file(workspace, kind, table, {"parlour.games": json.dumps(spans)})


def kept(workspace: Workspace) -> Holding:
    holdings = (_holdings(workspace, kind).values() for kind in kinds(workspace))
    return _united(holding for of_kind in holdings for holding in of_kind)


def tidy(workspace: Workspace, kind: str) -> None:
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
        while small and games < _LARGEST_MERGE:
            games += small[-1][1]
            group.append(small.pop())
        _replace(workspace, kind, [file for file, _ in group])


def files(workspace: Workspace, kind: str) -> list[Path]:
    """The intact files, less any that repeat games of the others: `tidy` sorts those out."""
    listed = _largest_first(workspace, kind)
    return sorted(file for file, holding, fresh in listed if fresh == holding)


def _largest_first(workspace: Workspace, kind: str) -> Iterator[tuple[Path, Holding, Holding]]:
    """Each file with the games that it holds, and with those of them that no earlier file does."""
    seen: Holding = defaultdict(list)
    for file, holding in sorted(_holdings(workspace, kind).items(), key=lambda f: -_size(f[1])):
        yield file, holding, {key: without(spans, seen[key]) for key, spans in holding.items()}
        seen.update({key: union([*seen[key], *spans]) for key, spans in holding.items()})


def drop(workspace: Workspace, config_ids: Collection[str]) -> None:
    for kind in kinds(workspace):
        for file, holding in _holdings(workspace, kind).items():
            staying = {key: spans for key, spans in holding.items() if key not in config_ids}
            if staying != holding:
                _replace(workspace, kind, [file], staying)


def _replace(
    workspace: Workspace, kind: str, old: Sequence[Path], only: Holding | None = None
) -> None:
    if only is None or _size(only):
        tables = parquet.intact(workspace, old, parquet.read)
        if tables:
            table = parquet.joined(list(tables.values()))
            add(workspace, kind, table if only is None else _picked(table, only))
    for file in old:
        file.unlink(missing_ok=True)


def _picked(table: pa.Table, only: Holding) -> pa.Table:
    """Rows come in runs of consecutive games, so what is wanted of a run is a few slices of it."""
    slices = [
        table.slice(offset + span.start - games.start, len(span))
        for offset, config_id, games in _runs(table)
        for span in without([games], without([games], only.get(config_id, [])))
    ]
    return parquet.joined(slices)


def _runs(table: pa.Table) -> list[tuple[int, str, range]]:
    """Each stretch of rows with one configuration and consecutive games: offset, id and games."""
    runs = []
    offset = 0
    for batch in filter(None, table.select(["config_id", "game_index"]).to_batches()):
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


def _holdings(workspace: Workspace, kind: str) -> dict[Path, Holding]:
    def holding(file: Path) -> Holding:
        noted = json.loads((parquet.footer(file).metadata or {}).get(b"parlour.games", ""))
        return {key: [range(*span) for span in spans] for key, spans in noted.items()}

    return parquet.intact(workspace, parquet.files_of(workspace, kind), holding)


def _united(holdings: Iterable[Mapping[str, list[range]]]) -> Holding:
    spans: Holding = defaultdict(list)
    for holding in holdings:
        for config_id, own in holding.items():
            spans[config_id] += own
    return {config_id: union(own) for config_id, own in spans.items()}


def _size(holding: Holding) -> int:
    return sum(map(total, holding.values()))
