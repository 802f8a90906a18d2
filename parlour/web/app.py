"""Puts the pages together behind the gate."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from parlour.web import lab, table
from parlour.web.core import Access, Gate, Site, Visit


def create_app(site: Site, access: Access) -> Starlette:
    """Returns the ASGI application that serves a workspace's lab and table."""
    files = Mount("/static", StaticFiles(packages=[("parlour.web", "static")]))
    app = Starlette(
        routes=[*lab.ROUTES, *table.ROUTES, files],
        middleware=[Middleware(Gate, access)],
        exception_handlers={HTTPException: _no_such_page},
    )
    app.state.site = site
    return app


def _no_such_page(request: Request, error: Exception) -> Response:
    status = getattr(error, "status_code", 404)
    return Visit(request).error_page(status, "there is no page to open at this address.")
