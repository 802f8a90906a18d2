"""How a run ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from parlour.base import Sheet, say
from parlour.flows.runtime.exact_checks import far_from_exact
from parlour.flows.runtime.findings import findings_of
from parlour.flows.runtime.findings_of_simulations import Finding
from parlour.flows.runtime.game_catalog import catalog
from parlour.flows.runtime.progress import Watcher
from parlour.flows.runtime.recording import Recording
from parlour.flows.runtime.result_sheets import sheets
from parlour.games.contract import simulation_of
from parlour.tasks import Configuration
from parlour.tasks.sweeps import Tournament
from parlour.warehouse import Workspace, reading


@dataclass(frozen=True)
class Outcome:
    workspace: Workspace
    configurations: Sequence[Configuration]
    """All but those that only a tournament asked for."""
    tournament_ids: Sequence[str]
    error: str | None
    """Names the configurations that failed. The others have finished."""

    @property
    def config_ids(self) -> list[str]:
        return [each.config_id for each in self.configurations]

    @cached_property
    def sheets(self) -> Sequence[Sheet]:
        return sheets(self.workspace, self.config_ids, self.tournament_ids)

    @cached_property
    def findings(self) -> Sequence[Finding]:
        find = partial(findings_of, config_ids=self.config_ids, tournament_ids=self.tournament_ids)
        return reading(self.workspace, catalog(), find)

    @property
    def brief_sheets(self) -> Sequence[Sheet]:
        """The main table of each game, with the rows that its finding is about."""
        about = [config_id for each in self.findings for config_id in each.config_ids]
        return sheets(self.workspace, about, self.tournament_ids, is_brief=True)


def outcome_of(
    recording: Recording, watcher: Watcher, tournaments: Sequence[Tournament] = ()
) -> Outcome:
    """Rates the tournaments of a run that has ended, and warns of figures that cannot be right."""
    if tournaments:
        from parlour.flows.runtime.tournaments import store_standings

        store_standings(recording, tournaments, watcher)
    requests = [each.request for each in recording.planned if not each.needs]
    played = (r.configuration for r in requests if r.configuration.kind == "simulate")
    if exact := [each.config_id for each in played if simulation_of(each.game).has_exact]:
        check = partial(far_from_exact, config_ids=exact)
        for warning in reading(recording.workspace, catalog(), check):
            watcher.warn(warning)
    listed = [request.configuration for request in requests if request.is_listed]
    return Outcome(recording.workspace, listed, recording.tournament_ids, recording.error)


def say_where_results_are(workspace: Workspace) -> None:
    if workspace.report.is_file():
        say(f"Report: {workspace.report}")
    say(f"Warehouse: {workspace.snapshot}")
