"""The commands `new` and `check`."""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput, WorkFailed, say
from parlour.cli import arguments

if TYPE_CHECKING:
    from parlour.tasks import Configuration
    from parlour.tasks.checks import Finding


def new(
    game: arguments.GameName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write, ending in .py.")],
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Write a working strategy named `mine`, to edit."""
    from parlour.games.contract import all_games
    from parlour.tasks.keys import game_name

    name = game_name(game)
    simulation = all_games()[name].simulation
    if not simulation or not simulation.starter:
        others = [
            n for n, each in all_games().items() if each.simulation and each.simulation.starter
        ]
        raise BadInput(f"{name} has no strategy to start from. These do: {', '.join(others)}.")
    if file.suffix != ".py":
        raise BadInput(f"a strategy's file must end in .py, such as {file.stem or 'mine'}.py.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(simulation.starter.read_bytes())
    except FileExistsError:
        raise BadInput(f"{file} exists already, and has been left as it is.") from None
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}.") from None
    mine = shlex.quote(f"{file}:mine")
    say(f"Wrote {file}. Next:")
    say(f"  parlour check {shlex.quote(str(file))}")
    say(f"  parlour compare {name} {simulation.default_strategy} {mine}")


def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A plug-in, FILE:name for one, or program:PATH.")
    ],
    game: Annotated[
        str | None,
        typer.Option(
            "--game", metavar="GAME", help="The game that a Mix, an Agent or a program is for."
        ),
    ] = None,
    time_limit: Annotated[str, typer.Option(metavar="TIME", help="For one game.")] = "20s",
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Run the contract checks on a file's strategies, and report their speed."""
    from parlour.flows.execution import Display
    from parlour.games.contract import warnings_about
    from parlour.tasks.checks import check_configuration, configurations_to_check
    from parlour.tasks.keys import duration, game_name
    from parlour.tasks.players import strategy_in

    seconds, display = duration("--time-limit", time_limit), Display()
    found = []
    verdicts: dict[str, dict[str, bool]] = defaultdict(dict)
    for configuration in list(configurations_to_check(file, game and game_name(game))):
        passes = verdicts[configuration.seats[0].strategy]
        if not passes.get(configuration.game, True):
            continue
        finding = check_configuration(configuration, seconds)
        for warning in (*finding.warnings, *warnings_about([configuration.game])):
            display.warn(warning)
        found.append((configuration, finding))
        passes[configuration.game] = not finding.failures
        if game or strategy_in(configuration.game, configuration.seats[0]).rules:
            _show(*found.pop())
    # One that passes in one game was not meant for those in which it cannot play.
    verdicts |= {own.seats[0].strategy: {} for own, finding in found if finding.does_not_repeat}
    for configuration, finding in found:
        if finding.failures and any(verdicts[configuration.seats[0].strategy].values()):
            say(f"{configuration.game} {configuration.label}")
            say(f"  not for this game: {finding.failures[0]}")
        else:
            _show(configuration, finding)
    if failed := [name for name, passes in verdicts.items() if not any(passes.values())]:
        raise WorkFailed(f"{', '.join(failed)} did not pass.")


def _show(configuration: "Configuration", finding: "Finding") -> None:
    say(f"{configuration.game} {configuration.label}")
    for failure in finding.failures:
        say(f"  FAILED  {failure}")
    if not finding.failures:
        speed = f"{finding.games_per_second:,.0f} games/s on one core, {finding.how}"
        say(f"  passed {finding.passed} checks; {speed}")
