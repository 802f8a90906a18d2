"""Plays a few games twice, in two orders, to catch a plug-in whose results would not repeat."""

import time
from collections.abc import Callable

from parlour.games.contract import Ints, Table

_MOST_GAMES, _MOST_SECONDS = 64, 0.5


def first_difference(new_table: Callable[[], Table], games: range, cursor: Ints) -> int | None:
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
