"""Rewrites the workspace's report after a run."""

from collections.abc import Iterator
from contextlib import contextmanager

from parlour.base import BadInput
from parlour.warehouse import Workspace


@contextmanager
def refreshing_report(workspace: Workspace) -> Iterator[None]:
    """Rewrites the workspace's report after a run, unless the run was refused or interrupted."""
    try:
        yield
    except BadInput:
        raise
    except Exception:
        _refresh(workspace)
        raise
    _refresh(workspace)


def _refresh(workspace: Workspace) -> None:
    try:
        from parlour.reports.page import write_report

        write_report(workspace, workspace.report)
    except Exception as error:  # The results are stored, so this is no reason to fail a run.
        workspace.warn(f"The report could not be written: {type(error).__name__}: {error}")
