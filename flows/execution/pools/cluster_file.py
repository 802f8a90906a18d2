"""Reads the file of `--cluster`: a Dask cluster class, its arguments, and how large to make it."""

import importlib.util
import inspect
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted, unknown
from parlour.flows.execution.pools.cluster_kinds import ClusterRecipe, Kind, check_adapt
from parlour.flows.execution.pools.cluster_kinds import check_arguments, check_names, kind_of
from parlour.flows.execution.pools.cluster_kinds import parameters_of
from parlour.tasks.keys import by_name, located, read_toml, whole_number

_KEYS = ("class", "arguments", "size", "adapt")
_EXAMPLE = 'class = "dask_jobqueue.SLURMCluster"'


def read_cluster_file(file: Path) -> ClusterRecipe:
    """Imports the class and checks what can be checked, but opens no cluster."""
    with located(str(file)):
        document = by_name(read_toml(file, "cluster"))
        for key in document:
            if key not in _KEYS:
                raise unknown("top-level key", key, _KEYS)
        arguments, adapt = _table(document, "arguments") or {}, _table(document, "adapt")
        for key in arguments.keys() & {"class", "size", "adapt"}:
            raise BadInput(f"{key} belongs above the line [arguments].")
        size = whole_number("size", document["size"], 1) if "size" in document else None
        if size and adapt is not None:
            raise BadInput("give either size or adapt.")
        cluster_class = _cluster_class(document.get("class"))
        check_arguments(cluster_class, arguments)
        if kind_of(cluster_class) is Kind.SSH:
            _check_ssh(arguments, is_sized=bool(size) or adapt is not None)
        if adapt is not None:
            check_adapt(cluster_class, adapt)
            _check_limits(adapt)
    return ClusterRecipe(cluster_class, arguments, size, adapt)


def _table(document: Mapping[str, Any], key: str) -> Mapping[str, Any] | None:
    table = document.get(key)
    if table is not None and not isinstance(table, Mapping):
        raise BadInput(f"{key} must be a table, such as [{key}], got {quoted(table)}.")
    return table


def _cluster_class(name: object) -> Any:
    if not isinstance(name, str) or "." not in name:
        got = "" if name is None else f", got {quoted(name)}"
        raise BadInput(f"it must name a class with its package, as in {_EXAMPLE}{got}.")
    from unittest.mock import patch

    try:
        # As it is imported, dask-jobqueue would have Ctrl-C exit with 0, and store nothing.
        with patch("signal.signal"):
            found = pkgutil.resolve_name(name.strip())
    except (ImportError, AttributeError, ValueError) as error:
        is_missing = isinstance(error, ModuleNotFoundError) and error.name == "dask_jobqueue"
        hint = " Install Parlour with its extra slurm." * is_missing
        raise BadInput(f"cannot import {quoted(name)}: {error}.{hint}") from None
    is_class = inspect.isclass(found) and hasattr(found, "scale") and hasattr(found, "adapt")
    if not is_class and not kind_of(found):
        raise BadInput(f"{quoted(name)} is not a Dask cluster class.")
    return found


def _check_ssh(arguments: Mapping[str, Any], *, is_sized: bool) -> None:
    hosts = arguments.get("hosts")
    if not isinstance(hosts, list) or len(hosts) < 2:
        raise BadInput("hosts must list the scheduler's host, and then one for each worker.")
    if is_sized:
        raise BadInput("an SSHCluster takes neither size nor adapt: its hosts decide.")
    if not importlib.util.find_spec("asyncssh"):
        raise BadInput("an SSHCluster needs asyncssh. Install Parlour with its extra ssh.")
    from asyncssh import SSHClientConnectionOptions

    given = arguments.get("connect_options", {})
    if isinstance(given, list) and len(given) != len(hosts):
        raise BadInput("connect_options must be one table, or a list with one for each host.")
    for options in given if isinstance(given, list) else [given]:
        check_names("connect_options", options, parameters_of(SSHClientConnectionOptions.prepare))


def _check_limits(adapt: Mapping[str, Any]) -> None:
    if not any(key.startswith("maximum") for key in adapt):
        raise BadInput("adapt needs an upper limit, as in adapt = { minimum = 0, maximum = 8 }.")
    for key in adapt.keys() & {"maximum", "maximum_jobs"}:
        lower = key.replace("maximum", "minimum")
        whole_number(lower, adapt.get(lower, 0), 0, whole_number(key, adapt[key], 1))
