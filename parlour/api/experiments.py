"""What each command that plays or solves does, and so does the Python function of its name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from parlour import flows
from parlour.base import BadInput
from parlour.flows.execution import RunOptions, run_in_threads
from parlour.games.contract import all_games, simulation_of
from parlour.results import Outcome, PlayedPair, compare_sql, read_pooled
from parlour.tasks.comparisons import Comparison, Contest, Written
from parlour.tasks.keys import game_name, notable, rules_for, titled
from parlour.tasks.sweeps import Sweep, sweep_of_block, sweep_of_comparison, sweep_of_search
from parlour.tasks.tuning import Study

Keys = Mapping[str, Any]

_ALWAYS_ON_DASK = {"tune", "train"}
_CARD_GAMES_AMONG_RIVALS, _CARD_GAMES_ALONE = 2000, 200_000


class Compared(NamedTuple):
    """The tables that `compare` has played, in pairs."""

    contest: Contest
    pairs: list[PlayedPair]

    @property
    def sql(self) -> str:
        return compare_sql(self.contest.figure, self.pairs)


def run_on_dask(sweep: Sweep, options: RunOptions) -> Outcome:
    """Runs a sweep through the flow `run_sweep`."""
    from parlour.flows.launching import call_flow

    return call_flow(lambda: flows.run_sweep, sweep, options)


def run_block(kind: str, game: str, keys: Keys, options: RunOptions, subject: str = "") -> Outcome:
    """Runs one block of a sweep. `subject` ends the run's name, and the caller raises any error."""
    return _run(sweep_of_block(kind, game, keys, subject), options)


def run_comparison(game: str, a: Written, b: Written, keys: Keys, options: RunOptions) -> Compared:
    """Plays two strategies on the same deals, and raises any error."""
    contest = Contest(game, keys)
    outcome = _run(sweep_of_comparison(contest, a, b), options)
    outcome.raise_any_error()
    return Compared(contest, list(outcome.goals_of(Comparison)[0].pairs))


def run_search(game: str, strategy: str, keys: Keys, options: RunOptions) -> tuple[Outcome, Study]:
    """Searches a strategy's parameters, and raises any error."""
    outcome = _run(sweep_of_search(game, strategy, keys), options)
    outcome.raise_any_error()
    return outcome, outcome.goals_of(Study)[0]


def make_card(game: str, output: Path, keys: Keys, options: RunOptions) -> None:
    """Plays a game's rules of thumb against its bots, and writes both as a page to print."""
    from parlour.reports import check_card_file, write_card

    name, keys = game_name(game), dict(keys)
    check_card_file(output, options.workspace)
    simulation, games = simulation_of(name), keys.pop("games", None)
    rules = rules_for(game, simulation.rules, keys)
    if not (page := simulation.card(rules)):
        played = {name: each.simulation for name, each in all_games().items()}
        able = (name for name, each in played.items() if each and each.card(each.rules()))
        raise BadInput(f"{name} has no card. These have: {', '.join(able)}.")
    if simulation.rivals:
        tables = [["card", *[bot] * (rules.seat_count - 1)] for bot in page.measured_beside]
        block = {"seats": tables, "games": games or _CARD_GAMES_AMONG_RIVALS}
    else:
        block = {"strategy": ["card", *page.measured_beside], "games": games or _CARD_GAMES_ALONE}
    outcome = run_block("simulate", name, rules.model_dump() | block, options)
    outcome.raise_any_error()
    results = outcome.read(lambda connection, own: read_pooled(connection, name, own.config_ids))
    title, label = titled(name, " ".join(notable(rules)), rules.model_dump())
    write_card(title, label, page, results, output)


def _run(sweep: Sweep, options: RunOptions) -> Outcome:
    is_on_dask = options.names_cluster or _ALWAYS_ON_DASK.intersection(sweep.kinds)
    return (run_on_dask if is_on_dask else run_in_threads)(sweep, options)
