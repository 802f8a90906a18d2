"""The Prefect server: the one that the user's settings name, or one of our own on loopback."""

import itertools
import os
import re
import socket
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from parlour.base import end_child, start_child
from parlour.flows.execution.pools import Password, new_password
from parlour.warehouse import Workspace

_PROCESS = "parlour.flows.launching.prefect_server_process"
_WAIT_FOR_OURS = 180
_WAIT_FOR_THEIRS = 15
_UNFIT_TABLES = re.compile(rb"Can't locate revision|no such (table|column)|table .* already exists")

_FOR_SCHEDULES = (
    "CANCELLATION_CLEANUP",
    "CLEANUP_RECONCILER",
    "FOREMAN",
    "LATE_RUNS",
    "PAUSE_EXPIRATIONS",
    "REPOSSESSOR",
    "SCHEDULER",
    "TRIGGERS",
)
"""The server's background services that a single run has no use for."""

NO_USAGE_REPORTS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
"""Defaults: a user's own values stand."""

_OUR_DEFAULTS = {
    **NO_USAGE_REPORTS,
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
}


@dataclass(frozen=True)
class PrefectServer:
    api_url: str
    ui_url: str
    process: subprocess.Popen[bytes] | None = None
    """Given if the server is our own."""
    log: Path | None = None
    password: Password | None = None

    @property
    def directions(self) -> str:
        """The line that tells the user how to reach the UI."""
        return f"Prefect UI: {self.ui_url}{self.password.whereabouts if self.password else ''}"

    def answers(self, patience: float = 3) -> bool:
        import httpx

        with suppress(httpx.HTTPError, httpx.InvalidURL):
            if self.process:
                return httpx.get(
                    f"{self.api_url}/health", timeout=patience, trust_env=False
                ).is_success
            from prefect import get_client

            # By Prefect's own client, which has the user's key, certificates and headers.
            with without_retries(patience), get_client(sync_client=True) as client:
                return client.api_healthcheck() is None
        return False

    def wait_until_up(self) -> bool:
        deadline = time.monotonic() + (_WAIT_FOR_OURS if self.process else _WAIT_FOR_THEIRS)
        while time.monotonic() < deadline and not self.has_died:
            if self.answers():
                return True
            time.sleep(0.2 if self.process else 1)
        return False

    @property
    def has_died(self) -> bool:
        return self.process is not None and self.process.poll() is not None


def without_retries(patience: float) -> AbstractContextManager[object]:
    """Has the Prefect clients that are made inside give up soon."""
    from prefect.settings import temporary_settings

    hasty: dict[Any, object] = {"client.max_retries": 0, "api.request_timeout": patience}
    return temporary_settings(hasty)


def users_server() -> PrefectServer | None:
    """The server that the environment, the profile or a Cloud login names, if any does."""
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    url = settings.api.url
    return PrefectServer(url, settings.ui_url or url) if url else None


@contextmanager
def own_server(
    workspace: Workspace, *, scheduling: bool = False, is_retry: bool = False
) -> Iterator[PrefectServer]:
    """Starts a server, and gives it at once. A retry sets a damaged history aside."""
    with ExitStack() as stack:
        home = stack.enter_context(_free_home(workspace))
        for file in home.glob("prefect.db*") if is_retry and _is_damaged(home) else ():
            workspace.set_aside(file, "kept Prefect from starting, and holds no results")
        for file in home.glob("password-*"):  # That of a server which was killed.
            file.unlink()
        password = stack.enter_context(new_password(home))
        address = stack.enter_context(_reserved_address())
        with (
            socket.create_server(address, reuse_port=True) as port,
            (home / "server.log").open("wb") as log,
        ):
            url, handle = f"http://127.0.0.1:{address[1]}", port.fileno()
            environment = _server_environment(url, home, password, scheduling)
            process = start_child(
                _PROCESS, handle, pass_fds=[handle], stdout=log, stderr=log, env=environment
            )
        stack.callback(end_child, process, 0.5)
        yield PrefectServer(f"{url}/api", url, process, home / "server.log", password)


@contextmanager
def _reserved_address() -> Iterator[tuple[str, int]]:
    """Holds a port that only this account can listen on.

    Were it free once the server had died, another account could answer there, and hand a
    schedule's runner code to run.
    """
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        yield holder.getsockname()


def _is_damaged(home: Path) -> bool:
    """Whether SQLite finds fault with the history, or the last server did with its tables."""
    with suppress(OSError):
        if _UNFIT_TABLES.search((home / "server.log").read_bytes()):
            return True
    try:
        history = sqlite3.connect(f"{(home / 'prefect.db').absolute().as_uri()}?mode=rw", uri=True)
        with closing(history):
            return bool(history.execute("PRAGMA quick_check").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        return not isinstance(error, sqlite3.OperationalError)  # That is missing, locked or full.


def _server_environment(
    url: str, home: Path, password: Password, scheduling: bool
) -> dict[str, str]:
    names_a_database = any(
        re.match("PREFECT_.*DATABASE_(CONNECTION_URL|DRIVER)", n) for n in os.environ
    )
    # From the server's own folder, since a path with ? or % in it would not survive in a URL.
    database = {"PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db"}
    return {
        **_OUR_DEFAULTS,
        **({} if names_a_database else database),
        **os.environ,
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_AUTH_STRING": password.text,
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_UI_API_URL": f"{url}/api",
        # Prefect allows every origin, which would let any web page drive the server.
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": url,
        **{f"PREFECT_SERVER_SERVICES_{name}_ENABLED": str(scheduling) for name in _FOR_SCHEDULES},
        # Whole seconds: a fraction is rounded down to 0, and the server then spins.
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    }


@contextmanager
def _free_home(workspace: Workspace) -> Iterator[Path]:
    """Locks a private folder for a server, since two cannot share a database."""
    for number in itertools.count(1):
        home = workspace.root / "prefect" / str(number)
        home.mkdir(parents=True, exist_ok=True)
        with suppress(PermissionError):  # It is another account's, or the disk keeps no modes.
            home.chmod(0o700)
        if not os.access(home, os.W_OK):
            continue
        lock = FileLock(home / "in-use.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            continue
        try:
            yield home
        finally:
            lock.release()
        return
