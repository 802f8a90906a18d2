"""Child processes that end with their parent, however it dies."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

_GRACE = 2.0


def start_child(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """Runs a module that calls `end_with_parent`, in a session that Ctrl-C does not reach."""
    # -P keeps the user's folder off the path, where a `random.py` would shadow the real one.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)


def end_child(child: subprocess.Popen[bytes], grace: float = _GRACE) -> None:
    """Ends the child and all that it started: politely, and after `grace` seconds by force."""
    if child.returncode is None:
        family = []
        with suppress(psutil.Error):
            family = [psutil.Process(child.pid), *psutil.Process(child.pid).children(True)]
        deadline = time.monotonic() + grace
        _signal_group(child.pid, signal.SIGTERM)
        while time.monotonic() < deadline and any(map(_is_alive, family)):
            time.sleep(0.02)
        _signal_group(child.pid, signal.SIGKILL)
        child.wait()
    for pipe in filter(None, (child.stdin, child.stdout)):
        pipe.close()


def has_ended(child: subprocess.Popen[bytes]) -> bool:
    """Unlike `poll`, it leaves `end_child` able to end what the child has started."""
    return child.returncode is not None or not _is_alive(psutil.Process(child.pid))


def end_with_parent(grace: float = _GRACE) -> None:
    """Watches standard input, which the system closes when the parent is gone."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGTERM)
        time.sleep(grace)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def _signal_group(leader: int, order: signal.Signals) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, order)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False
