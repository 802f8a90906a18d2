"""Opens a Dask cluster that is one run's alone: with keys of its own, and no open web page."""

import os
import pkgutil
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dask
from distributed import Security

from parlour.flows.execution.pools.cluster_kinds import ClusterRecipe, Kind, kind_of, parameters_of
from parlour.flows.execution.pools.dashboard_lock import DashboardLock
from parlour.flows.execution.pools.ssh_hosts import folder_on_hosts

_ANY_LOOPBACK_PORT = "127.0.0.1:0"
_KEY_FILE = "keys.pem"
_LONGEST_KUBERNETES_NAME = 53


@contextmanager
def opened(wanted: ClusterRecipe, scratch: Path, password: str) -> Iterator[Any]:
    """Gives the cluster, and closes it afterwards.

    `scratch` is a folder that only this account can enter. The password is for the dashboard.
    """
    kind, given = kind_of(wanted.cluster_class), dict(wanted.arguments)
    if given.get("security") is False:
        del given["security"]
    if kind is Kind.LOCAL:
        given.setdefault("dashboard_address", _ANY_LOOPBACK_PORT)
    if kind is Kind.KUBERNETES:
        given |= _own_name(given)
    with ExitStack() as stack:
        if not wanted.declines_keys:
            given = _with_keys(wanted.cluster_class, given, scratch, password, stack)
        yield stack.enter_context(wanted.cluster_class(**given))


def _with_keys(
    cluster_class: Any, given: dict[str, Any], scratch: Path, password: str, stack: ExitStack
) -> dict[str, Any]:
    """The arguments with keys added, if the class can take them."""
    dask.config.set({"distributed.worker.http.routes": []})
    match kind_of(cluster_class):
        case Kind.LOCAL:
            _work_in(scratch)
            scheduler = {**given.get("scheduler_kwargs", {}), "plugins": [DashboardLock(password)]}
            return {"security": True, **given, "scheduler_kwargs": scheduler}
        case Kind.JOB_QUEUE:
            _work_in(scratch)
            return _for_job_queue(cluster_class, given, DashboardLock(password))
        case Kind.SSH:
            keys, file = Security.temporary(), Path(f".parlour-{secrets.token_hex(8)}", _KEY_FILE)
            stack.enter_context(folder_on_hosts(given, file, _as_one_file(keys)))
            return _for_commands(given, keys, file, "scheduler_options", "worker_options")
        case Kind.SUBPROCESS:
            keys, file = Security.temporary(), scratch / _KEY_FILE
            file.write_text(_as_one_file(keys))
            given = _for_commands(given, keys, file, "scheduler_kwargs", "worker_kwargs")
            os.environ["DASK_INTERNAL_INHERIT_CONFIG"] = dask.config.serialize(dask.config.config)
            return given
    return {"security": True, **given} if _takes_keys(cluster_class) else given


def _work_in(folder: Path) -> None:
    """Dask imports code from its scratch folder, which by default all accounts share."""
    if not dask.config.get("temporary-directory", None):
        dask.config.set({"temporary-directory": str(folder)})


def _takes_keys(cluster_class: Any) -> bool:
    """A parent's `security` does not count: it may be only that of the cluster's own client."""
    own = cluster_class.__init__
    return "security" in parameters_of(own) and not own.__module__.startswith("distributed.")


def _for_job_queue(
    cluster_class: Any, given: dict[str, Any], lock: DashboardLock
) -> dict[str, Any]:
    system = cluster_class.job_cls.config_name

    def setting(name: str) -> Any:
        """An argument takes the place of the site's setting, so it has to start from that."""
        site = f"jobqueue.{given.get('config_name', system)}.{name}"
        return given[name] if name in given else dask.config.get(site, None)

    scheduler = {"dashboard_address": _ANY_LOOPBACK_PORT, **(setting("scheduler_options") or {})}
    # SLURM starts a job in this folder, whose full name may not survive the job's script.
    key_folder = setting("shared_temp_directory") or ("." if system == "slurm" else None)
    no_pages = ["--no-dashboard"] * (setting("worker_command") == "distributed.cli.dask_worker")
    return {
        "security": True,
        **given,
        "scheduler_options": scheduler | {"plugins": [lock]},
        "shared_temp_directory": key_folder,
        "local_directory": setting("local_directory") or "`mktemp -d`",
        "worker_extra_args": [*no_pages, *(setting("worker_extra_args") or [])],
        "job_script_prologue": [
            "export DASK_DISTRIBUTED__WORKER__HTTP__ROUTES='[]'",
            *(setting("job_script_prologue") or []),
        ],
    }


def _for_commands(
    given: Mapping[str, Any], keys: Security, file: Path, for_scheduler: str, for_workers: str
) -> dict[str, Any]:
    """These kinds put their options on command lines, which all can read. So they name a file."""
    fields = ["ca_file", "scheduler_cert", "worker_cert"]
    security = {"require_encryption": True, **{f"tls_{field}": str(file) for field in fields}}
    shared = {"protocol": "tls", "security": security, "dashboard_address": _ANY_LOOPBACK_PORT}
    dask.config.set({"distributed.scheduler.http.routes": []})
    _work_in(file.parent)
    return {
        **given,
        "security": keys,
        for_scheduler: {**shared, "port": 0, "dashboard": False, **given.get(for_scheduler, {})},
        for_workers: {**shared, **given.get(for_workers, {})},
    }


def _as_one_file(keys: Security) -> str:
    own = keys.get_tls_config_for_role("worker")
    return f"{own['cert']}{own['key']}"


def _own_name(given: Mapping[str, Any]) -> dict[str, Any]:
    """Keeps a run from joining another's cluster, which the first to end would delete."""
    if "create_mode" in given or given.get("shutdown_on_close") is False:
        return {}  # The file means to use a cluster that outlasts the run.
    if "custom_cluster_spec" in given:  # That names the cluster, in several places.
        modes = pkgutil.resolve_name("dask_kubernetes.operator.kubecluster.kubecluster:CreateMode")
        return {"create_mode": modes.CREATE_ONLY}
    name, ending = str(given.get("name", "parlour")), f"-{secrets.token_hex(4)}"
    return {"name": name[: _LONGEST_KUBERNETES_NAME - len(ending)] + ending}
