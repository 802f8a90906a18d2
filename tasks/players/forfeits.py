"""Plays on after a plug-in's fault, which loses it that game alone."""

import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from parlour.games.contract import Ints, Table, simulation_of
from parlour.tasks import Configuration, SeatChoice
from parlour.tasks.players.compiling import CompiledPlayers
from parlour.tasks.players.failures import Fault, StrategyFailed, blaming_strategies
from parlour.tasks.players.observing import NOBODY, asked

FORFEITED = "forfeited_"
"""With a strategy's first seat after it, names the metric that is 1 in a game that it forfeits."""
_FORFEITS = "forfeits-after"
"""Among a seat's parameters, holds the time limit of a plug-in that forfeits by a fault.

Such games are thus stored apart from those in which a fault is an error.
"""
Metrics = Mapping[str, Ints]


def forfeiting(seat: SeatChoice, time_limit: float) -> SeatChoice:
    marked = {**seat.parameters, _FORFEITS: float(time_limit)}
    return replace(seat, parameters=marked) if seat.plugin else seat


def has_forfeits(configuration: Configuration) -> bool:
    return any(_FORFEITS in seat.parameters for seat in configuration.seats)


class ForfeitingTable(Table):
    """Plays a game in which a strategy is at fault with a stand-in, and has that lose it.

    So at a mixed table the others still play for the game. `faults` is by game, and is added to.
    """

    def __init__(
        self,
        compiled: CompiledPlayers,
        new_table: Callable[[], Table],
        faults: dict[int, list[Fault]],
    ) -> None:
        self._compiled, self._new_table, self._faults = compiled, new_table, faults
        self._names = [seat.name for seat in compiled.configuration.seats]
        self._with_stand_ins: dict[frozenset[str], Table] = {}

    def play(self, first: int, count: int, cursor: Ints) -> Metrics:
        if not count:
            return self._without(self._names).play(first, 0, cursor)
        parts, game, end = list[Metrics](), first, first + count
        known = sorted((each for each in self._faults if first <= each < end), reverse=True)
        while game < end:
            # Games before a fault are played again, which only compiled ones are quick enough for.
            stop = game + 1 if self._is_slow else known[-1] if known else end
            if known and known[-1] == game:
                parts.append(self._forfeited(known.pop(), cursor))
                game += 1
            elif played := self._tried(lambda: self._table, range(game, stop), cursor):
                parts.append(self._with_forfeits(played, ()))
                game = stop
            else:
                known.append(int(cursor[0]))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def exact(self) -> Mapping[str, Mapping[int, float]]:
        """Gives none for a strategy that is at fault in any position."""
        if not self._faults:
            try:
                with blaming_strategies(self._compiled, np.zeros(1, np.int64), traces=False):
                    return self._table.exact()
            except StrategyFailed:
                pass
        return {}

    @cached_property
    def _table(self) -> Table:
        return self._new_table()

    @cached_property
    def _is_slow(self) -> bool:
        return self._compiled.is_by_state or bool(self._compiled.warnings)

    def _tried(self, table: Callable[[], Table], games: range, cursor: Ints) -> Metrics | None:
        """Gives the games' metrics, or notes a fault, with the cursor at its game."""
        cursor[0] = games.start
        try:
            with blaming_strategies(self._compiled, cursor, traces=not self._faults):
                return table().play(games.start, len(games), cursor)
        except StrategyFailed as error:
            if (fault := error.fault) is None:
                raise
            cursor[0], known = fault.game_index, self._faults.setdefault(fault.game_index, [])
            if any(each.name == fault.name for each in known):  # Then it is its stand-in's.
                raise
            known.append(fault)
            asked.word[0] = self._names.index(fault.name)
            sys.stderr.write(fault.log_entry)
            asked.word[0] = NOBODY
        return None

    def _forfeited(self, game: int, cursor: Ints) -> Metrics:
        faults, played = self._faults[game], None
        while not played:
            out = [fault.name for fault in faults]
            # With one side left, the game is decided, and that side can be at no fault in it.
            gone = out if len({*self._names} - {*out}) > 1 else self._names
            played = self._tried(partial(self._without, gone), range(game, game + 1), cursor)
        own, seats = self._compiled.configuration, list(map(self._names.index, out))
        metrics = {name: int(values[0]) for name, values in played.items()}
        lost = simulation_of(own.game).forfeited(own.rules, self._names, seats, metrics)
        return self._with_forfeits({name: np.array([lost[name]]) for name in metrics}, seats)

    def _with_forfeits(self, metrics: Metrics, seats: Collection[int]) -> Metrics:
        games, firsts = len(next(iter(metrics.values()))), map(self._names.index, self._names)
        return {**metrics, **{f"{FORFEITED}{n}": np.full(games, int(n in seats)) for n in firsts}}

    def _without(self, names: Collection[str]) -> Table:
        if (key := frozenset(names)) not in self._with_stand_ins:
            self._with_stand_ins[key] = self._compiled.without(key).table()
        return self._with_stand_ins[key]
