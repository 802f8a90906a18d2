"""The CPU time that one thread's work has taken, with that of the processes that it waited for."""

import threading
import time


class _Elsewhere(threading.local):
    seconds = 0.0


_elsewhere = _Elsewhere()


def cpu_time() -> float:
    """Only the difference between two calls in one thread means anything."""
    return time.thread_time() + _elsewhere.seconds


def add_cpu_time(seconds: float) -> None:
    """Counts what another process has spent for this thread."""
    _elsewhere.seconds += max(0.0, seconds)
