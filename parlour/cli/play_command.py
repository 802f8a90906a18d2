"""The command `play`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import BadInput
from parlour.cli import arguments
from parlour.warehouse import workspace_at

if TYPE_CHECKING:
    from parlour.games.contract import Game


def play(
    game: arguments.GameName,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="The game's options, level, strategy, seed."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the game: to review, or as .json also to resume."),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a game that was saved as JSON.")
    ] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Play a game at the terminal, with bots or against a solved policy.

    For example: parlour play liars_dice strategy=odds+reader seed=7
    """
    from parlour.cli.screen import Left, show
    from parlour.cli.terminal_games import play_rounds, play_whole_game
    from parlour.games.contract import game_named
    from parlour.play import table_for_play, table_in_file, with_seed
    from parlour.tasks.keys import game_name

    if resume and pairs:
        raise BadInput("a saved game has its own keys, so --resume takes none.")
    if save:
        workspace_at(workspace).check_output(save)
    keys = with_seed(arguments.parse_keys(pairs))
    try:
        if not resume and _is_one_round(game_named(game_name(game)), game, keys):
            if save:
                raise BadInput("only a whole game with bots is saved, and not solved rounds.")
            play_rounds(game, keys, workspace)
        else:
            table = (
                table_in_file(game, resume, workspace)
                if resume
                else table_for_play(game, keys, workspace)
            )
            keys = table.source["keys"]
            play_whole_game(table, save)
    except Left:
        show(f"You leave the table. seed={keys['seed']} deals this game again.")
    except KeyboardInterrupt:
        show()
        raise typer.Exit(130) from None


def _is_one_round(game: Game, written: str, keys: Mapping[str, Any]) -> bool:
    """Whether rounds against a solved policy are meant, and not a whole game with bots."""
    from parlour.games.layout_games import LayoutSimulation
    from parlour.tasks.keys import plain_name

    if game.simulation is None:
        return True
    if isinstance(game.simulation, LayoutSimulation):
        return "seats" not in keys and plain_name(keys.get("seat", 0)) != "none"
    if game.solving is None:
        return plain_name(keys.get("strategy")) == "solved"
    if keys.keys() & {"seats", "level"} or plain_name(keys.get("strategy", "solved")) != "solved":
        return False
    if game.plays_one_round:
        return plain_name(written) == game.name
    only_of_a_round = (
        game.solving.rules.model_fields.keys() - game.simulation.rules.model_fields.keys()
    )
    return "strategy" in keys and (
        "players" not in keys or bool(keys.keys() & {"rounds", *only_of_a_round})
    )
