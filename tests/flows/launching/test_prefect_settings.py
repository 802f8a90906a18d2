"""What Parlour tells Prefect in one thread leaves the others as they were."""

import os
from concurrent.futures import ThreadPoolExecutor
from urllib.request import proxy_bypass

from prefect.events.worker import EventsWorker
from prefect.settings import get_current_settings

from parlour.flows.launching.prefect_server import PrefectServer
from parlour.flows.launching.prefect_settings import talking_to

OURS = PrefectServer("http://127.0.0.1:4321/api", "http://127.0.0.1:4321", process=object())


def seen():
    return EventsWorker._client_override, get_current_settings().api.url, dict(os.environ)


def test_talking_to_a_server_changes_nothing_for_other_threads(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadPoolExecutor(1) as other:
        before = other.submit(seen).result()
        with talking_to(OURS):
            assert other.submit(seen).result() == before
            (_, options), url, _ = seen()
            assert url == dict(options)["api_url"] == OURS.api_url
    assert seen() == before


def test_only_our_servers_own_port_is_exempted_from_a_proxy(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "intranet.test")
    with talking_to(OURS):
        hosts = ["127.0.0.1:4321", "intranet.test", "127.0.0.1:4322"]
        assert [bool(proxy_bypass(host)) for host in hosts] == [True, True, False]
    assert os.environ["no_proxy"] == "intranet.test"
