"""The commands that each run one block of a sweep, and print what it has found."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour import api
from parlour.base import print_sheet, say, sheet_of, tell
from parlour.cli.arguments import GameName, Keys, Options, Policies, listed, parse_keys
from parlour.cli.runs import RunFlags, TableFlags, interruptible, show_outcome, show_policies

if TYPE_CHECKING:
    from parlour.games.contract import Figure

_STRATEGY = "A strategy: a name, FILE:name, or with values, name(key=value)."
_ENTRANTS = "From 2 to 64 of: a name, FILE:name, program:PATH, a folder. Else the built-in ones."
_BOTS = "A name, FILE:name, or name(key=value). Commas name several."
_BEST_SHOWN, _WIDEST_PADDED = 5, 80
_KEY = re.compile(r"strategy=|against=|(?!program:)[^=(]*=(?!.*\.py:)")
"""How a key begins. In a strategy, an = is inside parentheses, a path or a program's arguments."""


def _block_command(command: Callable[..., None]) -> Callable[..., None]:
    return TableFlags.add_to(interruptible()(command))


@_block_command
def simulate(flags: TableFlags, game: GameName, keys: Keys = None) -> None:
    """Play one block of a sweep, with no server to wait for.

    For example: parlour simulate the_game strategy=simple,best players=2,3 games=100k
    """
    _show_block("simulate", game, keys, flags)


@_block_command
def solve(flags: TableFlags, game: GameName, keys: Keys = None, policies: Policies = False) -> None:
    """Find a game's equilibrium with CFR, with no server to wait for.

    For example: parlour solve coin_game players=3 coins=1,2 target=1e-5
    """
    if policies:
        flags.destination.refuse_unless_for_reading("--policies", "the view policies")
    _show_block("solve", game, keys, flags, with_policies=policies)


@_block_command
def train(flags: TableFlags, game: GameName, keys: Keys = None) -> None:
    """Teach a net to play, by self-play or against a bot, through Prefect and Dask.

    For example: parlour train perudo dice=3 games=200k
    """
    _show_block("train", game, keys, flags)


@_block_command
def tournament(
    flags: TableFlags,
    game: GameName,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[STRATEGY]... [KEY=VALUE]...", help=_ENTRANTS)
    ] = None,
) -> None:
    """Rank strategies on the same deals. Rivals play every pairing, with seats swapped.

    For example: parlour tournament liars_dice odds inference reader profiler dice=3
    """
    from parlour.results import ranking_sql
    from parlour.tasks.keys import game_name, with_strategy

    keys = parse_keys([word for word in words or () if _KEY.match(word)])
    entrants = [name for word in words or () if not _KEY.match(word) for name in listed(word)]
    outcome = api.run_block("tournament", game, with_strategy(keys, entrants), flags.options)
    show_outcome(outcome, flags.destination, lambda _, own: ranking_sql(game_name(game), own))


@_block_command
def compare(
    flags: TableFlags,
    game: GameName,
    a: Annotated[str, typer.Argument(metavar="A", help=_STRATEGY)],
    b: Annotated[str, typer.Argument(metavar="B", help="The other one.")],
    keys: Keys = None,
) -> None:
    """Play two strategies on the same deals, and say which is better.

    metric= picks the figure. Among rivals, each takes seat 0 against a table of A, or of against=.
    """
    from parlour.results import compared_rows, verdict

    compared = api.run_comparison(game, a, b, parse_keys(keys), flags.options)
    if flags.destination.is_for_reading:
        figure = compared.contest.figure
        rows = compared_rows(flags.options.workspace, figure, compared.pairs)
        _show_verdicts(figure, [(row, verdict(figure, row, a, b)) for row in rows])
    else:
        flags.destination.write_query(compared.sql)


