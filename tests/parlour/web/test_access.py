import re

import pytest
from served import Served, client_of
from starlette.testclient import TestClient

from parlour.base import BadInput
from parlour.warehouse import workspace_at
from parlour.web import create_app, server
from parlour.web.core import MOST_BODY_BYTES, Access, Offers, Site


def visitor(access, reach=None):
    app = create_app(Site(workspace_at(None)), access)
    client = TestClient(app, "http://127.0.0.1:8642", follow_redirects=False)
    if reach:
        assert client.get(f"/static/icon.svg?token={access.tokens[reach]}").status_code == 200
    return client


@pytest.mark.parametrize("path", ["/", "/table", "/static/parlour.css", "/nowhere", "/?token=é"])
def test_nothing_is_served_without_a_token(workspace, path):
    response = visitor(Access()).get(path)
    assert response.status_code == 403
    assert "set-cookie" not in response.headers


def test_the_tables_token_does_not_open_the_lab(workspace):
    phone = visitor(Access("0.0.0.0"), "table")
    assert phone.get("/").headers["location"] == "/table"
    for path in ("/sql?q=SELECT+1", "/results", "/runs/a", "/tables", "/table/../sql"):
        assert phone.get(path).status_code == 403
    assert 'href="/sql"' not in phone.get("/table/no/such/page").text


@pytest.mark.parametrize(
    ("host", "headers", "status"),
    [
        ("127.0.0.1", {"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ("127.0.0.1", {"Host": "[::1]:8642"}, 200),
        ("127.0.0.1", {"Host": "site.example:8642"}, 403),
        ("127.0.0.1", {"Host": "192.168.1.5:8642"}, 403),
        ("0.0.0.0", {"Host": "192.168.1.5:8642"}, 200),
        ("0.0.0.0", {"Host": "site.example"}, 403),
        ("127.0.0.1", {"Origin": "http://127.0.0.1:9000"}, 403),
        ("127.0.0.1", {"Origin": "null"}, 403),
        ("127.0.0.1", {"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_are_refused_even_with_the_cookie(workspace, host, headers, status):
    response = visitor(Access(host), "lab").get("/static/icon.svg", headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_body_over_the_limit_is_refused(workspace):
    response = visitor(Access(), "lab").request("GET", "/", content=b"x" * (MOST_BODY_BYTES + 1))
    assert response.status_code == 413
    assert "1,000,000 bytes" in response.text


def test_only_the_command_lines_files_are_offered(cli, tmp_path):
    cli("new", "shut_the_box", "mine.py")
    (tmp_path / "bot").write_text("#!/bin/sh\n")
    offers = Offers(strategies=[f"{tmp_path}/mine.py:mine", f"program:{tmp_path}/bot -x"])
    assert list(offers.strategies) == ["mine.py:mine", "program:bot -x"]
    assert offers.strategies_for("shut_the_box")["mine.py:mine"] == f"{tmp_path}/mine.py:mine"
    assert list(offers.strategies_for("liars_dice")) == ["program:bot -x"]
    for wrong in ("lost.py:lost", "mine.py:lost", "mine.py", "program:lost"):
        with pytest.raises(BadInput):
            Offers(strategies=[wrong])


def test_the_qr_code_holds_the_tables_token(workspace, capsys, monkeypatch):
    coded, make, access = [], server.segno.make, Access("192.168.1.5")
    monkeypatch.setattr("segno.make", lambda text, **keys: coded.append(text) or make(text, **keys))
    server._announce(workspace_at(None), access, 8642)
    assert coded == [f"http://192.168.1.5:8642/table?token={access.tokens['table']}"]
    assert re.search("[▀▄█]{7}", capsys.readouterr().out)


@pytest.mark.slow
def test_a_cookie_outlasts_a_restart_until_all_are_signed_out(processes, cli):
    first = Served(processes)
    assert first.url.startswith("http://127.0.0.1:")
    assert "is in use" in cli("serve", "--port", first.port).err
    with client_of(first.url) as browser:
        assert browser.get("/", params={"token": first.token}).status_code == 200
        first.stop()
        for options, status in [((), 200), (("--sign-out",), 403)]:
            later = Served(processes, *options)
            assert later.token != first.token
            assert browser.get(later.url).status_code == status
            later.stop()
