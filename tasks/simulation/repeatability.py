"""Plays a few games twice, in two orders, to catch a plug-in whose results would not repeat."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from parlour.games import agents
from parlour.games.contract import Ints, Table, simulation_of
from parlour.tasks import programs
from parlour.tasks.players import StrategyFailed, suspects
from parlour.tasks.plugins import GameFile

if TYPE_CHECKING:
    from parlour.tasks.players import CompiledPlayers

TableOf = Callable[["CompiledPlayers"], Table]
_USE_MEMORY = (
    "To remember within a game, give the rule an argument `memory: Memory`, with Memory from "
    "parlour.games: that is scratch memory, private to its seat and cleared for each game."
)
_USE_RNG = "Go by the view alone, and take all randomness from the `rng` that is given."
_USE_LUCK = "Go by the request alone, and take all randomness from its `luck`."
_MOST_GAMES, _MOST_SECONDS = 64, 0.5


def check_repeatable(
    compiled: "CompiledPlayers", table_of: TableOf, games: range, cursor: Ints
) -> None:
    """Raises `StrategyFailed` if these games do not repeat."""
    configuration = compiled.configuration
    if (differs := _first_difference(compiled, table_of, games, cursor)) is None:
        return
    own = {each.name: each.strategy for each in compiled.players if each.origin}
    came_out = (
        f"game {differs} came out otherwise when it was played again in another order, so nothing "
        "was stored."
    )
    if isinstance(game := configuration.game, GameFile) and (
        not own or _first_difference(compiled.without(own), table_of, games, cursor) is not None
    ):
        raise StrategyFailed(
            f"{came_out} The game keeps global state, or draws from a random source other than its "
            f"`rng`. To find where: parlour check {game.written}"
        )
    if len(own) > 1:  # Each is tried among stand-ins for the others.
        alone = {name: compiled.without(own.keys() - {name}) for name in own}
        found = (n for n in own if _first_difference(alone[n], table_of, games, cursor) is not None)
        name = next(found, None)
    else:
        name = next(iter(own), None)
    has_memory = simulation_of(configuration.game).clears_memory
    remedy = _USE_MEMORY if has_memory else "This game has no scratch memory."
    remedy = f"A rule must give the same answer to the same view. {remedy}"
    if not name or isinstance(own[name], agents.StateStrategy):
        is_program = name and isinstance(own[name], programs.Program)
        remedy = _USE_LUCK if is_program else _USE_RNG if compiled.is_by_state else remedy
    raise StrategyFailed(
        f"{came_out} {suspects(configuration, name)} keeps global state, or draws from a random "
        f"source of its own. {remedy}",
        at_fault=name,
    )


def _first_difference(
    compiled: "CompiledPlayers", table_of: TableOf, games: range, cursor: Ints
) -> int | None:
    """The number of a game, among the first of these, that comes out in two ways."""
    table, results, has_program = table_of(compiled), {}, programs.has_program(compiled.players)
    clock = time.perf_counter if has_program else time.process_time
    table.play(games[0], int(has_program), cursor)  # Compiles or starts it, off the clock.
    deadline = clock() + _MOST_SECONDS
    for game in games[:_MOST_GAMES]:
        results[game] = _result(table, game, cursor)
        if clock() > deadline:
            break
    table = table_of(compiled)
    return next((g for g in reversed(results) if _result(table, g, cursor) != results[g]), None)


def _result(table: Table, game: int, cursor: Ints) -> dict[str, int]:
    return {name: int(values[0]) for name, values in table.play(game, 1, cursor).items()}
