"""`play` and `replay`."""

import secrets
from typing import Annotated

import typer

from parlour._cli import _options as options
from parlour._places import workspace_at
from parlour.games._errors import BadInput


def play(
    game: options.GameName,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="The game's options, strategy, seat, seed."),
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Play a game at the terminal, with bots or against a solved policy.

    For example: parlour play liars_dice strategy=odds+reader seed=7
    """
    from parlour._play._screen import Left, Terminal
    from parlour.games._registry import game_named
    from parlour.tasks.sweeps._reading import game_name
    from parlour.tasks.sweeps._spelling import name as spelling_of
    from parlour.tasks.sweeps._spelling import whole_number

    name, keys = game_name(game), options.parse_keys(pairs)
    for key, value in keys.items():
        if isinstance(value, list):
            raise BadInput(f"a game takes one value for {key}. Several bots are written a+b.")
    seed = whole_number("seed", keys.pop("seed", secrets.randbelow(1_000_000)), 0)
    screen = Terminal()
    try:
        if game_named(name).simulation is None or spelling_of(keys.get("strategy")) == "solved":
            from parlour._play._against_policy import play_against_policy

            play_against_policy(name, keys, seed, screen, workspace)
        else:
            from parlour._play._against_bots import play_with_bots

            play_with_bots(name, keys, seed, screen)
    except Left:
        screen.say(f"You leave the table. seed={seed} deals this game again.")
    except KeyboardInterrupt:
        screen.say()
        raise typer.Exit(130) from None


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
    workspace: options.Workspace = None,
) -> None:
    """Show a simulated game move by move."""
    from parlour._play._replay import replay as replay_game
    from parlour._play._screen import Terminal
    from parlour.tasks.sweeps._spelling import whole_number

    number = whole_number("GAME_INDEX", game_index, 0)
    replay_game(workspace_at(workspace), config_id, number, Terminal(), trust=trust)
