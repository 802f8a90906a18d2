"""Puts a password on a Dask scheduler's web pages, other than its health check."""

import hmac
import os
from base64 import b64encode
from typing import Any

from distributed import SchedulerPlugin
from tornado.web import RequestHandler


class DashboardLock(SchedulerPlugin):
    def __init__(self, password: str) -> None:
        self._expected = b"Basic " + b64encode(password.encode())

    async def start(self, scheduler: Any) -> None:
        pages = scheduler.http_application
        find_page = pages.find_handler

        def find_handler(request: Any, **options: Any) -> Any:
            given = request.headers.get("Authorization", "").encode()
            if request.path == "/health" or hmac.compare_digest(given, self._expected):
                return find_page(request, **options)
            return pages.get_handler_delegate(request, _Refusal)

        pages.find_handler = find_handler


def dask_setup(scheduler: Any) -> None:
    """Locks the dashboard of `dask scheduler --preload THIS_MODULE`, for the compose file."""
    scheduler.add_plugin(DashboardLock(os.environ["PARLOUR_DASHBOARD_PASSWORD"]))


class _Refusal(RequestHandler):  # type: ignore[misc]
    def prepare(self) -> None:
        self.set_status(401)
        self.set_header("WWW-Authenticate", 'Basic realm="Dask dashboard"')
        self.finish()
