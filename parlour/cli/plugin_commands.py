"""The commands `new` and `check`."""

import re
import shlex
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput, WorkFailed, say
from parlour.cli import arguments

if TYPE_CHECKING:
    from parlour.tasks.checks import Finding


def new(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="The game that a strategy is for.")
    ] = None,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The file to write, ending in .py.")
    ] = None,
    game_file: Annotated[
        Path | None, typer.Option("--game", metavar="FILE", help="Write a game to this file.")
    ] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Write a working strategy named `mine`, or with --game a working game, to edit."""
    if game_file and not game:
        _new_game(game_file)
    elif game and file and not game_file:
        _new_strategy(game, file)
    else:
        raise BadInput("give either a game and a file for a strategy, or --game FILE for a game.")


def _new_game(file: Path) -> None:
    from parlour.games.plain_games import STARTER

    name = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", file.stem))
    source = STARTER.read_text("utf-8")
    is_free = name.isidentifier() and name not in ("True", "False", *re.findall(r"\w+", source))
    _write_new(file, source.replace("MyGame", name) if is_free else source)
    for command in ("check", "play", "playtest"):
        say(f"  parlour {command} {shlex.quote(str(file))}")


def _new_strategy(game: str, file: Path) -> None:
    from parlour.games.contract import all_games, game_named
    from parlour.tasks.keys import game_name

    simulation = game_named(name := game_name(game)).simulation
    if not simulation or not simulation.starter:
        others = [
            n for n, each in all_games().items() if each.simulation and each.simulation.starter
        ]
        raise BadInput(f"{name} has no strategy to start from. These do: {', '.join(others)}.")
    _write_new(file, simulation.starter.read_text("utf-8"))
    name, mine = shlex.quote(game if simulation.written else name), shlex.quote(f"{file}:mine")
    say(f"  parlour check {shlex.quote(str(file))}{f' --game {name}' * bool(simulation.written)}")
    say(f"  parlour compare {name} {simulation.default_strategy} {mine}")


def _write_new(file: Path, source: str) -> None:
    if file.suffix != ".py":
        raise BadInput(f"the file must end in .py, such as {file.stem or 'mine'}.py.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(source)
    except FileExistsError:
        raise BadInput(f"{file} exists already, and has been left as it is.") from None
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}.") from None
    say(f"Wrote {file}. Next:")


def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A game, a plug-in, FILE:name, or program:PATH.")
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
    """Look for mistakes in a file's games and strategies, and report their speed."""
    from parlour.tasks.checks import check_game, games_in, has_strategies
    from parlour.tasks.keys import duration, game_name, notable

    seconds, games = duration("--time-limit", time_limit), games_in(file)
    for own in games:
        for rules, finding in check_game(own, seconds):
            _show(" ".join([own.written, *notable(rules)[:-1]]), finding)
            if finding.failures:
                raise WorkFailed(f"{own.written} did not pass.")
    if not games or has_strategies(file):
        _check_strategies(file, game_name(game) if game else games[0] if games else None, seconds)


def _check_strategies(file: str, game: str | None, seconds: float) -> None:
    from parlour.flows.execution import Display
    from parlour.games.contract import warnings_about
    from parlour.tasks.checks import check_configuration, configurations_to_check
    from parlour.tasks.players import strategy_in

    display = Display()
    found = []
    verdicts: dict[str, dict[str, bool]] = defaultdict(dict)
    for configuration in list(configurations_to_check(file, game)):
        passes = verdicts[configuration.seats[0].strategy]
        if not passes.get(configuration.game, True):
            continue
        finding = check_configuration(configuration, seconds)
        for warning in (*finding.warnings, *warnings_about([configuration.game])):
            display.warn(warning)
        found.append((configuration, finding))
        passes[configuration.game] = not finding.failures
        if game or strategy_in(configuration.game, configuration.seats[0]).rules:
            _show(f"{configuration.game} {configuration.label}", found.pop()[1])
    # One that passes in one game was not meant for those in which it cannot play.
    verdicts |= {own.seats[0].strategy: {} for own, finding in found if finding.does_not_repeat}
    for configuration, finding in found:
        if finding.failures and any(verdicts[configuration.seats[0].strategy].values()):
            say(f"{configuration.game} {configuration.label}")
            say(f"  not for this game: {finding.failures[0]}")
        else:
            _show(f"{configuration.game} {configuration.label}", finding)
    if failed := [name for name, passes in verdicts.items() if not any(passes.values())]:
        raise WorkFailed(f"{', '.join(failed)} did not pass.")


def _show(heading: str, finding: "Finding") -> None:
    say(heading)
    for failure in finding.failures:
        say(f"  FAILED  {failure}")
    if not finding.failures:
        rate = finding.games_per_second or 0
        speed = f"{rate:{'.2g' if rate < 10 else ',.0f'}} games/s on one core, {finding.how}"
        say(f"  passed {finding.passed} checks; {speed}")
