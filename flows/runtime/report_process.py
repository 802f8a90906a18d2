"""Writes a workspace's report in a child process, which leaves the caller's Matplotlib alone."""

import os
import subprocess
import sys

from parlour.base import BadInput, WorkFailed
from parlour.flows.runtime.locations import Location
from parlour.warehouse import Workspace


def write_report_apart(workspace: Workspace, output: Location | None = None) -> None:
    command = [sys.executable, "-P", "-m", "parlour", "report", f"--workspace={workspace.root}"]
    command += [f"--output={os.fspath(output)}"] if output else []
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip().rpartition("Error: ")[2]
        raise BadInput(said) if ended.returncode == 2 else WorkFailed(said)


def refresh_report(workspace: Workspace) -> None:
    """After a run. The results are stored by now, so a failure is only a warning."""
    try:
        write_report_apart(workspace)
    except (BadInput, WorkFailed) as error:
        workspace.warn(f"The report could not be written: {error}")
