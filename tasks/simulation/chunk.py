"""What a worker does with a chunk of games: plays them, counts them, and encodes those kept."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from parlour.base import EncodedGames
from parlour.games.contract import Ints, Table, simulation_of
from parlour.tasks import Configuration, programs
from parlour.tasks.players import WORKING_OUT, Fault, blaming_strategies
from parlour.tasks.simulation.game_ranges import GameRanges, are_halves
from parlour.tasks.simulation.repeatability import check_repeatable

if TYPE_CHECKING:
    from parlour.tasks.players import CompiledPlayers

Histograms = dict[str, Counter[int]]

_LARGEST_BATCH, _LONGEST_BATCH = 2**15, 1.0
_WIDEST_TALLY = 2**16


@dataclass(frozen=True)
class Chunk:
    configuration: Configuration
    blocks: Sequence[range]
    seconds: float
    """After this long the worker stops, and gives back what it has not played."""
    keep_below: int
    """Games with lower numbers are sent back one by one."""
    counted: bool
    """Whether histograms are wanted. They are not when only kept games are being filled in."""
    exact: bool
    time_limit: float
    is_first: bool = False
    """Of its job in this run. Before it, a plug-in must show that its games repeat."""
    logged: Mapping[str, int] | None = None
    """If plug-ins print to logs, the characters that are in each so far."""
    faults: Sequence[Fault] = ()
    """Those that have ended a guarded process. Their games are forfeited unplayed."""


@dataclass(frozen=True)
class Played:
    games: int
    seconds: float
    unplayed: Sequence[range]
    histograms: pa.Table | None
    kept: EncodedGames | None
    exact: pa.Table | None
    warnings: Sequence[str] = ()
    faults: Sequence[Fault] = ()
    """Of those that were forfeited, each plug-in's first, and all that have cost time."""
    printed: Mapping[str, str] = field(default_factory=dict)


def play_here(chunk: Chunk, cursor: Ints) -> Played:
    from parlour.tasks.players import ForfeitingTable, compile_players, has_forfeits, table_for

    configuration, compiled = chunk.configuration, compile_players(chunk.configuration)
    faults: dict[int, list[Fault]] = {}
    for fault in chunk.faults:
        faults.setdefault(fault.game_index, []).append(fault)

    def table(seated: "CompiledPlayers", new_table: Callable[[], Table] | None = None) -> Table:
        if not has_forfeits(configuration):
            return (new_table or seated.table)()
        return ForfeitingTable(
            seated, new_table or seated.table, faults if seated is compiled else {}
        )

    cursor[0] = chunk.blocks[0].start if chunk.blocks else 0
    with blaming_strategies(compiled, cursor):
        if configuration.plugins:
            programs.running.table = configuration.config_id
        if chunk.is_first and chunk.blocks and configuration.plugins:
            check_repeatable(compiled, table, chunk.blocks[0], cursor)
        kept_table = table(compiled, partial(table_for, configuration))
        played = _play(chunk, kept_table, cursor, compiled.warnings)
    every = [fault for game in sorted(faults) for fault in faults[game]]
    firsts = {fault.name: fault for fault in reversed(every)}
    return replace(played, faults=[f for f in every if f.seconds or f is firsts[f.name]])


def _play(chunk: Chunk, table: Table, cursor: Ints, warnings: Sequence[str]) -> Played:
    config_id, game = chunk.configuration.config_id, chunk.configuration.game
    simulation = simulation_of(game)
    table.play(0, 0, cursor)  # Compiles, or loads from the cache, before the clock starts.
    blocks = GameRanges(chunk.blocks)
    counted: list[tuple[range, Histograms]] = []
    kept: dict[range, dict[str, Ints]] = {}
    games, batch, elapsed, start = 0, 1, 0.0, time.perf_counter()
    batch_seconds = min(chunk.seconds / 4, _LONGEST_BATCH)
    while blocks and elapsed < chunk.seconds:
        block = blocks.take_one(batch)
        metrics = table.play(block.start, len(block), cursor)
        if chunk.counted:
            names = metrics.keys() - set(simulation.uncounted)
            _add(counted, block, {name: _tally(metrics[name]) for name in sorted(names)})
        if keep := block[: max(0, chunk.keep_below - block.start)]:
            kept[keep] = {name: metrics[name][: len(keep)] for name in simulation.columns}
        games += len(block)
        elapsed = time.perf_counter() - start
        # The first games may have been short ones, so a batch is no more than all before it.
        batch = int(np.clip(games / elapsed * batch_seconds, 1, min(games, _LARGEST_BATCH)))
    cursor[0] = WORKING_OUT
    return Played(
        games=games,
        seconds=elapsed,
        unplayed=blocks.take_all(),
        histograms=_histogram_table(config_id, counted) if counted else None,
        kept=EncodedGames.of(game, config_id, kept) if kept else None,
        exact=_exact_table(config_id, table.exact()) if chunk.exact else None,
        warnings=warnings,
    )


def _tally(values: Ints) -> Counter[int]:
    least = values.min()
    if values.max() - least > _WIDEST_TALLY:
        return Counter(values.tolist())
    games = np.bincount(values - least)
    seen = np.flatnonzero(games)
    return Counter(dict(zip((seen + least).tolist(), games[seen].tolist(), strict=True)))


def _add(counted: list[tuple[range, Histograms]], block: range, histograms: Histograms) -> None:
    """Appends a block, joined with those before it for as long as they make larger blocks."""
    while counted and are_halves(counted[-1][0], block):
        low, earlier = counted.pop()
        block = range(low.start, block.stop)
        for name, histogram in earlier.items():
            histograms[name].update(histogram)
    counted.append((block, histograms))


def _histogram_table(config_id: str, counted: Sequence[tuple[range, Histograms]]) -> pa.Table:
    rows = [
        (config_id, block.start, len(block), metric, value, games)
        for block, histograms in counted
        for metric, histogram in histograms.items()
        for value, games in histogram.items()
    ]
    return _table(rows, ["config_id", "first_game", "block_size", "metric", "value", "games"])


def _exact_table(config_id: str, exact: Mapping[str, Mapping[int, float]]) -> pa.Table:
    """Where nothing is exact, a row with no metric says that this has been seen to."""
    rows = [
        (config_id, metric, int(value), float(probability))
        for metric, distribution in (exact or {"": {0: 1}}).items()
        for value, probability in distribution.items()
    ]
    return _table(rows, ["config_id", "metric", "value", "probability"])


def _table(rows: Sequence[tuple[object, ...]], names: Sequence[str]) -> pa.Table:
    return pa.table(list(map(list, zip(*rows, strict=True))), names=names)
