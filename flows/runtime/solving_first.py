"""Finds the policies that a command needs in this process, and solves first those that lack."""

from parlour.base import WorkFailed, tell
from parlour.flows.runtime.in_process import run_here
from parlour.flows.runtime.locations import Location, workspace_at
from parlour.flows.runtime.options import run_options
from parlour.flows.runtime.planning import plan
from parlour.flows.runtime.policies import Policy
from parlour.flows.runtime.seated_policies import read_book, with_policies
from parlour.flows.runtime.stored_solves import best_solves
from parlour.games.contract import Rules
from parlour.tasks import Configuration, keep
from parlour.tasks.simulation import GamesBudget
from parlour.tasks.sweeps import Request, Sweep, sweep_of_block
from parlour.warehouse import Workspace


def policy_for(game: str, rules: Rules, location: Location | None) -> Policy:
    """The current solve of these rules that is nearest to an equilibrium."""
    workspace = workspace_at(location)
    with workspace.locked():
        is_stored = rules in best_solves(workspace, game, [rules])
    if not is_stored:
        solve_first(sweep_of_block("solve", game, rules.model_dump()), workspace)
    with workspace.locked():
        return Policy(workspace, best_solves(workspace, game, [rules])[rules])


def with_book(configuration: Configuration, location: Location | None) -> Configuration:
    """The configuration with its policies seated, and their book kept in this process."""
    workspace, request = workspace_at(location), Request(configuration, GamesBudget())
    if lacking := plan([request], workspace)[1:]:
        solve_first(Sweep(f"solve {configuration.game}", [p.request for p in lacking]), workspace)
    seated = with_policies([request], workspace)[0].configuration
    keep_book(seated, workspace)
    return seated


def keep_book(configuration: Configuration, workspace: Workspace) -> None:
    if configuration.book_key:
        keep(configuration.book_key, read_book(configuration, workspace))


def solve_first(sweep: Sweep, workspace: Workspace) -> None:
    tell(f"These rules have not been solved yet. Solving them into {workspace.root} ...")
    if error := run_here(sweep, run_options(workspace.root)).error:
        raise WorkFailed(error)
