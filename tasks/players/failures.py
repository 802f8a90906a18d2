"""Words what a strategy has done wrong, with the game in which it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from parlour.base import BadInput, WorkFailed
from parlour.games.agents import SeatFault, deed_of
from parlour.games.contract import IllegalMove, Ints, simulation_of
from parlour.tasks import Configuration

if TYPE_CHECKING:
    from parlour.tasks.players.compiling import CompiledPlayers

WORKING_OUT = -2
"""What the cursor reads while the exact distribution is worked out."""


def suspects(configuration: Configuration) -> str:
    seats = [seat for seat in configuration.seats if seat.plugin] or configuration.seats
    return " or ".join(dict.fromkeys(seat.strategy for seat in seats))


def failure(configuration: Configuration, game_index: int, what: str, who: str = "") -> WorkFailed:
    who = who or suspects(configuration)
    if game_index == WORKING_OUT:
        return WorkFailed(f"while its exact distribution was worked out, {who} {what.rstrip('.')}.")
    return WorkFailed(
        f"in game {game_index}, {who} {what.rstrip('.')}. "
        f"To watch it: parlour replay {configuration.config_id} {game_index}"
    )


@contextmanager
def blaming_strategies(compiled: "CompiledPlayers", cursor: Ints) -> Iterator[None]:
    """Turns whatever is raised in play into `WorkFailed`, with the plug-in's line if it has one."""
    configuration = compiled.configuration
    try:
        yield
    except (OSError, MemoryError, WorkFailed):
        raise
    except (Exception, SystemExit) as error:
        index, line = int(cursor[0]), _line_of(configuration, error)
        is_compiled = any(each.origin and each.strategy.rules for each in compiled.players)
        if not line and configuration.plugins and is_compiled and index != WORKING_OUT:
            try:  # Compiled code leaves no traceback, and the same game interpreted does.
                compiled.table(interpreted=True).play(index, 1, cursor)
            except (Exception, SystemExit) as again:
                line = _line_of(configuration, again)
        raise failure(configuration, index, deed_of(error) + line, _who(compiled, error)) from None


def _line_of(configuration: Configuration, error: BaseException) -> str:
    lines = (plugin.line_of(error) for plugin in configuration.plugins)
    return next((f" ({line})" for line in lines if line), "")


def _who(compiled: "CompiledPlayers", error: BaseException) -> str:
    """Names whoever is at fault, where that is known."""
    configuration = compiled.configuration
    if not isinstance(error, SeatFault):
        is_by_state = compiled.is_by_state and not isinstance(error, IllegalMove)
        return "the game" if is_by_state else ""
    # Partners' rules are asked for their signals in each other's turns.
    is_sure = (
        simulation_of(configuration.game).rivals or not compiled.players[error.seat].strategy.rules
    )
    return configuration.seats[error.seat].strategy if is_sure else ""


def rival_failure(configuration: Configuration, what: str) -> WorkFailed:
    """For the strategy in the last seat, in games that cannot be replayed."""
    return WorkFailed(f"{configuration.seats[-1].strategy} {what.rstrip('.')}.")


@contextmanager
def blaming_rival(configuration: Configuration) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except IllegalMove as error:
        raise rival_failure(configuration, str(error)) from None
    except (Exception, SystemExit) as error:
        if not configuration.plugins:
            raise
        raise rival_failure(configuration, f"raised {type(error).__name__}: {error}") from None
