"""How a run ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from parlour.base import Sheet, say
from parlour.flows.runtime.recording import Recording
from parlour.flows.runtime.result_sheets import sheets
from parlour.warehouse import Workspace


@dataclass(frozen=True)
class Outcome:
    workspace: Workspace
    config_ids: Sequence[str]
    error: str | None
    """Names the configurations that failed. The others have finished."""

    @cached_property
    def sheets(self) -> Sequence[Sheet]:
        return sheets(self.workspace, self.config_ids)


def outcome_of(recording: Recording) -> Outcome:
    config_ids = [each.job.config_id for each in recording.planned if not each.needs]
    return Outcome(recording.workspace, config_ids, recording.error)


def say_where_results_are(workspace: Workspace) -> None:
    if workspace.report.is_file():
        say(f"Report: {workspace.report}")
    say(f"Warehouse: {workspace.snapshot}")
