"""Points Prefect at a server for a while, and leaves it as the user had it."""

import logging
import os
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, cast
from urllib.parse import urlsplit
from urllib.request import getproxies

from parlour.flows.launching.prefect_server import NO_USAGE_REPORTS, PrefectServer

_EVENTS_CLIENT: ContextVar[object] = ContextVar("parlour_events_client", default=None)
_changing_exemptions = threading.Lock()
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
    """Has all that Prefect sends from this thread, and from those it starts, go to this server."""
    from prefect.events.clients import PrefectEventsClient
    from prefect.events.worker import EventsWorker, emit_events_to_cloud
    from prefect.settings import temporary_settings

    ours: dict[Any, object] = {"api.url": server.api_url, "api.key": None, "ui_url": server.ui_url}
    ours["api.auth_string"] = server.password and server.password.text
    ours["client.max_retries"] = 3  # Once lost it stays lost, and each retry waits twice as long.
    with temporary_settings(ours if server.process else {}), _past_any_proxy(server):
        # Prefect has one sender of events for all servers, unless it is told of another. This one
        # does not sleep between tries, or a lost server would hold up Python's exit for minutes.
        sender = PrefectEventsClient, (("api_url", server.api_url), ("reconnection_attempts", 2))
        if vars(EventsWorker)["_client_override"] is None:
            EventsWorker._client_override = cast(Any, _EventsClientInContext())
        token = _EVENTS_CLIENT.set(None if emit_events_to_cloud() else sender)
        try:
            yield
        finally:
            _EVENTS_CLIENT.reset(token)


class _EventsClientInContext:
    """Stands in for Prefect's one override of that sender. Outside `talking_to` it is None."""

    def __get__(self, *_: object) -> object:
        return _EVENTS_CLIENT.get()


@contextmanager
def _past_any_proxy(server: PrefectServer) -> Iterator[None]:
    """Exempts the port of a server of our own, and nothing else, from a proxy if one is set.

    Prefect's clients take that from the environment alone.
    """
    proxies, address = getproxies(), urlsplit(server.api_url).netloc
    if not server.process or proxies.get("no") == "*" or not proxies.keys() - {"no"}:
        yield
        return
    name = "NO_PROXY" if "NO_PROXY" in os.environ and "no_proxy" not in os.environ else "no_proxy"
    with _changing_exemptions:
        os.environ[name] = ",".join(filter(None, [os.environ.get(name), address]))
    try:
        yield
    finally:
        with _changing_exemptions:
            others = [each for each in os.environ.get(name, "").split(",") if each != address]
            if any(others):
                os.environ[name] = ",".join(others)
            else:
                os.environ.pop(name, None)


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
