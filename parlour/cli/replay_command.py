"""The command `replay`, which plays a stored game again and checks that it ends as it did."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput, WorkFailed
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.cli.screen import Left, ask, show
from parlour.warehouse import Workspace, workspace_at

if TYPE_CHECKING:
    from parlour.games.contract import Rules
    from parlour.tasks import Configuration


def replay(
    config_id: Annotated[
        str, typer.Argument(metavar="CONFIG_ID", help="A configuration's id, or its beginning.")
    ],
    game_index: Annotated[
        str, typer.Argument(metavar="GAME_INDEX", help="The game's number, from 0.")
    ],
    trust: Annotated[
        bool, typer.Option("--trust", help="Run a plug-in's stored source without asking.")
    ] = False,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Show a simulated game move by move, or with --format give a row for each move."""
    from parlour.play import table_of_moves
    from parlour.tasks.keys import whole_number

    number, place = whole_number("GAME_INDEX", game_index, 0), workspace_at(workspace)
    if form is None and output is None:
        _show_game(place, config_id, number, trust=trust)
    else:
        destination = Destination(form, output, place)
        destination.write_table(table_of_moves(place, config_id, [number], trust=trust))


def _show_game(workspace: Workspace, prefix: str, game_index: int, *, trust: bool) -> None:
    from parlour.play import find_games, made_ready
    from parlour.tasks.keys import titled
    from parlour.tasks.players import has_forfeits

    stored = find_games(workspace, prefix, [game_index])
    if not stored.holds(game_index):
        raise stored.lacks(game_index)
    configuration = stored.configuration
    rules = made_ready(configuration, workspace, None if trust else _ask_leave)
    title, label = titled(configuration.game, configuration.label, configuration.options)
    show(f"{title}: {label}, game {game_index}", "heading")
    names = [seat.name for seat in configuration.seats]
    names[0] = "counter" if configuration.counter_key else names[0]
    for number, name in enumerate(names if len(set(names)) > 1 else ()):
        show(f"  Seat {number}: {name}")
    try:
        result = _told(configuration, rules, game_index, may_have_failed=stored.has_failed)
    except WorkFailed as error:
        if not has_forfeits(configuration) or game_index not in stored.results:
            raise
        show(f"{error}\nSo it has forfeited the game: {stored.worded(stored.results[game_index])}")
        return
    stored.check(game_index, result)
    if game_index in stored.results:
        show(f"Matches the stored result: {stored.worded(stored.results[game_index])}")
        return
    why = "kept one by one" if game_index < stored.games else "stored"
    show(f"This game was not {why}, so there is nothing to check.")
    show(f"Result: {stored.worded(result)}")


def _told(
    configuration: Configuration, rules: Rules, game_index: int, *, may_have_failed: bool
) -> Mapping[str, int]:
    """Shows a game move by move, and gives its result. A game with no state gives only that.

    An engine may ask a strategy more than the moves need, so it too plays a game that may fail.
    """
    import numpy as np

    from parlour.cli.terminal_games import play_through
    from parlour.games.agents import table_of
    from parlour.games.contract import root_key, simulation_of
    from parlour.play import Bots, table_of_bots

    simulation, bots = simulation_of(configuration.game), Bots(configuration)
    key = root_key(configuration.game, configuration.seed)
    if simulation.start(rules, key, game_index):
        table = table_of_bots(configuration, rules, game_index, bots.players, bots.move_in)
        table.listen = bots.signals_in
        play_through(table, simulation.words(rules, table.names, None))
        if not may_have_failed:
            return table.state.result()
    with bots.blamed():
        played = table_of(simulation, rules, key, bots).play(game_index, 1, np.zeros(1, np.int64))
    return {name: int(values[0]) for name, values in played.items()}


def _ask_leave(configuration: Configuration) -> None:
    from parlour.games.contract import yes_or_no

    sources = [each for plugin in configuration.plugins for each in plugin.sources.items()]
    files = [*(file for file, _ in sources), *(each.file for each in configuration.data_files)]
    show(
        f"This game needs code that is stored in the workspace: "
        f"{', '.join(dict.fromkeys(files))}. It can do whatever you can, so run it only if "
        "you trust where the workspace came from."
    )
    try:
        agreed = ask(
            "Run it? (yes/no/show)",
            lambda text: yes_or_no(text or "no"),
            "yes runs the code, no leaves, and show prints it.",
            {"show": lambda: "\n".join(f"# {file}\n{source}" for file, source in sources)},
        )
    except Left:
        agreed = False
    if not agreed:
        raise BadInput("the stored plug-in was not run. To run it unasked, give --trust.")
