"""Child processes that end with their parent, however it dies."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

_GRACE = 2.0


def start_child(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """Runs a module that calls `end_with_parent`, in a session that Ctrl-C does not reach."""
    # -P keeps the user's folder off the path, where a `random.py` would shadow the real one.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)


def end_child(child: subprocess.Popen[bytes], grace: float = _GRACE) -> None:
    """Ends the child and all that it started: politely, and after `grace` seconds by force."""
    for order, patience in ((signal.SIGTERM, grace), (signal.SIGKILL, None)):
        if child.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, order)
            with suppress(subprocess.TimeoutExpired):
                child.wait(patience)
    for pipe in filter(None, (child.stdin, child.stdout)):
        pipe.close()


def end_with_parent() -> None:
    """Watches standard input, which the system closes when the parent is gone."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGTERM)
        time.sleep(_GRACE)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
