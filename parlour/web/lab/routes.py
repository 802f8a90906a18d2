"""The lab's addresses."""

from starlette.responses import Response

from parlour.web.core import Visit, route


def home(visit: Visit) -> Response:
    return visit.page("base.html")


ROUTES = [route("/", home)]
