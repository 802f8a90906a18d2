"""Words what a strategy has done wrong, with the game in which it did."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from parlour.base import BadInput, WorkFailed, storable
from parlour.games.agents import GameFault, SeatFault, deed_of
from parlour.games.contract import CarriedGame, IllegalMove, Ints, simulation_of
from parlour.tasks import Configuration, SeatChoice, programs
from parlour.tasks.players.observing import NOBODY, asked

if TYPE_CHECKING:
    from parlour.tasks.players.compiling import CompiledPlayers

WORKING_OUT = -2
"""What the cursor reads while the exact distribution is worked out."""


class Fault(NamedTuple):
    """What one plug-in has done wrong in one game."""

    game_index: int
    name: str
    """As its seats have it."""
    message: str
    seconds: float = 0.0
    """That it has cost, by a wait or by a new process."""

    @property
    def log_entry(self) -> str:
        return f"Forfeited: {self.message}\n"


class StrategyFailed(WorkFailed):
    """A configuration's games cannot go on."""

    def __init__(
        self, message: str, at_fault: str | None = None, fault: Fault | None = None
    ) -> None:
        super().__init__(message)
        self.at_fault = fault.name if fault else at_fault
        """The name in the seats of the strategy to blame, if that is known."""
        self.fault = fault
        """If it lies in one game."""
        self.printed: Mapping[str, str] = {}
        """By name, what is yet to be logged."""


def suspects(configuration: Configuration, name: str | None = None) -> str:
    """Words the strategy that has this name in the seats, or else all that could be at fault."""
    seats = [seat for seat in configuration.seats if seat.plugin] or configuration.seats
    for own in (seat for seat in configuration.seats if seat.name == name):
        is_only = all(each.name == name for each in seats if each.strategy == own.strategy)
        return own.strategy if is_only else own.name
    return " or ".join(dict.fromkeys(seat.strategy for seat in seats))


def failure(
    configuration: Configuration,
    game_index: int,
    what: str,
    seat: int | None = None,
    seconds: float = 0.0,
    who: str = "",
) -> StrategyFailed:
    """Words a deed of the `seat` that was last asked. Lines after its first are details."""
    # A carried game is played move by move, where each plug-in's seat is marked while it is asked.
    if seat is None and isinstance(configuration.game, CarriedGame):
        who = "the game"
    blamed = None if who else _to_blame(configuration, seat)
    name = blamed.name if blamed else None
    who = who or suspects(configuration, name)
    deed, *details = what.split("\n")
    if game_index == WORKING_OUT:
        first = f"while its exact distribution was worked out, {who} {deed.rstrip('.')}."
    else:
        first = (
            f"in game {game_index}, {who} {deed.rstrip('.')}. "
            f"To watch it: parlour replay {configuration.config_id} {game_index}"
        )
    message = storable("\n".join([first, *details]))
    if blamed and blamed.plugin:
        return StrategyFailed(message, fault=Fault(game_index, blamed.name, message, seconds))
    return StrategyFailed(message, name)


def _to_blame(configuration: Configuration, seat: int | None) -> SeatChoice | None:
    own = {each.name: each for each in configuration.seats if each.plugin}
    # Partners' rules are asked for their signals in each other's turns.
    if seat is not None and (
        simulation_of(configuration.game).rivals or not configuration.is_mixed
    ):
        return configuration.seats[seat]
    return next(iter(own.values())) if len(own) == 1 else None


@contextmanager
def blaming_strategies(
    compiled: "CompiledPlayers", cursor: Ints, *, traces: bool = True
) -> Iterator[None]:
    """Turns whatever is raised in play into `StrategyFailed`, with any line of a plug-in.

    Compiled code leaves no traceback, so if it `traces`, it plays the same game interpreted.
    """
    configuration = compiled.configuration
    asked.word[0] = NOBODY
    try:
        yield
    except WorkFailed:
        raise
    except (Exception, SystemExit) as error:
        index, line, marked = int(cursor[0]), _line_of(configuration, error), int(asked.word[0])
        if isinstance(error, OSError | MemoryError) and not line:
            raise
        is_compiled = any(each.origin and each.strategy.rules for each in compiled.players)
        if traces and not line and is_compiled and index != WORKING_OUT:
            try:
                compiled.table(interpreted=True).play(index, 1, cursor)
            except (Exception, SystemExit) as again:
                line = _line_of(configuration, again)
        marked = NOBODY if isinstance(error, GameFault) else marked  # As in the view for a seat.
        seat = error.seat if isinstance(error, SeatFault) else None if marked == NOBODY else marked
        is_game = compiled.is_by_state and seat is None and not isinstance(error, IllegalMove)
        cause = error.__cause__
        seconds = cause.seconds if isinstance(cause, programs.ProgramFault) else 0.0
        deed, end, details = deed_of(error).partition("\n")
        what, who = deed + line + end + details, "the game" * is_game
        if (
            seat is not None
            and configuration.is_mixed
            and not compiled.players[seat].strategy.rules
        ):
            who = (
                ""
                if simulation_of(configuration.game).rivals
                else configuration.seats[seat].strategy
            )
        raise failure(configuration, index, what, seat, seconds, who) from None
    finally:
        asked.word[0] = NOBODY


def _line_of(configuration: Configuration, error: BaseException) -> str:
    lines = (plugin.line_of(error) for plugin in configuration.plugins)
    return next((f" ({line})" for line in lines if line), "")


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
