"""Plays stored games again from their numbers, compiled, and gives a row for each move."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from parlour.base import BadInput, counted, tell
from parlour.games.agents import StateTable
from parlour.games.contract import Ints, Moves, Rules, dealt, root_key, simulation_of
from parlour.play.stored_games import find_games, made_ready
from parlour.tasks import Configuration
from parlour.tasks.players import TIME_LIMIT, blaming_strategies, compile_players, here_or_guarded
from parlour.tasks.players import table_for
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
    rules = made_ready(stored.configuration, workspace, None if trust else _refuse_plug_ins)
    numbers = np.array(held, np.int64)
    moves = _moves_in(stored.configuration, rules, numbers)
    results = {name: values.tolist() for name, values in moves.results.items()}
    for place, game in enumerate(held):
        stored.check(game, {name: values[place] for name, values in results.items()})
    if unkept := sum(game not in stored.results for game in held):
        tell(f"Warning: {counted(unkept, 'game')} had no result kept to be checked against.")
    return _table(moves, numbers)


def _moves_in(configuration: Configuration, rules: Rules, games: Ints) -> Moves:
    """Plays some games here, or in a guarded process if a plug-in takes part."""
    wanted = configuration, rules, games
    return here_or_guarded(_moves_here, wanted, configuration, TIME_LIMIT)


def _moves_here(wanted: tuple[Configuration, Rules, Ints], cursor: Ints) -> Moves:
    configuration, rules, games = wanted
    compiled, results, rows = compile_players(configuration), [], []
    with blaming_strategies(compiled, cursor):
        if logged := table_for(configuration).moves(games, cursor):
            return logged
    first = dealt(configuration.game, rules, configuration.seed, 0)  # It may have no state.
    with blaming_strategies(compiled, cursor):
        key = root_key(configuration.game, configuration.seed)
        table = StateTable(simulation_of(configuration.game), rules, key, compiled.seats())
        for game in games.tolist():
            state = table.finished(game, cursor)
            results.append(state.result())
            rows += [{"game_index": game, **row} for row in state.move_rows()]
    columns = rows[0] if rows else ["game_index", *first.move_columns]
    return Moves(
        {name: np.array([each[name] for each in results]) for name in results[0]},
        {name: [row[name] for row in rows] for name in columns},
    )


def _refuse_plug_ins(configuration: Configuration) -> None:
    files = ", ".join(file for plugin in configuration.plugins for file in plugin.sources)
    raise BadInput(
        f"these games need code that is stored in the workspace: {files}. If you trust "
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
