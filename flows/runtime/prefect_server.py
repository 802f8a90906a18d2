"""The Prefect server: the one that `PREFECT_API_URL` names, or one of our own on loopback."""

import itertools
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from parlour.base import end_child, start_child
from parlour.warehouse import Workspace

_PROCESS = "parlour.flows.runtime.prefect_server_process"
_WAIT_FOR_OURS = 180
_WAIT_FOR_THEIRS = 15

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

# Defaults: a user's own values stand.
_QUIET = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "false",
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
}


@dataclass(frozen=True)
class Server:
    api_url: str
    home: Path
    process: subprocess.Popen[bytes] | None = None

    @property
    def ui_url(self) -> str:
        theirs = None if self.process else os.environ.get("PREFECT_UI_URL")
        return theirs or self.api_url.rstrip("/").removesuffix("/api")

    @property
    def environment(self) -> Mapping[str, str]:
        """What a client of this server should have set before it imports Prefect."""
        defaults = {**_QUIET, "PREFECT_HOME": str(self.home)}
        unset = {name: value for name, value in defaults.items() if name not in os.environ}
        return {**unset, "PREFECT_API_URL": self.api_url}

    def answers(self, patience: float = 3) -> bool:
        import httpx

        with suppress(httpx.HTTPError, httpx.InvalidURL):
            url = f"{self.api_url.rstrip('/')}/health"
            # Any answer will do: a server that wants a key is still there.
            return httpx.get(url, timeout=patience, trust_env=not self.process).status_code < 500
        return False

    def wait_until_up(self) -> bool:
        deadline = time.monotonic() + (_WAIT_FOR_OURS if self.process else _WAIT_FOR_THEIRS)
        while time.monotonic() < deadline and not (
            self.process and self.process.poll() is not None
        ):
            if self.answers():
                return True
            time.sleep(0.5)
        return False


@contextmanager
def prefect_server(workspace: Workspace, *, scheduling: bool = False) -> Iterator[Server]:
    """Gives the server at once, while it may still be starting."""
    with ExitStack() as stack:
        home = stack.enter_context(_free_home(workspace))
        if named := os.environ.get("PREFECT_API_URL"):
            yield Server(named, home)
            return
        # The port is bound here, so that nobody can take it while the server starts.
        with (
            socket.create_server(("127.0.0.1", 0)) as port,
            (home / "server.log").open("wb") as log,
        ):
            url = f"http://127.0.0.1:{port.getsockname()[1]}"
            environment, handle = _server_environment(url, home, scheduling), port.fileno()
            process = start_child(
                _PROCESS, handle, pass_fds=[handle], stdout=log, stderr=log, env=environment
            )
        stack.callback(end_child, process, 0.5)
        yield Server(f"{url}/api", home, process)


def _server_environment(url: str, home: Path, scheduling: bool) -> dict[str, str]:
    return {
        **_QUIET,
        **os.environ,
        "PREFECT_HOME": str(home),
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
    """Two servers cannot share a database, so a second run at the same time gets the next one."""
    for number in itertools.count(1):
        home = workspace.root / "prefect" / str(number)
        home.mkdir(parents=True, exist_ok=True)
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
