"""The commands `review` and `card`."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.base import BadInput, say, tell
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.cli.running import run_here
from parlour.warehouse import workspace_at

_Options = Annotated[
    list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="The game's options.")
]
_GAMES_AMONG_RIVALS, _GAMES_ALONE = 2000, 200_000


def review(
    game: arguments.GameName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The game, saved or jotted down.")],
    pairs: _Options = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Go through a game that `parlour play` has saved, and say what each move cost.

    A real game of Liar's Dice or Perudo may be jotted down, with a line for each step:
    "Players: A, B", "A has 2 2 4 5 6", "A 3x2", "B dudo".
    """
    from parlour.cli.terminal_games import show_review
    from parlour.play import review_of_file

    destination = Destination(form, output, workspace_at(workspace))
    found = review_of_file(game, file, arguments.parse_keys(pairs), workspace)
    if destination.is_for_reading:
        show_review(found)
        return
    for sentence in found.worst:
        tell(sentence)
    destination.write_table(found.columns)


def card(
    game: arguments.GameName,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="A .pdf, .html, .txt, .png or .svg.")
    ],
    pairs: _Options = None,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Write one page of rules of thumb to print, with how they do against the bots.

    For example: parlour card perudo players=5 --output card.pdf
    """
    from parlour.flows.execution import run_options
    from parlour.games.contract import all_games, simulation_of
    from parlour.reports import check_card_file, write_card
    from parlour.results import read_pooled
    from parlour.tasks.keys import game_name, notable, rules_for, titled
    from parlour.tasks.sweeps import sweep_of_block

    name, keys, options = (
        game_name(game),
        arguments.parse_keys(pairs),
        run_options(workspace, workers),
    )
    check_card_file(output, options.workspace)
    simulation, games = simulation_of(name), keys.pop("games", None)
    rules = rules_for(game, simulation.rules, keys)
    if not (page := simulation.card(rules)):
        able = (
            n
            for n, g in all_games().items()
            if g.simulation and g.simulation.card(g.simulation.rules())
        )
        raise BadInput(f"{name} has no card. These have: {', '.join(able)}.")
    if simulation.rivals:
        tables = [["card", *[bot] * (rules.seat_count - 1)] for bot in page.measured_beside]
        block = {"seats": tables, "games": games or _GAMES_AMONG_RIVALS}
    else:
        block = {"strategy": ["card", *page.measured_beside], "games": games or _GAMES_ALONE}
    outcome = run_here(sweep_of_block("simulate", name, rules.model_dump() | block), options)
    outcome.raise_any_error()
    results = outcome.read(lambda connection, own: read_pooled(connection, name, own.config_ids))
    title = ", ".join(filter(None, titled(name, " ".join(notable(rules)))))
    write_card(f"A card for {title}", page, results, output)
    say(f"Card: {output}")
