"""How a run ended."""

from collections.abc import Sequence
from dataclasses import dataclass

from parlour.base import Sheet, say
from parlour.flows.runtime.recording import Recording
from parlour.flows.runtime.result_sheets import sheets
from parlour.warehouse import Workspace


@dataclass(frozen=True)
class Outcome:
    config_ids: Sequence[str]
    sheets: Sequence[Sheet]
    error: str | None
    """Names the configurations that failed. The others have finished."""


def outcome_of(recording: Recording) -> Outcome:
    config_ids = [each.job.config_id for each in recording.planned]
    return Outcome(config_ids, sheets(recording.workspace, config_ids), recording.error)


def say_where_results_are(workspace: Workspace) -> None:
    if workspace.report.is_file():
        say(f"Report: {workspace.report}")
    say(f"Warehouse: {workspace.snapshot}")
