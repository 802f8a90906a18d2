"""Plays a stored game again from its number, and checks that it ends as it did."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from parlour.base import BadInput, WorkFailed, tell, unknown
from parlour.flows.runtime import catalog
from parlour.games.contract import (
    Rules,
    Screen,
    Simulation,
    Sitting,
    game_named,
    root_key,
    simulation_of,
    yes_or_no,
)
from parlour.play.narrated_game import play_narrated
from parlour.play.screen import Left
from parlour.play.stored_games import StoredGame, stored_game
from parlour.tasks import Configuration
from parlour.tasks.simulation import players_of
from parlour.tasks.sweeps import validated
from parlour.warehouse import Workspace, reading


def replay_game(
    workspace: Workspace, prefix: str, game_index: int, screen: Screen, *, trust: bool
) -> None:
    stored = reading(
        workspace, catalog(), partial(stored_game, prefix=prefix, game_index=game_index)
    )
    configuration = stored.configuration
    simulation = simulation_of(configuration.game)
    if configuration.code_revision != simulation.revision:
        tell(
            f"Warning: this game was played by revision {configuration.code_revision} of "
            f"{configuration.game}, and today's is {simulation.revision}. It may go otherwise now."
        )
    rules = _rules_of(configuration, simulation)
    if configuration.plugins and not trust:
        _ask_leave(configuration, screen)
    if configuration.takes_book:
        from parlour.flows.runtime import keep_book

        keep_book(configuration, workspace)
    sitting = Sitting(
        rules=rules,
        key=root_key(configuration.game, configuration.seed),
        game_index=game_index,
        players=players_of(configuration),
        names=[f"Seat {seat}" for seat in range(rules.seat_count)],
        person=None,
        screen=screen,
    )
    title = game_named(configuration.game).title
    screen.say(f"{title}: {configuration.label}, game {game_index}", "heading")
    if configuration.is_mixed:
        for name, player in zip(sitting.names, sitting.players, strict=True):
            screen.say(f"  {name}: {player.name}")
    result = play_narrated(simulation, sitting, configuration.plugins)
    screen.say(_verdict(simulation, stored, result, game_index))


def _rules_of(configuration: Configuration, simulation: Simulation[Any]) -> Rules:
    """The stored rules, if this version can play them.

    Another version may have stored options or strategies that this one does not have.
    """
    for key in configuration.options.keys() - simulation.rules.model_fields.keys():
        raise unknown("stored option", key, simulation.rules.model_fields)
    for seat in configuration.seats:
        if not seat.plugin and seat.strategy not in simulation.strategies():
            raise unknown("stored strategy", seat.strategy, simulation.strategies())
    rules: Rules = validated(configuration.game, simulation.rules, configuration.options)
    if rules.seat_count != len(configuration.seats):
        raise BadInput("the stored configuration is damaged: its seats do not match its rules.")
    return rules


def _ask_leave(configuration: Configuration, screen: Screen) -> None:
    sources = [each for plugin in configuration.plugins for each in plugin.sources.items()]
    screen.say(
        f"This game needs Python code that is stored in the workspace: "
        f"{', '.join(file for file, _ in sources)}. It can do whatever you can, so run it only if "
        "you trust where the workspace came from."
    )
    try:
        agreed = screen.ask(
            "Run it? (yes/no/show)",
            lambda text: yes_or_no(text or "no"),
            "yes runs the code, no leaves, and show prints it.",
            show=lambda: "\n".join(f"# {file}\n{source}" for file, source in sources),
        )
    except Left:
        agreed = False
    if not agreed:
        raise BadInput("the stored plug-in was not run. To run it unasked, give --trust.")


def _verdict(
    simulation: Simulation[Any], stored: StoredGame, result: Mapping[str, int], game_index: int
) -> str:
    def worded(values: Mapping[str, int]) -> str:
        shown = (name for name in simulation.columns if name not in simulation.uncounted)
        return ", ".join(f"{name} = {values[name]}" for name in shown)

    if stored.result is None:
        why = "kept one by one" if game_index < stored.games else "stored"
        return f"This game was not {why}, so there is nothing to check.\nResult: {worded(result)}"
    if any(result[name] != value for name, value in stored.result.items()):
        older = stored.configuration.code_revision != simulation.revision
        cause = (
            "The game's code has changed since."
            if older
            else "A strategy must give the same answer to the same view."
        )
        raise WorkFailed(
            f"the replay differs from the stored game. It gave {worded(result)}, and the stored "
            f"result is {worded(stored.result)}. {cause}"
        )
    return f"Matches the stored result: {worded(result)}"
