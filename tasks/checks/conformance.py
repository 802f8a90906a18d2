"""The checks that every game and strategy must pass, built in or plugged in."""

from __future__ import annotations

import math
import time
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from parlour.games.agents import GameFault, StateTable, is_by_state, table_of
from parlour.games.compiler import Player, Seats
from parlour.games.contract import IllegalMove, Ints, Rules, Table, root_key, simulation_of
from parlour.tasks import furthest_by_chance, programs

Metrics = Mapping[str, Ints]

_GAMES_MOVE_BY_MOVE = 100
_FEWEST_BY_THE_CLOCK = 15
"""The games that a program plays however crowded the machine is, unless they are long ones."""
_FAR_GAME = 10**12
_TIMED_GAMES = 2**20 - 1


@dataclass(frozen=True)
class Check:
    name: str
    failure: str | None = None
    """What went wrong, with the game's number where there is one."""
    error: Exception | None = None
    """What the game or the strategy raised, if it did."""

    @property
    def passed(self) -> bool:
        return self.failure is None


@dataclass(frozen=True)
class Conformance:
    checks: tuple[Check, ...]
    """Only the first, if that failed. Checks that do not apply are left out."""
    games: int
    """How many games the checks looked at."""
    games_per_second: float | None
    """On one core, without compilation. None unless every check passed."""

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def check_conformance(
    game: str,
    rules: Rules,
    players: Sequence[Player],
    *,
    interpreted: bool = False,
    games: int = 2000,
    seconds: float = 0.3,
    cursor: Ints | None = None,
) -> Conformance:
    """Plays up to `games` games of seed 0, giving each check about `seconds` of CPU time."""
    trial = _Trial(game, rules, players, interpreted, games, seconds, cursor)
    checks = [trial.run("legal play", trial.plays_legally)]
    if checks[0].passed:
        checks.append(trial.run("the declared metrics", trial.gives_its_metrics))
        checks.append(trial.run("the same games again", trial.repeats))
        checks.append(trial.run("the same games in any chunks", trial.ignores_chunking))
        is_python = is_by_state(player.strategy for player in players)
        if not (interpreted or is_python):
            checks.append(trial.run("compiled and interpreted agree", trial.agrees_interpreted))
        if trial.simulation.has_exact and not is_python:
            checks.append(trial.run("exact and simulated agree", trial.agrees_with_exact))
    if all(check.passed for check in checks):
        # Timing plays more games than the checks did, and any of them may be the one that fails.
        timing = trial.run(checks[0].name, trial.time)
        checks[0] = checks[0] if timing.passed else timing
    return Conformance(tuple(checks), trial.count, trial.games_per_second)


def representative_rules(game: str) -> list[Rules]:
    """A few rules that stretch a strategy.

    The defaults; other choices at the smallest and the largest table; every number lowest.
    Options that were added later stay at their defaults, so a strategy that once passed still does.
    """
    model = simulation_of(game).rules
    fields = {k: field for k, field in model.model_fields.items() if k not in model.added_later()}
    choices = {name: found for name, field in fields.items() if (found := _other_choices(field))}
    first, last = ({name: found[end] for name, found in choices.items()} for end in (0, -1))
    variants = [
        {},
        first | _limits(fields, "ge", "players"),
        last | _limits(fields, "le", "players"),
        _limits(fields, "ge", *fields),
    ]
    return list(dict.fromkeys(_as_far_as_valid(model, variant) for variant in variants))


def _other_choices(field: FieldInfo) -> list[Any]:
    if typing.get_origin(field.annotation) is typing.Literal:
        return [value for value in typing.get_args(field.annotation) if value != field.default]
    return [not field.default] if field.annotation is bool else []


def _limits(fields: Mapping[str, FieldInfo], side: str, *names: str) -> dict[str, Any]:
    return {
        name: getattr(limit, side)
        for name in names
        for limit in (fields[name].metadata if name in fields else ())
        if hasattr(limit, side)
    }


def _as_far_as_valid(model: type[Rules], wanted: Mapping[str, Any]) -> Rules:
    with suppress(ValidationError):
        return model(**wanted)
    accepted: dict[str, Any] = {}
    for name, value in wanted.items():
        with suppress(ValidationError):
            model(**accepted, **{name: value})
            accepted[name] = value
    return model(**accepted)


