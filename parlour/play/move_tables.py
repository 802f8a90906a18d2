"""Plays stored games again from their numbers, compiled, and gives a row for each move."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from parlour.base import BadInput, counted, tell
from parlour.games.contract import Ints, Moves
from parlour.play.stored_games import find_games, made_ready
from parlour.tasks import Configuration
from parlour.tasks.simulation import moves_in
from parlour.warehouse import Workspace


def table_of_moves(
    workspace: Workspace, prefix: str, games: Sequence[int], *, trust: bool, may_lack: bool = False
) -> pa.Table:
    """`games` are in rising order. Those that the configuration lacks are left out.

    That gets a warning unless it `may_lack` some, and an error if it lacks them all.
    """
    stored = find_games(workspace, prefix, games)
    held = [game for game in games if game < stored.games or game in stored.results]
    held = held or [game for game in games if stored.holds(game)]
    if not held:
        raise stored.lacks(games[0])
    if len(held) < len(games) and not may_lack:
        tell(f"Warning: only {len(held):,} of the {len(games):,} games asked for are stored.")
    made_ready(stored.configuration, workspace, None if trust else _refuse_plug_ins)
    numbers = np.array(held, np.int64)
    moves = moves_in(stored.configuration, numbers)
    results = {name: values.tolist() for name, values in moves.results.items()}
    for place, game in enumerate(held):
        stored.check(game, {name: values[place] for name, values in results.items()})
    if unkept := sum(game not in stored.results for game in held):
        tell(f"Warning: {counted(unkept, 'game')} had no result kept to be checked against.")
    return _table(moves, numbers)


def _refuse_plug_ins(configuration: Configuration) -> None:
    files = ", ".join(file for plugin in configuration.plugins for file in plugin.sources)
    raise BadInput(
        f"these games need Python code that is stored in the workspace: {files}. If you trust "
        "where the workspace came from, give --trust, or from Python trust=True."
    )


def _table(moves: Moves, games: Ints) -> pa.Table:
    """Each row ends with how its game did."""
    places = np.searchsorted(games, np.asarray(moves.rows["game_index"], np.int64))
    endings = {name: values[places] for name, values in moves.results.items()}
    return pa.table({name: _column(values) for name, values in {**moves.rows, **endings}.items()})


def _column(values: Any) -> pa.Array:
    if isinstance(values, np.ndarray) and values.ndim == 2:
        starts = np.append(0, np.cumsum((values != 0).sum(axis=1)))
        return pa.LargeListArray.from_arrays(starts, values[values != 0])
    return pa.array(values)
