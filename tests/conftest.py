import json
from dataclasses import dataclass

import pytest
from processes import Processes

from parlour.cli.app import run_command
from parlour.flows.runtime.prefect_server import prefect_server
from parlour.warehouse.workspace import Workspace

SETTINGS = ["PARLOUR_WORKSPACE", "PREFECT_API_URL", "DASK_SCHEDULER_ADDRESS"]


@pytest.fixture(autouse=True, scope="session")
def _no_servers_of_the_user():
    with pytest.MonkeyPatch.context() as patch:
        for name in SETTINGS:
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The default workspace, not yet made, in a scratch folder that is the current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARLOUR_WORKSPACE", str(tmp_path / "results"))
    return tmp_path / "results"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(workspace, capsys):
    """Runs a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = run_command([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def processes(workspace, tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture(scope="session")
def shared_prefect(tmp_path_factory):
    home = Workspace(tmp_path_factory.mktemp("prefect"), print)
    with prefect_server(home, scheduling=True) as server:
        assert server.wait_until_up()
        yield server


@pytest.fixture
def prefect(shared_prefect, monkeypatch):
    """A real server that tests share, to spare each the wait for its own."""
    monkeypatch.setenv("PREFECT_API_URL", shared_prefect.api_url)
    return shared_prefect
