"""A real `parlour serve`, and a real Chromium whose pages are checked as they are used."""

import re
import shutil
import signal
from contextlib import contextmanager

import httpx
from processes import wait_for

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1440, "height": 900}
PATIENCE = 180


class Served:
    """A server on a free port. `client` has its token, and follows redirects."""

    def __init__(self, processes, *arguments, command="parlour", port=0):
        self.process = processes.start(command, "serve", "--port", port, *arguments)
        self.process.says("The lab and the table: ")
        found = wait_for(lambda: re.search(r"(http://\S+)/\?token=(\w+)\n", self.process.output))
        self.url, self.token = found.groups()
        self.port = int(self.url.rpartition(":")[2])
        self.client = client_of(self.url, headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path, **keys):
        """Returns the response to a GET, once any long work for it has ended."""

        def ended():
            response = self.client.get(path, params=keys or None)
            return response.status_code != 202 and response

        return wait_for(ended, PATIENCE, path)

    def stop(self):
        self.client.close()
        self.process.send_signal(signal.SIGTERM)
        self.process.ends_with(0)


def client_of(url, **options):
    usual = {"follow_redirects": True, "timeout": PATIENCE, "trust_env": False}
    return httpx.Client(base_url=url, **usual | options)


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium")
    assert program, "these tests need Debian's chromium, which .ci/run installs"
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def signed_in(browser, served, size=PHONE, scheme="light", path="/"):
    """Gives a page with a cookie of its own. Any error left in `page.errors` fails at the end."""
    context = browser.new_context(base_url=served.url, viewport=size, color_scheme=scheme)
    context.set_default_timeout(PATIENCE * 1000)
    errors = []
    context.on("console", lambda said: said.type == "error" and errors.append(said.text))
    context.on("weberror", lambda failed: errors.append(str(failed.error)))
    page = context.new_page()
    page.errors = errors
    try:
        page.goto(f"{path}?token={served.token}")
        yield page
        assert not errors
    finally:
        context.close()


def check_page(page):
    """Fails on a console error, a serious finding by axe, or a page wider than the screen."""
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], each["nodes"][0]["html"]) for each in serious], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert not page.errors, page.url
