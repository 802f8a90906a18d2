"""Words what a strategy has done wrong, with the game in which it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from parlour.base import BadInput, WorkFailed
from parlour.games.contract import IllegalMove, Ints
from parlour.tasks import Configuration

if TYPE_CHECKING:
    from parlour.tasks.players.compiling import CompiledPlayers

WORKING_OUT = -2
"""What the cursor reads while the exact distribution is worked out."""


def suspects(configuration: Configuration) -> str:
    seats = [seat for seat in configuration.seats if seat.plugin] or configuration.seats
    return " or ".join(dict.fromkeys(seat.strategy for seat in seats))


def failure(configuration: Configuration, game_index: int, what: str) -> WorkFailed:
    who = suspects(configuration)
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
        index = int(cursor[0])
        what = f"raised {type(error).__name__}: {error}"
        what = str(error) if isinstance(error, IllegalMove) else what
        if configuration.plugins and index != WORKING_OUT:
            try:  # Compiled code leaves no traceback, and the same game interpreted does.
                compiled.table(interpreted=True).play(index, 1, cursor)
            except (Exception, SystemExit) as again:
                lines = (plugin.line_of(again) for plugin in configuration.plugins)
                what += next((f" ({line})" for line in lines if line), "")
        raise failure(configuration, index, what) from None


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
