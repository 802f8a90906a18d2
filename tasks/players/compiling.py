"""Seats a configuration's strategies at a table: compiled if they can be, else interpreted."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from parlour.games.agents import PlaytestTable, StateSeats, is_by_state, strategies_of, table_of
from parlour.games.compiler import Player, Seats, Strategy, compiled, compiled_address
from parlour.games.contract import Table, root_key, simulation_of
from parlour.tasks import PLAYTEST, PLAYTEST_OF_SKILL, Configuration, SeatChoice, kept, programs
from parlour.tasks.players.both_ways import THOROUGH, RecordingSeats
from parlour.tasks.players.marking_seats import MarkingSeats
from parlour.tasks.players.observing import NOBODY, asked

PLAIN_PYTHON = "plain-python"
"""Among a seat's parameters, marks a plug-in whose compiled code departs from its Python.

It is no name that an argument can have.
"""
_DEPARTS = (
    "its compiled code plays otherwise than its Python. The usual cause is a whole number that "
    "passes 64 bits, where compiled code wraps round."
)
_departs_as_seated: dict[tuple[str, ...], bool] = {}


@dataclass(frozen=True)
class CompiledPlayers:
    configuration: Configuration
    players: tuple[Player, ...]
    warnings: tuple[str, ...]
    """One for each plug-in that must run interpreted."""

    @property
    def is_by_state(self) -> bool:
        return is_by_state(each.strategy for each in self.players)

    def seats(self, *, interpreted: bool = False) -> StateSeats:
        interpreted, own = interpreted or bool(self.warnings), self.configuration
        if not own.plugins:
            return StateSeats(self.players, interpreted=interpreted)
        return MarkingSeats(self.players, interpreted=interpreted, marks_rules=self._has_suspects)

    def table(self, *, interpreted: bool = False) -> Table:
        own, seats = self.configuration, self.seats(interpreted=interpreted)
        simulation, rules, key = simulation_of(own.game), own.rules, root_key(own.game, own.seed)
        if own.kind in (PLAYTEST, PLAYTEST_OF_SKILL):
            return PlaytestTable(simulation, rules, key, seats)
        cursor = np.zeros(1, np.int64)
        for seat, each in enumerate(self.players if self._has_suspects else ()):
            if each.origin and not (each.strategy.rules or self.is_by_state):
                asked.word[0] = seat  # A `Mix` is asked everything as its first table is set up.
                simulation.table(rules, key, Seats([each] * len(self.players))).play(0, 0, cursor)
                asked.word[0] = NOBODY
        return table_of(simulation, rules, key, seats)

    def without(self, names: Collection[str]) -> "CompiledPlayers":
        """Seats a built-in stand-in for each of these, under the same name."""
        simulation = simulation_of(self.configuration.game)
        own = simulation.strategies()
        stand_in = own.get("random") or own[simulation.default_strategy]
        players = (Player(p.name, stand_in) if p.name in names else p for p in self.players)
        is_any_left = any(each.origin and each.name not in names for each in self.players)
        return replace(self, players=tuple(players), warnings=self.warnings * is_any_left)

    @property
    def _has_suspects(self) -> bool:
        """Whether a fault could be that of either of two plug-ins."""
        return len({seat.name for seat in self.configuration.seats if seat.plugin}) > 1


def players_of(configuration: Configuration) -> tuple[Player, ...]:
    """Any policies, weights and counter that they play must be kept in this process."""
    players = []
    for number, seat in enumerate(configuration.seats):
        asked.word[0] = number if seat.plugin else NOBODY  # Its top level may run.
        player = player_in(configuration.game, seat)
        asked.word[0] = NOBODY
        if seat.policies:
            player = replace(player, policy_tables=kept(seat.policy_tables_key))
        if seat.weights:
            player = replace(player, weights=np.frombuffer(kept(seat.weights_key), np.float32))
        players.append(player)
    if key := configuration.counter_key:
        players[0] = _counter(configuration.game, key)
    return tuple(players)


def compile_players(configuration: Configuration) -> CompiledPlayers:
    """Compiles the plug-ins, except those that must run as plain Python."""
    players = players_of(configuration)
    warnings = {
        f"{seat.strategy} runs interpreted, which is far slower, as {reason}"
        for seat, player in zip(configuration.seats, players, strict=True)
        if player.origin and (reason := _why_interpreted(configuration, seat, player))
    }
    return CompiledPlayers(configuration, players, tuple(sorted(warnings)))


def table_for(configuration: Configuration) -> Table:
    """A table that is kept for the next chunk, unless that would keep policies in memory."""
    is_large = configuration.takes_policies or configuration.counter_key
    return (_kept_table.__wrapped__ if is_large else _kept_table)(configuration)


@lru_cache(maxsize=32)
def _kept_table(configuration: Configuration) -> Table:
    return compile_players(configuration).table()


@lru_cache(maxsize=1)
def _counter(game: str, key: str) -> Player:
    exploiting = simulation_of(game).exploiting()
    assert exploiting
    return exploiting.counter(kept(key))


def strategy_in(game: str, seat: SeatChoice) -> Strategy:
    if seat.plugin is None:
        return strategies_of(simulation_of(game))[seat.strategy]
    if seat.strategy.startswith(programs.PROGRAM):
        return programs.program_of(seat.plugin)
    return seat.plugin.strategy(seat.strategy.rpartition(":")[2])


def player_in(game: str, seat: SeatChoice) -> Player:
    strategy, name = strategy_in(game, seat), seat.strategy.rpartition(":")[2]
    origin = f"{seat.plugin.plugin_id}:{name}:{seat.plugin.constants()}" if seat.plugin else ""
    return Player(seat.name, strategy, seat.parameters, origin)


def _why_interpreted(configuration: Configuration, seat: SeatChoice, player: Player) -> str | None:
    if PLAIN_PYTHON in seat.parameters:
        return _DEPARTS
    if reason := why_not_compiled(player.strategy, player.origin):
        return f"Numba cannot compile {reason}"
    if not (seat.policies or seat.weights):
        return None
    # It could not be tried when it was planned, as what it plays by was not yet at hand.
    if (key := (configuration.config_id, seat.name)) not in _departs_as_seated:
        python = RecordingSeats(configuration.game, configuration.rules, player, THOROUGH)
        python.play(cursor := np.zeros(1, np.int64))
        _departs_as_seated[key] = python.differs_compiled(cursor)
    return _DEPARTS if _departs_as_seated[key] else None


@cache
def why_not_compiled(strategy: Strategy, origin: str) -> str | None:
    try:
        for question, rules in strategy.rules.items():
            for rule in rules:
                compiled(rule.function)
            compiled_address(strategy, question, origin)
    except OSError:
        raise
    except Exception as error:  # Numba lets many kinds escape, not only its own.
        return _explained(re.sub(r"\x1b\[[\d;]*m", "", str(error)), strategy)
    return None


def _explained(message: str, strategy: Strategy) -> str:
    """Picks from Numba's nested report the plug-in's innermost line, which it quotes first."""
    place = re.search(r'parlour_plugin_\w+/(\S+?\.py)(?:", line | \(|:)(\d+)', message)
    before = message[: place.start()] if place else message
    framing = r"File |During|Failed in|.*Failed in nopython|With argument|Rejected|Overload|>>>|-"
    lines = [line.strip() for line in before.splitlines()]
    reasons = [line for line in lines if line and not re.match(framing + "|There are", line)]
    reason = (reasons[-1] if reasons else "it is not supported").rstrip(".:")[:200]
    if place:
        return f"{place[1]}, line {place[2]}: {reason}."
    codes = (rule.function.__code__ for rules in strategy.rules.values() for rule in rules)
    own = next((code for code in codes if code.co_filename.startswith("parlour_plugin_")), None)
    return f"{own.co_name}, from line {own.co_firstlineno}: {reason}." if own else f"it: {reason}."
