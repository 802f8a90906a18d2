import threading

import pytest
from starlette.testclient import TestClient

from parlour.base import BadInput
from parlour.warehouse import workspace_at
from parlour.web import create_app
from parlour.web.core import Access, Background, Site, route
from parlour.web.core.background import MOST_AT_ONCE


def test_a_page_shows_the_progress_and_then_the_failure_of_work_that_was_done_once(workspace):
    access, site = Access(), Site(workspace_at(None))
    begun, may_end, starts = threading.Event(), threading.Event(), []

    def work(progress):
        starts.append(progress(3, 7))
        begun.set()
        may_end.wait()
        raise BadInput("it went wrong.")

    app = create_app(site, access)
    app.router.routes.append(route("/long", lambda v: v.awaited("key", "Long", work, patience=0)))
    token = {"Authorization": f"Bearer {access.tokens['lab']}"}
    client = TestClient(app, "http://localhost", headers=token)
    assert client.get("/long").status_code == 202
    begun.wait()
    assert "3 of 7" in client.get("/long").text
    assert client.get("/").status_code == 200
    may_end.set()
    assert site.background.start("key", "Long", work).ends_within(120)
    for headers in ({"X-Polling": "1"}, {}):
        assert "it went wrong." in client.get("/long", headers=headers).text
    assert len(starts) == 1
    assert site.background.start("key", "Again", lambda _: 5).result() == 5


def test_only_so_much_work_runs_at_once():
    background, may_end = Background(), threading.Event()
    try:
        for key in range(MOST_AT_ONCE):
            background.start(key, "Long", lambda _: may_end.wait())
        with pytest.raises(BadInput, match="which is the limit"):
            background.start("one more", "Long", print)
    finally:
        may_end.set()
