"""Starts commands by forking a process that has loaded their libraries, which takes them seconds.

Each is still a process of its own, with its own id, signals, environment and children. Parlour
itself is not loaded ahead, and tests of what happens at import start their commands afresh.
"""

import gc
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import time

LIBRARIES = """
    distributed distributed.cli.dask_scheduler distributed.cli.dask_worker duckdb httpx jinja2
    matplotlib.backends.backend_svg matplotlib.figure numba numba.cpython.unicode numba.np.arraymath
    optuna pandas prefect.artifacts prefect.flow_engine prefect.main prefect.task_engine
    pyarrow.compute pyarrow.dataset pyarrow.parquet scipy.linalg scipy.sparse.csgraph scipy.special
    typer
"""
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(LIBRARIES.split())


class Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, log, environment):
        self.args, arguments = command, (command, log, environment, os.getcwd())  # noqa: PTH109
        log.write_bytes(b"")
        self._process = _FORKS.Process(target=_run_script, args=arguments)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, order):
        if self.poll() is None:
            os.kill(self.pid, order)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run_script(command, log, environment, folder):
    import dask

    gc.freeze()
    with log.open("ab") as stream:
        for handle in (1, 2):
            os.dup2(stream.fileno(), handle)
    sys.stdout.reconfigure(line_buffering=True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    dask.config.refresh()
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")
