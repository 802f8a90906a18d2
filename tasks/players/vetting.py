"""Tries a plug-in on a few games before a configuration seats it.

What is found becomes part of the configuration, so that all workers and all runs play it alike,
and so that games which were stored from other play are never topped up or given back.
"""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from parlour.base import BadInput, WorkFailed, digest, read_cached, tell, write_cached
from parlour.games.agents import StateStrategy
from parlour.games.contract import Ints, Rules, simulation_of
from parlour.games.layout_games import LayoutSimulation
from parlour.tasks import SeatChoice, code_stamp
from parlour.tasks.players.both_ways import BRIEF, THOROUGH, Effort, RecordingSeats
from parlour.tasks.players.compiling import PLAIN_PYTHON, player_in, strategy_in, why_not_compiled
from parlour.tasks.players.guarded_process import TIME_LIMIT, guarded
from parlour.tasks.players.observing import Observer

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


class Trial(NamedTuple):
    """A few games of one plug-in among its own kind, played both compiled and as Python."""

    game: str
    options: Mapping[str, Any]
    seat: SeatChoice
    effort: Effort

    @property
    def key(self) -> str:
        parts = self.game, self.options, self.seat.params, self.effort
        return f"vetted-{digest(code_stamp(), *parts)}"


def vetted(game: str, rules: Rules, seat: SeatChoice) -> SeatChoice:
    """Gives the seat, marked if it has a plug-in whose compiled code departs from its Python.

    Raises `BadInput` if the plug-in reads an uncounted file, or its table has a stray row.
    """
    trials = trials_of(game, rules, seat)
    if (verdict := known_to_depart(trials)) is None:
        note = f"Compiling {seat.strategy}, and trying it on a few games."
        (timer := threading.Timer(_SILENT_SECONDS, tell, [note])).start()
        try:
            verdict = departs(trials)
        finally:
            timer.cancel()
    return as_vetted(seat, departs=verdict)


def trials_of(game: str, rules: Rules, seat: SeatChoice) -> list[Trial]:
    """Gives those that must come before it is seated. Raises `BadInput` for a table's stray row."""
    if not seat.plugin or seat.policies is not None or seat.weights is not None:
        return []  # Until what it plays by is chosen it cannot be tried: see `compile_players`.
    if isinstance(strategy := strategy_in(game, seat), StateStrategy):
        return []  # It is never compiled.
    trials = [Trial(game, rules.stated(), replace(seat, parameters={}), THOROUGH)]
    if isinstance(simulation := simulation_of(game), LayoutSimulation):
        simulation.refuse_stray_rows(rules, strategy)
    elif seat.changed:
        trials.append(Trial(game, rules.stated(), seat, BRIEF))
    return trials


def known_to_depart(trials: Sequence[Trial]) -> bool | None:
    """Gives the verdict that this machine remembers, or None if there is none."""
    return next((each for each in map(_remembered, trials) if each is not False), False)


def departs(trials: Sequence[Trial], observer: Observer | None = None) -> bool:
    """Compiles the plug-in and tries it, in a guarded process, and remembers the verdict."""
    for trial in trials:
        if (differs := _remembered(trial)) is None:
            try:
                differs = guarded(_differs_here, trial, TIME_LIMIT, _blame, observer=observer)
            except WorkFailed:
                _failed.add(trial.key)
                continue
            write_cached(trial.key, str(differs).encode())
        if differs:
            return True
    return False


def as_vetted(seat: SeatChoice, *, departs: bool) -> SeatChoice:
    return replace(seat, parameters={**seat.parameters, PLAIN_PYTHON: True}) if departs else seat


def _remembered(trial: Trial) -> bool | None:
    if (known := read_cached(trial.key)) is not None:
        return known == b"True"
    return False if trial.key in _failed else None


def _blame(_game_index: int, what: str) -> WorkFailed:
    return WorkFailed(what)


def _differs_here(trial: Trial, cursor: Ints) -> bool:
    game, options, seat, effort = trial
    player = player_in(game, seat)
    compiles = bool(player.strategy.rules) and not why_not_compiled(player.strategy, player.origin)
    # One that is not compiled plays too, which shows whether it reads files.
    effort = effort if compiles else effort._replace(seconds=_SECONDS_FOR_FILES)
    python = RecordingSeats(game, simulation_of(game).rules(**options), player, effort)
    python.play(cursor)
    return compiles and python.differs_compiled(cursor)
