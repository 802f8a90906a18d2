"""Puts a plug-in's strategies through the contract checks, in a guarded process."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parlour.base import BadInput, WorkFailed
from parlour.games.agents import StateStrategy, strategies_of
from parlour.games.contract import Ints, all_games, game_named, simulation_of
from parlour.tasks import Configuration, programs
from parlour.tasks.checks.conformance import check_conformance, representative_rules
from parlour.tasks.keys import plays
from parlour.tasks.players import Observer, compile_players, guarded
from parlour.tasks.plugins import Plugin
from parlour.tasks.simulation import SimulateBlock


@dataclass(frozen=True)
class Finding:
    passed: int = 0
    failures: tuple[str, ...] = ()
    games_per_second: float | None = None
    warnings: tuple[str, ...] = ()
    how: str = ""
    """How it ran: compiled, interpreted, in plain Python or as a program."""

    @property
    def does_not_repeat(self) -> bool:
        return any(failure.startswith("the same games") for failure in self.failures)


def configurations_to_check(written: str, only_game: str | None = None) -> Iterator[Configuration]:
    """A program, or each of a file's own strategies, under a few rules that stretch it.

    A `Mix`, an `Agent` or a program does not say which game it is for. It is tried on each game's
    default rules, and the last two on the others too once their game is named.
    """
    games = [n for n in ([only_game] if only_game else all_games()) if game_named(n).simulation]
    if written.startswith(programs.PROGRAM) or programs.is_program(Path(written)):
        name = programs.PROGRAM + written.removeprefix(programs.PROGRAM)
        for game in (each for each in games if only_game or simulation_of(each).has_state):
            yield from _under_rules(game, name, Path(), is_stretched=bool(only_game))
        return
    path, colon, name = written.rpartition(".py:")
    file, only = (Path(f"{path}.py"), name) if colon else (Path(written), None)
    if file.suffix != ".py":
        raise BadInput(f"a strategy's file must end in .py or be a program, got {written}.")
    plugin = Plugin.read(file)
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
        strategy = {"name": f"{file.name}:{name}"}
        yield from _under_rules(game, strategy, file.parent, is_stretched=bool(is_stretched))


def _under_rules(
    game: str, strategy: object, folder: Path, *, is_stretched: bool
) -> Iterator[Configuration]:
    for rules in representative_rules(game)[: None if is_stretched else 1]:
        keys = {"strategy": strategy, **rules.model_dump()}
        yield next(SimulateBlock(game, keys, folder).requests()).configuration


def check_configuration(configuration: Configuration, time_limit: float) -> Finding:
    def blame(game_index: int, what: str) -> WorkFailed:
        return WorkFailed(f"in game {game_index}, the strategy {what}")

    # A program's error output would bury the findings, and the end of it comes with any fault.
    is_program = configuration.seats[0].strategy.startswith(programs.PROGRAM)
    observer = Observer.logging(()) if is_program else None
    try:
        return guarded(_check_here, configuration, time_limit, blame, observer=observer)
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
    how = "as a program" if isinstance(compiled.players[0].strategy, programs.Program) else how
    return Finding(passed, failures, result.games_per_second, compiled.warnings, how)
