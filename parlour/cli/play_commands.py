"""The commands `play` and `replay`."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import BadInput
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.warehouse import workspace_at

if TYPE_CHECKING:
    from parlour.games.contract import Game


def play(
    game: arguments.GameName,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="The game's options, strategy, seat, seed."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game, for `parlour review`.")
    ] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Play a game at the terminal, with bots or against a solved policy.

    For example: parlour play liars_dice strategy=odds+reader seed=7
    """
    from parlour.games.contract import game_named
    from parlour.play import Left, TerminalScreen
    from parlour.tasks.keys import game_name, whole_number

    name, keys = game_name(game), arguments.parse_keys(pairs)
    seed = whole_number("seed", keys.pop("seed", secrets.randbelow(1_000_000)), 0)
    screen = TerminalScreen()
    try:
        if _is_one_round(game_named(name), game, keys):
            from parlour.play import play_against_policy

            if save:
                raise BadInput("only a whole game with bots is saved, and not solved rounds.")
            play_against_policy(game, keys, seed, screen, workspace)
        else:
            from parlour.play import play_with_bots

            play_with_bots(game, keys, seed, screen, workspace, save)
    except Left:
        screen.say(f"You leave the table. seed={seed} deals this game again.")
    except KeyboardInterrupt:
        screen.say()
        raise typer.Exit(130) from None


def _is_one_round(game: "Game", written: str, keys: Mapping[str, Any]) -> bool:
    """Whether rounds against a solved policy are meant, and not a whole game with bots."""
    from parlour.games.layout_games import LayoutSimulation
    from parlour.tasks.keys import plain_name

    if game.simulation is None or isinstance(game.simulation, LayoutSimulation):
        return True
    if game.solving is None:
        return plain_name(keys.get("strategy")) == "solved"
    if "seats" in keys or plain_name(keys.get("strategy", "solved")) != "solved":
        return False
    if game.plays_one_round:
        return plain_name(written) == game.name
    only_of_a_round = (
        game.solving.rules.model_fields.keys() - game.simulation.rules.model_fields.keys()
    )
    return "strategy" in keys and (
        "players" not in keys or bool(keys.keys() & {"rounds", *only_of_a_round})
    )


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
    from parlour.play import TerminalScreen, replay_game
    from parlour.tasks.keys import whole_number

    number = whole_number("GAME_INDEX", game_index, 0)
    place = workspace_at(workspace)
    if form is None and output is None:
        replay_game(place, config_id, number, TerminalScreen(), trust=trust)
        return
    from parlour.play import table_of_moves

    destination = Destination(form, output, place)
    destination.write_table(table_of_moves(place, config_id, [number], trust=trust))
