"""A sweep to break, and the rows that it gives when it is not broken."""

import pytest
from stored import FAULT_KEYS, results, write_sweep

import parlour


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    place = tmp_path_factory.mktemp("unbroken")
    parlour.simulate("the_game", **FAULT_KEYS, workspace=place)
    return results(place)


@pytest.fixture
def sweep(workspace):
    return write_sweep("\n".join(f"{key} = {value!r}" for key, value in FAULT_KEYS.items()))


@pytest.fixture
def minute_lasts(monkeypatch):
    """Turns the clock of the schedules that are started afterwards, given its minute in seconds."""
    return lambda seconds: monkeypatch.setenv("PARLOUR_SCHEDULE_MINUTE", str(seconds))


@pytest.fixture
def rerun_is_whole(unbroken):
    def check():
        parlour.simulate("the_game", **FAULT_KEYS)
        return results() == unbroken

    return check
