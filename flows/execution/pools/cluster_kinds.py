"""The kinds of Dask cluster that Parlour knows, and the arguments that each takes."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from parlour.base import BadInput, unknown


class Kind(StrEnum):
    """The values are Dask's names, so that telling a kind imports no optional package."""

    LOCAL = "LocalCluster"
    JOB_QUEUE = "JobQueueCluster"
    KUBERNETES = "KubeCluster"
    SSH = "SSHCluster"
    SUBPROCESS = "SubprocessCluster"


@dataclass(frozen=True)
class ClusterRecipe:
    """What a cluster file asks for, or the default cluster in the same terms."""

    cluster_class: Callable[..., Any]
    arguments: Mapping[str, Any]
    size: int | None = None
    """In workers. With neither this nor `adapt`, the class's own arguments decide."""
    adapt: Mapping[str, Any] | None = None
    """The arguments of the cluster's `adapt`."""

    @property
    def declines_keys(self) -> bool:
        """Whether the arguments ask for no keys, for other keys, or for a protocol without any."""
        tables = [each for each in self.arguments.values() if isinstance(each, Mapping)]
        for table in [self.arguments, *tables]:
            scheme = str(table.get("host", "")).rpartition("://")[0]
            protocol = str(table.get("protocol", scheme or "tls"))
            if table.get("security", True) is not True or not protocol.startswith("tls"):
                return True
        return False


def kind_of(cluster_class: Any) -> Kind | None:
    """A subclass is of its parent's kind. The last two kinds are functions."""
    names = {getattr(each, "__name__", None) for each in _lineage(cluster_class)}
    return next((kind for kind in Kind if kind in names), None)


def check_arguments(cluster_class: Any, arguments: Mapping[str, Any]) -> None:
    """Refuses a name that neither the class takes, nor anything that it passes arguments on to."""
    from distributed import Nanny, Scheduler, SpecCluster, Worker

    kind = kind_of(cluster_class)
    if kind:
        passed_to: dict[Kind, list[Any]] = {
            Kind.LOCAL: [Nanny, Worker],
            Kind.JOB_QUEUE: [getattr(cluster_class, "job_cls", object)],
            Kind.KUBERNETES: [],
        }
        takers = passed_to.get(kind, [SpecCluster])
        check_names("arguments", arguments, parameters_of(cluster_class, *takers))
        for key in arguments.keys() & {"scheduler_kwargs", "scheduler_options"}:
            check_names(key, arguments[key], parameters_of(Scheduler))
        for key in arguments.keys() & {"worker_kwargs", "worker_options"}:
            if "worker_class" not in arguments:
                own = ["n_workers"] * (kind is Kind.SSH)
                check_names(key, arguments[key], [*own, *parameters_of(Nanny, Worker)])
    try:
        inspect.signature(cluster_class).bind(**arguments)
    except TypeError as error:
        raise BadInput(f"arguments: {error}.") from None


def check_adapt(cluster_class: Any, adapt: Mapping[str, Any]) -> None:
    """Refuses a name that the `adapt` of a known kind does not take."""
    from distributed import Adaptive, Scheduler, SpecCluster

    if kind := kind_of(cluster_class):
        classes = _lineage(SpecCluster if kind is Kind.SUBPROCESS else cluster_class)
        takers = [each.adapt for each in classes if hasattr(each, "adapt")]
        takers += [Adaptive, Scheduler.workers_to_close] * (kind is not Kind.KUBERNETES)
        check_names("adapt", adapt, parameters_of(*takers))


def parameters_of(*takers: Any) -> list[str]:
    """The names that these functions and classes take, with those of the parents behind `**`."""
    return sorted({name for taker in takers for name in _names_taken_by(taker)} - {"self"})


def _names_taken_by(taker: Any) -> Iterator[str]:
    for each in _lineage(taker):
        function = each.__init__ if hasattr(each, "__mro__") else each
        taken = inspect.signature(function).parameters.values()
        yield from (p.name for p in taken if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
        if not any(p.kind is p.VAR_KEYWORD for p in taken):
            return


def _lineage(taker: Any) -> tuple[Any, ...]:
    return getattr(taker, "__mro__", (taker,))


def check_names(key: str, given: object, known: list[str]) -> None:
    """Refuses what is given under this key, unless it is a table of known names."""
    if not isinstance(given, Mapping):
        raise BadInput(f"{key}: it must be a table.")
    for name in given:
        if name not in known:
            raise BadInput(f"{key}: {unknown('argument', name, known)}")