@_block_command
def tune(
    flags: TableFlags,
    game: GameName,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="A name, or FILE:name.")],
    keys: Keys = None,
) -> None:
    """Search a strategy's parameters, and test the best values on fresh deals.

    For example: parlour tune the_game simple strategy.reach=0..12 players=3 trials=40 games=10k

    weights=all, or weights=a,b,c, searches many parameters around their present values.
    """
    from parlour.results import SEARCHES, search_result

    outcome, study = api.run_search(game, strategy, parse_keys(keys), flags.options)
    winner, verdicts = search_result(outcome.workspace, study)
    if not flags.destination.is_for_reading:
        flags.destination.write_query(SEARCHES.rows_sql(outcome.selection))
        flags.destination.say(f"Winner: {winner}")
        return
    figure, seed, best = study.space.contest.figure, study.space.seed, study.ranking[:_BEST_SHOWN]
    if best and study.space.method.seed_of(0, seed) == seed:
        rows = [(*map(values.get, best[0].values), value) for values, value in best]
        title = f"The best of {len(study.trials):,} trials, on the deals of seed {seed}"
        print_sheet(sheet_of(title, [*best[0].values, figure.name], rows))
    if study.final is None:
        say(f"The search has no winner yet: {len(study.trials):,} of its trials are done.")
        return
    say(
        f"The strategy as given (A) and the candidate (B), on the fresh deals of seed {seed + 1}:\n"
    )
    _show_verdicts(figure, verdicts)
    say(f"\nWinner: {winner}")


@_block_command
def exploit(
    flags: TableFlags,
    game: GameName,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=_BOTS)],
    keys: Keys = None,
) -> None:
    """Search for a counter to a bot, or train one, and play it on fresh deals.

    In Kuhn poker, Leduc poker and their like, it gives the exact best response.

    For example: parlour exploit liars_dice reader dice=2
    """
    from parlour.results import A_FLOOR, counter_in_words, counter_rows, counters_sql
    from parlour.tasks.keys import game_name, with_strategy

    given = with_strategy(parse_keys(keys), listed(bot))
    outcome = api.run_block("exploit", game, given, flags.options, bot)
    if not flags.destination.is_for_reading:
        outcome.raise_any_error()
        if not all(row["is_exact"] for row in outcome.read(counter_rows)):
            tell(A_FLOOR)
        flags.destination.write_query(counters_sql(game_name(game), outcome.selection))
        return
    for number, row in enumerate(outcome.read(counter_rows)):
        say("\n" * bool(number) + counter_in_words(row))
        if row["training"]:
            say(f"It is the training {row['training']}. Raise training_games for a better one.")
            continue
        say("\nIts costliest habits:" if row["habits"] else "\nNo habit stands out as costly.")
        for habit in row["habits"]:
            say(f"- {habit}")
    outcome.raise_any_error()


@_block_command
def playtest(flags: TableFlags, game: GameName, keys: Keys = None) -> None:
    """Ask what a designer asks: is it fair, how soon does it end, and does skill count?

    strategy= fills the table. Give a rule several values to learn what it does.

    For example: parlour playtest perudo players=2,3 dice=1,2
    """
    from parlour.results import playtests_sql
    from parlour.tasks.keys import game_name

    name = game_name(game)
    outcome = api.run_block("playtest", game, parse_keys(keys), flags.options)
    show_outcome(outcome, flags.destination, lambda _, own: playtests_sql(name, own))


@RunFlags.add_to
@interruptible()
def card(
    flags: RunFlags,
    game: GameName,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="A .pdf, .html, .txt, .png or .svg.")
    ],
    pairs: Options = None,
) -> None:
    """Write one page of rules of thumb to print, with how they do against the bots.

    For example: parlour card perudo players=5 --output card.pdf
    """
    api.make_card(game, output, parse_keys(pairs), flags.checked())
    say(f"Card: {output}")


def _show_block(
    kind: str, game: str, keys: Keys, flags: TableFlags, *, with_policies: bool = False
) -> None:
    from parlour.results import first_view_sql

    outcome = api.run_block(kind, game, parse_keys(keys), flags.options)
    if with_policies:
        show_policies(outcome.workspace, outcome.selection.config_ids)
    show_outcome(outcome, flags.destination, first_view_sql)


def _show_verdicts(figure: "Figure", verdicts: Sequence[tuple[dict[str, Any], str]]) -> None:
    for number, (row, verdict) in enumerate(verdicts):
        if number:
            say()
        width = min(max(len(row["a"]), len(row["b"])), _WIDEST_PADDED)
        for side in "ab":
            say(f"{side.upper()}  {row[side]:<{width}}  {figure.name} {row[f'mean_{side}']:.2f}")
        say(verdict)
