"""The table's pages, all under /table."""

from starlette.routing import Route

ROUTES: list[Route] = []