class _Trial:
    """One table under test. Each check gives None, or what is wrong."""

    def __init__(
        self,
        game: str,
        rules: Rules,
        players: Sequence[Player],
        interpreted: bool,
        most: int,
        seconds: float,
        cursor: Ints | None,
    ) -> None:
        self.simulation = simulation_of(game)
        self.count = 0
        self.games_per_second: float | None = None
        self._key, self._rules, self._players = root_key(game, 0), rules, players
        self._interpreted, self._most, self._seconds = interpreted, most, seconds
        self._cursor = np.full(1, -1, np.int64) if cursor is None else cursor
        self._played: Metrics = {}

    def run(self, name: str, check: Callable[[], str | None]) -> Check:
        try:
            return Check(name, check())
        except Exception as error:  # Whatever a plug-in raises is a finding, not a crash.
            deed = str(error) if isinstance(error, IllegalMove | GameFault) else f"raised {error!r}"
            who = "game" if isinstance(error, GameFault) else "strategy"
            where = f"in game {self._cursor[0]}, " if self._cursor[0] >= 0 else ""
            return Check(name, f"{where}the {who} {deed}", error)
        finally:
            self._cursor[0] = -1

    def plays_legally(self) -> None:
        table = self._table()
        self._played, self.count, _ = self._play_a_while(table, self._most)
        table.play(_FAR_GAME, 1, self._cursor)

    def gives_its_metrics(self) -> str | None:
        metrics = self._table().play(7, 2, self._cursor)
        if self._cursor[0] != 8:
            return f"the cursor read {self._cursor[0]} after game 8"
        for name, values in metrics.items():
            if values.dtype != np.int64 or values.shape != (2,):
                return f"{name} is {values.dtype} of shape {values.shape}, not one int64 a game"
        for name in (*self.simulation.columns, *self.simulation.uncounted):
            if name not in metrics:
                return f"{name} is declared but not given"
        for figure in self.simulation.figures:
            if figure.metric not in self.simulation.columns:
                return f"{figure.name} rests on {figure.metric}, which is not a column"
        return None

    def repeats(self) -> str | None:
        if isinstance(table := self._table(), StateTable):  # Its moves say more than its results.
            games = range(min(self.count, _GAMES_MOVE_BY_MOVE))
            first = [table.finished(game, self._cursor).history for game in games]
            for game in (g for g in games if table.finished(g, self._cursor).history != first[g]):
                return f"game {game} had other moves when it was played a second time"
        return self._difference(self._table().play(0, self.count, self._cursor), "a second time")

    def ignores_chunking(self) -> str | None:
        table = self._table()
        cuts = sorted({0, 1, self.count // 3, self.count - 1, self.count})
        spans = list(zip(cuts, np.diff(cuts).tolist(), strict=False))
        backwards = [table.play(first, count, self._cursor) for first, count in spans[::-1]]
        return self._difference(_joined(backwards[::-1]), "out of order")

    def agrees_interpreted(self) -> str | None:
        metrics, _, _ = self._play_a_while(self._table(interpreted=True), self.count)
        return self._difference(metrics, "interpreted")

    def agrees_with_exact(self) -> str | None:
        for name, chances in self._table().exact().items():
            if not math.isclose(sum(chances.values()), 1):
                return f"the chances of {name} sum to {sum(chances.values())}"
            if name not in self._played:
                continue
            played = self._played[name]
            if impossible := set(played.tolist()) - {v for v in chances if chances[v] > 0}:
                return f"{name} was {min(impossible)} in play, which has no exact chance"
            mean = sum(value * chance for value, chance in chances.items())
            variance = sum((value - mean) ** 2 * chance for value, chance in chances.items())
            allowed = furthest_by_chance(variance, max(chances) - min(chances), self.count)
            if abs(played.mean() - mean) > allowed:
                return f"{name} averages {played.mean():.4g} in play, but {mean:.4g} exactly"
        return None

    def time(self) -> None:
        _, _, self.games_per_second = self._play_a_while(self._table(), _TIMED_GAMES)

    def _table(self, *, interpreted: bool = False) -> Table:
        seats = Seats(self._players, interpreted=interpreted or self._interpreted)
        return table_of(self.simulation, self._rules, self._key, seats)

    def _play_a_while(self, table: Table, most: int) -> tuple[Metrics, int, float]:
        """Plays ever larger chunks from game 0. Gives the games, their number and the last pace."""
        has_program = programs.has_program(self._players)
        clock = time.perf_counter if has_program else time.process_time
        table.play(0, int(has_program), self._cursor)  # Compiles or starts it, off the clock.
        chunks, count, spent, cpu_at_start = [], 0, 0.0, time.process_time()
        while True:
            size, start = min(count + 1, most - count), clock()
            chunks.append(table.play(count, size, self._cursor))
            took = max(clock() - start, 1e-9)
            count, spent = count + size, spent + took
            used = spent if count >= _FEWEST_BY_THE_CLOCK else time.process_time() - cpu_at_start
            if count >= most or 2 * used >= self._seconds:
                return _joined(chunks), count, size / took

    def _difference(self, metrics: Metrics, how: str) -> str | None:
        for name, expected in self._played.items():
            found = metrics[name]
            for game in np.flatnonzero(found != expected[: len(found)])[:1]:
                return (
                    f"in game {game}, {name} was {expected[game]}, "
                    f"but {found[game]} when played {how}"
                )
        return None


def _joined(chunks: Sequence[Metrics]) -> Metrics:
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
