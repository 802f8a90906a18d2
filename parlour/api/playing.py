"""The functions that play, advise on and review a game in progress."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pandas import DataFrame
from pydantic import InstanceOf, SkipValidation

from parlour.api.validation import checked
from parlour.base import BadInput, Location, tell
from parlour.games.contract import GameState
from parlour.play import GameTable, move_of, review_of_files, review_of_state, started
from parlour.play import table_for_play, table_in_file, table_taken_up


def start(game: str, **keys: Any) -> GameState:
    """Deals a game, to be played move by move: `start("perudo", players=3, seed=7)`.

    The keys are the game's options, `seed` (random unless given) and `game_index` (0). The deal is
    that of this game in a sweep with this seed.
    """
    return started(game, keys)


@checked
def ask(
    strategy: SkipValidation[str | Mapping[str, Any]],
    state: GameState,
    *,
    workspace: Location | None = None,
) -> str:
    """Gives the move that a strategy makes in a state, which is left as it is."""
    return move_of(strategy, state, workspace)


@checked
def table(
    game: str | Path | Mapping[str, Any], *, workspace: Location | None = None, **keys: Any
) -> GameTable:
    """Seats you and some bots at a new game, by the keys of `parlour play`.

    In place of the game's name, it takes what a table has `saved`, or the `Path` of such a file.
    """
    if isinstance(game, str):
        return table_for_play(game, keys, workspace)
    for key in keys:
        raise BadInput(f"a saved game has its own keys, so {key} cannot be given.")
    if isinstance(game, Path):
        return table_in_file(None, game, workspace)
    return table_taken_up(game, workspace)


@checked
def review(
    game: str | GameState | InstanceOf[GameTable],
    file: Location | Sequence[Location] | None = None,
    *,
    progress: Callable[[int, int], None] | None = None,
    workspace: Location | None = None,
    **keys: Any,
) -> DataFrame:
    """Gives a row for each move of a game, with the `best` move, the `loss` and the `verdict`.

    It takes a game's name and a file or a list of them, as `parlour review` does. Or it takes a
    state, for all seats' moves, or a table, for yours. `attrs` has the `worst` moves in words, a
    row for each of the `players`, the `method`, and any `warnings` about a record's lines.
    `progress(done, total)` is called at each move.
    """
    if isinstance(game, str) != bool(file) or (keys and not file):
        raise BadInput("review takes a game's name and a file, or else only a state or a table.")
    if isinstance(game, GameTable):
        found = game.review(progress)
    elif isinstance(game, GameState):
        found = review_of_state(game, workspace, progress)
    else:
        files = [file] if isinstance(file, str) or not isinstance(file, Sequence) else file
        paths = [Path(each or "") for each in files]
        found = review_of_files(game, paths, keys, workspace, progress)
    for warning in found.warnings:
        tell(f"Warning: {warning}")
    frame = DataFrame(found.columns)
    frame.attrs = {
        "worst": list(found.worst),
        "players": list(found.players),
        "method": found.method,
        "warnings": list(found.warnings),
    }
    return frame
