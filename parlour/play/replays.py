"""Plays a stored game again from its number, and checks that it ends as it did."""

from functools import partial

from parlour.base import BadInput
from parlour.games.contract import (
    PlaySession,
    Screen,
    root_key,
    simulation_of,
    yes_or_no,
)
from parlour.play.narrated_game import play_narrated
from parlour.play.screen import Left
from parlour.play.stored_games import find_games, made_ready
from parlour.tasks import Configuration
from parlour.tasks.keys import titled
from parlour.tasks.players import players_of
from parlour.warehouse import Workspace


def replay_game(
    workspace: Workspace, prefix: str, game_index: int, screen: Screen, *, trust: bool
) -> None:
    stored = find_games(workspace, prefix, [game_index])
    if not stored.holds(game_index):
        raise stored.lacks(game_index)
    configuration, simulation = stored.configuration, simulation_of(stored.configuration.game)
    rules = made_ready(configuration, workspace, None if trust else partial(_ask_leave, screen))
    sitting = PlaySession(
        rules=rules,
        key=root_key(configuration.game, configuration.seed),
        game_index=game_index,
        players=players_of(configuration),
        names=[f"Seat {seat}" for seat in range(rules.seat_count)],
        person=None,
        screen=screen,
    )
    title, label = titled(configuration.game, configuration.label)
    screen.say(f"{title}: {label}, game {game_index}", "heading")
    if configuration.is_mixed:
        for name, player in zip(sitting.names, sitting.players, strict=True):
            screen.say(f"  {name}: {player.name}")
    result = play_narrated(simulation, simulation.narrator(sitting), configuration.plugins)
    stored.check(game_index, result)
    if game_index in stored.results:
        screen.say(f"Matches the stored result: {stored.worded(result)}")
        return
    why = "kept one by one" if game_index < stored.games else "stored"
    screen.say(f"This game was not {why}, so there is nothing to check.")
    screen.say(f"Result: {stored.worded(result)}")


def _ask_leave(screen: Screen, configuration: Configuration) -> None:
    sources = [each for plugin in configuration.plugins for each in plugin.sources.items()]
    files = [*(file for file, _ in sources), *(each.file for each in configuration.data_files)]
    screen.say(
        f"This game needs Python code that is stored in the workspace: "
        f"{', '.join(files)}. It can do whatever you can, so run it only if "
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
