import fcntl
import os

import pytest

from parlour.base.syncing import sync


@pytest.mark.parametrize(("is_offered", "calls"), [(True, ["full"]), (False, ["full", "fsync"])])
def test_macos_is_asked_for_a_full_sync(tmp_path, monkeypatch, is_offered, calls):
    made = []

    def control(_handle, order):
        made.append({51: "full"}[order])
        if not is_offered:
            raise OSError

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _: made.append("fsync"))
    sync(tmp_path)
    assert made == calls
