"""Rewrites a workspace's report after a run."""

import subprocess
import sys

from parlour.warehouse import Workspace


def refresh_report(workspace: Workspace) -> None:
    """Runs `parlour report` as a child process, which leaves the caller's Matplotlib alone.

    The results are stored by now, so a failure is only a warning.
    """
    command = [sys.executable, "-P", "-m", "parlour", "report", f"--workspace={workspace.root}"]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip().rpartition("Error: ")[2]
        workspace.warn(f"The report could not be written: {said}")
