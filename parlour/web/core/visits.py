"""Turns a plain function of a `Visit` into a route, and its errors into pages."""

import shlex
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from parlour.base import BadInput, counted, spoken_time, worded
from parlour.reports import page_templates
from parlour.tasks.plugins import authors_fault
from parlour.warehouse import Workspace
from parlour.web.core.background import Background, Progress, Work
from parlour.web.core.offers import Offers

Result = TypeVar("Result")

MOST_BODY_BYTES = 1_000_000
_templates = cache(lambda: page_templates("parlour.web"))


class NotFound(BadInput):
    """An address names something that is not there."""


@dataclass(frozen=True)
class Site:
    """What all requests to one server share."""

    workspace: Workspace
    offers: Offers = field(default_factory=Offers)
    background: Background = field(default_factory=Background)

    @property
    def workspace_option(self) -> str:
        """What a command needs, in any folder, for its results to be served here."""
        return shlex.join(["--workspace", str(self.workspace.root)])


@dataclass
class _StillWorking(Exception):
    work: Work[Any]


@dataclass(frozen=True)
class Visit:
    """One request, with its body read."""

    request: Request
    body: bytes = b""

    @property
    def site(self) -> Site:
        site: Site = self.request.app.state.site
        return site

    @property
    def path(self) -> dict[str, Any]:
        return dict(self.request.path_params)

    @property
    def query(self) -> QueryParams:
        pairs = self.request.query_params.multi_items()
        return QueryParams([(key, value) for key, value in pairs if key != "token"])

    @property
    def form(self) -> QueryParams:
        return QueryParams(self.body)

    @property
    def may_see_lab(self) -> bool:
        return bool(self.request.scope["reach"] == "lab")

    def address_with(self, **changes: object) -> str:
        """Returns this page's address with some keys changed. None takes a key out."""
        keys = {key: v for key, v in {**self.query, **changes}.items() if v not in (None, "")}
        return f"?{urlencode(keys)}"

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        shared = {"visit": self, "counted": counted, "spoken_time": spoken_time}
        return HTMLResponse(_templates().get_template(template).render(shared | values), status)

    def redirect(self, address: str) -> Response:
        return RedirectResponse(address, 303)

    def awaited(
        self,
        key: Hashable,
        title: str,
        function: Callable[[Progress], Result],
        *,
        patience: float = 1.5,
        keep: bool = True,
    ) -> Result:
        """Returns the result of long work, if it ends within `patience` seconds.

        Otherwise the visit ends with a page of progress, which asks for the same address again
        until the work has ended. With `keep`, later visits with this key get the same result.
        """
        work = self.site.background.start(key, title, function)
        if not work.ends_within(patience):
            raise _StillWorking(work)
        is_kept = False
        try:
            result, is_kept = work.result(), keep
        finally:
            # A page of progress reloads once the work has ended, and must then find its outcome.
            if not (is_kept or "x-polling" in self.request.headers):
                self.site.background.forget(key)
        return result

    def error_page(self, status: int, message: str) -> Response:
        return self.page("error.html", status, code=status, message=message)


def route(
    path: str, respond: Callable[[Visit], Response], methods: Sequence[str] = ("GET",)
) -> Route:
    """Makes a route of a function, which runs in a thread and may raise `BadInput`."""

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for part in request.stream():
            body += part
            if len(body) > MOST_BODY_BYTES:
                limit = f"what was sent is over the limit of {MOST_BODY_BYTES:,} bytes."
                return Visit(request).error_page(413, limit)
        response: Response = await run_in_threadpool(_answer, respond, Visit(request, bytes(body)))
        return response

    return Route(path, endpoint, methods=list(methods), name=respond.__name__)


def _answer(respond: Callable[[Visit], Response], visit: Visit) -> Response:
    try:
        return respond(visit)
    except _StillWorking as waiting:
        return visit.page("waiting.html", 202, work=waiting.work)
    except BadInput as error:
        return visit.error_page(404 if isinstance(error, NotFound) else 400, str(error))
    except Exception as error:
        return visit.error_page(500, authors_fault(error) or worded(error))
