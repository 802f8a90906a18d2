import json
import os
import tomllib
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from listener import Listener
from processes import Processes

from parlour.base.start_up import collect_less_often
from parlour.cli.app import run_command
from parlour.flows.launching.prefect_server import NO_USAGE_REPORTS, own_server
from parlour.flows.launching.prefect_settings import talking_to, users_settings
from parlour.games.contract.registry import all_games
from parlour.results.game_catalog import catalog
from parlour.tasks.worker import code_stamp
from parlour.warehouse.workspace import Workspace

collect_less_often()

FIRST_GROUPS = ["the_game", "liars_dice", "server", "learning", "growing", "coins"]
"""The longest groups of quick tests. The first two compile different kernels, which others use."""
GROUP_OF_FOLDER = {"the_game": "the_game", "liars_dice": "liars_dice", "coin_game": "coins"}
FIRST_SLOW_FILES = """
    test_slurm test_long_life test_week test_docs test_hosts test_schedule test_compose
    test_clusters test_faults test_lost_schedulers test_runs
"""
"""The files with the longest slow tests. These share nothing, so they go to any process."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Keeps tests that share a server or kernels in one process, and starts the longest first."""
    groups = {item: _group_of(item) for item in items}
    for item, group in groups.items():
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(group))
    sizes, first = Counter(groups.values()), [*FIRST_GROUPS, *FIRST_SLOW_FILES.split()]

    def place(item):
        name = groups[item].partition("-")[0]
        return first.index(name) if name in first else len(first), -sizes[groups[item]]

    if hasattr(config, "workerinput"):
        items.sort(key=place)


def _group_of(item):
    file = item.path.stem
    if marker := item.get_closest_marker("xdist_group"):
        return marker.args[0]
    if not item.get_closest_marker("slow"):
        is_served = "shared_prefect" in item.fixturenames
        return "server" if is_served else GROUP_OF_FOLDER.get(item.path.parent.name, file)
    alone = f"{file}-{zlib.crc32(item.nodeid.encode())}"
    return alone if file in FIRST_SLOW_FILES.split() else file


@pytest.fixture(autouse=True, scope="session")
def _no_servers_of_the_user(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("PREFECT_", "DASK_", "PARLOUR_WORKSPACE", "PARLOUR_NOTIFY")):
                patch.delenv(name)
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect-home")))
        for name, value in NO_USAGE_REPORTS.items():
            patch.setenv(name, value)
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


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Listener() as listening:
        yield listening


@pytest.fixture(scope="session")
def shared_prefect(tmp_path_factory):
    with own_server(Workspace(tmp_path_factory.mktemp("prefect"), print)) as server:
        assert server.wait_until_up()
        yield server


@pytest.fixture
def prefect(shared_prefect, monkeypatch):
    """A real server that tests share, to spare each the wait for its own."""
    monkeypatch.setenv("PREFECT_API_URL", shared_prefect.api_url)
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", shared_prefect.password.text)
    return shared_prefect


@pytest.fixture(scope="session")
def shared_dask():
    import dask
    from distributed import LocalCluster

    from parlour.flows.execution.pools.cluster_process import _SETTINGS

    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with dask.config.set(_SETTINGS):
        cluster = LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **loopback)
    with cluster:
        yield cluster


@pytest.fixture
def servers(prefect, shared_dask, monkeypatch):
    """That server, and a real cluster in this process, where the kernels are loaded already."""
    monkeypatch.setenv("DASK_SCHEDULER_ADDRESS", shared_dask.scheduler_address)
    return prefect


@pytest.fixture(autouse=True)
def _kept_guards(monkeypatch):
    """Has plug-ins' processes serve one run after another, as on a cluster, to save starting."""
    monkeypatch.setattr("parlour.flows.execution.pools.pool.dismiss_guards", lambda: None)


@pytest.fixture(autouse=True)
def _brief_trainings(monkeypatch):
    """Has a training that is given no budget take a second in this process, and not a minute."""
    monkeypatch.setattr("parlour.games.liars_dice.learning.training._USUAL_DECISIONS", 100_000)


@pytest.fixture
def own_prefect(servers):
    """Prefect as in a user's script that has the shared server in its settings."""
    with users_settings(), talking_to(servers):
        yield servers


@pytest.fixture
def no_report(monkeypatch):
    """Spares flows in this process the time that drawing the report takes."""
    monkeypatch.setattr("parlour.flows.launching.flow_runs.refresh_report", lambda _: None)


@pytest.fixture(scope="module")
def pig_installed(tmp_path_factory):
    yield from _installed("pig", tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def one_die_installed(tmp_path_factory):
    yield from _installed("one_die", tmp_path_factory.mktemp("site"))


def _installed(name, site):
    """Puts an example on the path with its entry points, as installing it would."""
    example = Path(__file__).parents[1] / "examples" / name
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    info = site / f"parlour_{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    points = [f"{name} = {at}" for name, at in project["entry-points"]["parlour.games"].items()]
    (info / "entry_points.txt").write_text("\n".join(["[parlour.games]", *points]))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(example)
        patch.syspath_prepend(site)
        for known in (all_games, catalog, code_stamp):
            known.cache_clear()
        yield
    for known in (all_games, catalog, code_stamp):
        known.cache_clear()
