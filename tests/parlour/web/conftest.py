import pytest
from served import Served, chromium


@pytest.fixture
def served(processes):
    """A server of this test's `workspace`."""
    return Served(processes)


@pytest.fixture(scope="module")
def browser():
    """Chromium, for one file's tests: while Playwright runs, no other event loop can."""
    with chromium() as started:
        yield started
