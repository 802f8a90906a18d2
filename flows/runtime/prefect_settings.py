"""Points Prefect at a server for a while, and leaves it as the user had it."""

import logging
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from parlour.flows.runtime.prefect_server import NO_USAGE_REPORTS, PrefectServer

_IS_QUIET = ContextVar("parlour_is_quiet", default=False)


@contextmanager
def users_settings() -> Iterator[None]:
    """Imports Prefect with the user's settings as they are now, and usage reports off."""
    with _environment({k: v for k, v in NO_USAGE_REPORTS.items() if k not in os.environ}):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Failed to create the Prefect home")
            from prefect import context

        # Prefect reads the environment and the profile once, as it is imported.
        is_as_imported = context.get_settings_context() is context.GLOBAL_SETTINGS_CONTEXT
        with context.root_settings_context() if is_as_imported else nullcontext():
            yield


@contextmanager
def talking_to(server: PrefectServer) -> Iterator[None]:
    """Has all that Prefect sends go to this server."""
    from prefect.events.clients import PrefectEventsClient
    from prefect.events.worker import EventsWorker, emit_events_to_cloud
    from prefect.settings import temporary_settings

    ours: dict[Any, object] = {"api.url": server.api_url, "api.key": None, "ui_url": server.ui_url}
    ours["client.max_retries"] = 3  # Once lost it stays lost, and each retry waits twice as long.
    with temporary_settings(ours if server.process else {}), _environment(_no_proxy_for(server)):
        # Prefect has one sender of events for all servers, unless it is told of another. This one
        # does not sleep between tries, or a lost server would hold up Python's exit for minutes.
        if not emit_events_to_cloud():
            EventsWorker.set_client_override(
                PrefectEventsClient, api_url=server.api_url, reconnection_attempts=2
            )
        try:
            yield
        finally:
            EventsWorker.set_client_override(None)


def _no_proxy_for(server: PrefectServer) -> dict[str, str]:
    """The variables that keep a server of our own from being sought through a proxy."""
    if not server.process:
        return {}
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    hosts = exempt if exempt == "*" else ",".join(filter(None, [exempt, "127.0.0.1"]))
    return {"no_proxy": hosts, "NO_PROXY": hosts}


@contextmanager
def quiet_console() -> Iterator[None]:
    """Keeps Prefect's log off the terminal, where the run is shown already. The server gets it.

    That lasts for the threads that are started inside, and for no others.
    """
    import prefect.main  # noqa: F401  It sets the logging up.

    for name in ("", "prefect._internal"):
        for handler in logging.getLogger(name).handlers:
            if type(handler).__module__.startswith("prefect"):
                handler.addFilter(_is_to_be_shown)
    token = _IS_QUIET.set(True)
    try:
        yield
    finally:
        _IS_QUIET.reset(token)


def drop_logs_of(flow_run_id: str | None) -> None:
    """Silences a flow run whose server is lost, which may go on trying while Python exits."""
    logging.getLogger("prefect.flow_runs").addFilter(
        lambda record: getattr(record, "flow_run_id", "") != flow_run_id
    )


def _is_to_be_shown(record: logging.LogRecord) -> bool:
    is_prefects = record.name.startswith(("prefect", "EventsWorker", "APILogWorker"))
    return not (is_prefects and _IS_QUIET.get())


@contextmanager
def _environment(changes: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in changes}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
