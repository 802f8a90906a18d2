"""Plays a few games twice, in two orders, to catch a plug-in whose results would not repeat."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from parlour.base import WorkFailed
from parlour.games.contract import Ints, Table, simulation_of
from parlour.tasks.players import suspects

if TYPE_CHECKING:
    from parlour.tasks.players import CompiledPlayers

_USE_MEMORY = (
    "To remember within a game, give the rule an argument `memory: Memory`, with Memory from "
    "parlour.games: that is scratch memory, private to its seat and cleared for each game."
)
_USE_RNG = "Go by the view alone, and take all randomness from the `rng` that is given."
_MOST_GAMES, _MOST_SECONDS = 64, 0.5


def check_repeatable(compiled: "CompiledPlayers", games: range, cursor: Ints) -> None:
    """Raises `WorkFailed` if these games do not repeat."""
    configuration = compiled.configuration
    differs = _first_difference(compiled.table, games, cursor)
    if differs is not None:
        has_memory = simulation_of(configuration.game).clears_memory
        remedy = _USE_MEMORY if has_memory else "This game has no scratch memory."
        remedy = f"A rule must give the same answer to the same view. {remedy}"
        raise WorkFailed(
            f"game {differs} came out otherwise when it was played again in another order, so "
            f"nothing was stored. {suspects(configuration)} keeps global state, or draws from a "
            f"random source of its own. {_USE_RNG if compiled.is_by_state else remedy}"
        )


def _first_difference(new_table: Callable[[], Table], games: range, cursor: Ints) -> int | None:
    """The number of a game, among the first of these, that comes out in two ways."""
    table, results = new_table(), {}
    table.play(0, 0, cursor)  # Compiles, off the clock.
    deadline = time.process_time() + _MOST_SECONDS
    for game in games[:_MOST_GAMES]:
        results[game] = _result(table, game, cursor)
        if time.process_time() > deadline:
            break
    table = new_table()
    return next((g for g in reversed(results) if _result(table, g, cursor) != results[g]), None)


def _result(table: Table, game: int, cursor: Ints) -> dict[str, int]:
    return {name: int(values[0]) for name, values in table.play(game, 1, cursor).items()}
