"""Tries a plug-in on a few games before a configuration seats it.

What is found becomes part of the configuration, so that all workers and all runs play it alike,
and so that games which were stored from other play are never topped up or given back.
"""

import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from parlour.base import BadInput, WorkFailed, digest, read_cached, tell, write_cached
from parlour.games.agents import StateStrategy
from parlour.games.contract import Ints, Rules, simulation_of
from parlour.games.layout_games import LayoutSimulation
from parlour.tasks import SeatChoice, code_stamp
from parlour.tasks.players.both_ways import BRIEF, THOROUGH, Effort, RecordingSeats
from parlour.tasks.players.compiling import PLAIN_PYTHON, player_in, strategy_in, why_not_compiled
from parlour.tasks.players.guarded_process import TIME_LIMIT, guarded

_SECONDS_FOR_FILES, _SILENT_SECONDS = 1.0, 4.0
_failed: set[str] = set()
"""The trials that crashed or hung. The real games will too, and say how to replay it."""


def refuse_unfit(game: str, rules: Rules, seats: Iterable[SeatChoice]) -> None:
    """Raises `BadInput` if a strategy that answers from a state cannot play under these rules."""
    for seat in {seat.strategy: seat for seat in seats}.values():
        strategy = strategy_in(game, seat)
        if isinstance(strategy, StateStrategy) and (
            reason := strategy.refusal(simulation_of(game), rules)
        ):
            raise BadInput(f"{seat.strategy} cannot play {game}, as {reason.rstrip('.')}.")


def refuse_unless_ruled(game: str, seat: SeatChoice, purpose: str) -> None:
    """Raises `BadInput` for a strategy that compiled code cannot ask. `purpose` is a noun."""
    if isinstance(strategy_in(game, seat), StateStrategy):
        raise BadInput(
            f"{purpose} runs in compiled code, which cannot ask {seat.strategy}, as that plays "
            "move by move in Python. `compare` and `tournament` can measure it."
        )


def vetted(game: str, rules: Rules, seat: SeatChoice) -> SeatChoice:
    """Gives the seat, marked if it has a plug-in whose compiled code departs from its Python.

    Raises `BadInput` if the plug-in reads an uncounted file, or its table has a stray row.
    """
    if not seat.plugin or seat.policies is not None or seat.weights is not None:
        return seat  # Until what it plays by is chosen it cannot be tried: see `compile_players`.
    if isinstance(strategy := strategy_in(game, seat), StateStrategy):
        return seat  # It is never compiled.
    trials = [(replace(seat, parameters={}), THOROUGH)]
    if isinstance(simulation := simulation_of(game), LayoutSimulation):
        simulation.refuse_stray_rows(rules, strategy)
    elif seat.changed:
        trials.append((seat, BRIEF))
    if any(_differs(game, rules, *trial) for trial in trials):
        return replace(seat, parameters={**seat.parameters, PLAIN_PYTHON: True})
    return seat


def _differs(game: str, rules: Rules, seat: SeatChoice, effort: Effort) -> bool:
    name = f"vetted-{digest(code_stamp(), game, rules.stated(), seat.params, effort)}"
    if (known := read_cached(name)) is not None:
        return known == b"True"
    if name in _failed:
        return False
    note = f"Compiling {seat.strategy}, and trying it on a few games."
    (timer := threading.Timer(_SILENT_SECONDS, tell, [note])).start()
    try:
        trial = game, rules.stated(), seat, effort
        differs = guarded(_differs_here, trial, TIME_LIMIT, lambda _, what: WorkFailed(what))
    except WorkFailed:
        _failed.add(name)
        return False
    finally:
        timer.cancel()
    write_cached(name, str(differs).encode())
    return differs


def _differs_here(trial: tuple[str, dict[str, Any], SeatChoice, Effort], cursor: Ints) -> bool:
    game, options, seat, effort = trial
    player = player_in(game, seat)
    compiles = bool(player.strategy.rules) and not why_not_compiled(player.strategy, player.origin)
    # One that is not compiled plays too, which shows whether it reads files.
    effort = effort if compiles else effort._replace(seconds=_SECONDS_FOR_FILES)
    python = RecordingSeats(game, simulation_of(game).rules(**options), player, effort)
    python.play(cursor)
    return compiles and python.differs_compiled(cursor)
