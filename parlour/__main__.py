"""The `parlour` command."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from parlour.base import collect_less_often, logged, tell

_CLEANING_UP = 10.0


def main() -> None:
    _stop_on_signals()
    collect_less_often()
    # Numba makes and drops thousands of errors as it compiles, and would colour each.
    os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")
    logging.raiseExceptions = False  # Or Prefect would print each log that a lost server missed.
    threading.excepthook = lambda failed: tell(
        f"Warning: {logged(failed.exc_value or Exception())}"
    )
    try:
        from parlour.cli import run_command

        status = run_command()
    except KeyboardInterrupt:
        status = 130
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # All is stored by now. An ordinary exit would wait for kernels, and for a lost Prefect server.
    os._exit(status)


def _stop_on_signals() -> None:
    """Makes every signal to stop a Ctrl-C, and lets no second one cut the saving short."""
    last = -_CLEANING_UP

    def stop(_signal: int, _frame: object) -> None:
        nonlocal last
        if time.monotonic() - last > _CLEANING_UP:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, stop)


if __name__ == "__main__":
    main()
