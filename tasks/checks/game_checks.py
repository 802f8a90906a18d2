"""Looks for an author's usual mistakes in a game's file, in a guarded process."""

from collections.abc import Iterator
from pathlib import Path

from parlour.base import WorkFailed
from parlour.games import agents, plain_games
from parlour.games.contract import Ints, Rules, simulation_of
from parlour.tasks import programs
from parlour.tasks.checks.conformance import representative_rules
from parlour.tasks.checks.plugin_checks import Finding
from parlour.tasks.keys import game_file_in
from parlour.tasks.players import guarded
from parlour.tasks.plugins import GameFile, Plugin


def games_in(written: str) -> list[GameFile]:
    """Gives the games in a file, or the one that is named if it is a game.

    A game that a file of strategies only imports is not that file's.
    """
    if written.startswith(programs.PROGRAM) or not (named := game_file_in(written)):
        return []
    file, only = named
    if programs.is_program(file):
        return []
    names = Plugin.read(file).names()
    games = plain_games.games_among(names)
    if has_strategies(str(file)):
        games = {n: kind for n, kind in games.items() if kind.__module__ == names["__name__"]}
    return [GameFile.read(file, name) for name in games if only in (None, name)]


def has_strategies(written: str) -> bool:
    """Whether a game's file also has strategies of its own, and no game in it is named."""
    file, only = game_file_in(written) or (Path(written), None)
    found = Plugin.read(file).strategies().values()
    return not only and any(each not in agents.COMMON.values() for each in found)


def check_game(game: GameFile, time_limit: float) -> Iterator[tuple[Rules, Finding]]:
    """Tries a few rules that stretch the game, until it fails under one."""
    for rules in representative_rules(game):
        yield rules, (finding := _finding(game, rules, time_limit))
        if finding.failures:
            return


def _finding(game: GameFile, rules: Rules, time_limit: float) -> Finding:
    def blame(_game_index: int, what: str) -> WorkFailed:
        return WorkFailed(f"the game {what}.")

    try:
        finding, theirs = guarded(_inspect_here, (game, rules, time_limit), 2 * time_limit, blame)
    except WorkFailed as error:
        return Finding(failures=(str(error),))
    if finding.failures:
        return finding
    ours = plain_games.fingerprints(_simulation(game), rules)
    for _, when in (one for one, other in zip(ours, theirs, strict=False) if one != other):
        failure = (
            f"{when}, the game goes otherwise in another process. The usual cause is the order of "
            "a set of strings, which is randomness from outside rng. Use sorted() on it."
        )
        return Finding(failures=(failure,))
    return finding


def _inspect_here(
    asked: tuple[GameFile, Rules, float], cursor: Ints
) -> tuple[Finding, list[tuple[str, str]]]:
    game, rules, time_limit = asked
    inspection = plain_games.Inspection(_simulation(game), rules, cursor, game.plugin.line_of)
    if failures := inspection.failures(time_limit):
        return Finding(failures=tuple(failures)), []
    finding = Finding(inspection.passed, (), inspection.games_per_second, how="in plain Python")
    return finding, plain_games.fingerprints(_simulation(game), rules)


def _simulation(game: GameFile) -> "plain_games.PlainSimulation":
    simulation = simulation_of(game)
    assert isinstance(simulation, plain_games.PlainSimulation)
    return simulation
