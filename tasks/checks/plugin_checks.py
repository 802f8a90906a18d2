"""Puts a plug-in's strategies through the contract checks, in a guarded process."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parlour.base import BadInput, WorkFailed
from parlour.games.agents import StateStrategy, strategies_of
from parlour.games.contract import Ints, all_games, simulation_of
from parlour.tasks import Configuration
from parlour.tasks.checks.conformance import check_conformance, representative_rules
from parlour.tasks.keys import plays
from parlour.tasks.players import compile_players, guarded
from parlour.tasks.plugins import Plugin
from parlour.tasks.simulation import SimulateBlock


@dataclass(frozen=True)
class Finding:
    passed: int = 0
    failures: tuple[str, ...] = ()
    games_per_second: float | None = None
    warnings: tuple[str, ...] = ()
    how: str = ""
    """How it ran: compiled, interpreted or in plain Python."""


def configurations_to_check(
    file: Path, only: str | None, only_game: str | None = None
) -> Iterator[Configuration]:
    """Each of the file's own strategies, under a few rules that stretch it.

    A `Mix` or an `Agent` does not say which game it is for. It is tried on each game's default
    rules, and an `Agent` on the others too once its game is named.
    """
    plugin = Plugin.read(file)
    games = [n for n, game in all_games().items() if game.simulation and only_game in (None, n)]
    built_in = [each for game in games for each in strategies_of(simulation_of(game)).values()]
    found = {only: plugin.strategy(only)} if only else plugin.strategies()
    own = [
        (n, game)
        for n, s in found.items()
        for game in games
        if s not in built_in and plays(s, game)
    ]
    if not own:
        raise BadInput(
            f"{file} defines no strategy{f' for {only_game}' if only_game else ''}. "
            "`parlour new GAME FILE` writes one to start from."
        )
    for name, game in own:
        is_stretched = found[name].rules or (only_game and isinstance(found[name], StateStrategy))
        for rules in representative_rules(game)[: None if is_stretched else 1]:
            keys = {"strategy": f"{file.name}:{name}", **rules.model_dump()}
            yield next(SimulateBlock(game, keys, file.parent).requests()).configuration


def check_configuration(configuration: Configuration, time_limit: float) -> Finding:
    def blame(game_index: int, what: str) -> WorkFailed:
        return WorkFailed(f"in game {game_index}, the strategy {what}")

    try:
        return guarded(_check_here, configuration, time_limit, blame)
    except WorkFailed as error:
        return Finding(failures=(str(error),))


def _check_here(configuration: Configuration, cursor: Ints) -> Finding:
    compiled = compile_players(configuration)
    result = check_conformance(
        configuration.game,
        configuration.rules,
        compiled.players,
        interpreted=bool(compiled.warnings),
        cursor=cursor,
    )
    failures = tuple(f"{each.name}: {each.failure}" for each in result.checks if not each.passed)
    passed = len(result.checks) - len(failures)
    how = "interpreted" if compiled.warnings else "compiled"
    how = "in plain Python" if compiled.is_by_state else how
    return Finding(passed, failures, result.games_per_second, compiled.warnings, how)
