"""A schedule that cannot start says so, and does not say so again every minute."""

import pytest
from processes import free_port
from stored import write_sweep

COMMAND = ("schedule", "night.toml", "--cron", "0 2 * * *")


@pytest.fixture(autouse=True)
def _nothing_sent_yet(monkeypatch, tmp_path):
    monkeypatch.setattr("parlour.base.user_cache.cache_folder", lambda: tmp_path)


def test_each_fault_is_sent_once_and_a_dry_run_sends_none(cli, listener, workspace):
    notify = f'notify = "{listener.address}"'
    write_sweep("players = 9", top=notify)
    assert [cli(*COMMAND, flag).status for flag in ("--dry-run", "--systemd")] == [2, 2]
    assert listener.messages == []

    assert [cli(*COMMAND).status for _ in range(2)] == [2, 2]
    [message] = listener.messages
    assert message["title"] == "Parlour: the schedule of night could not start"
    assert (message["type"], "1 to 5 players, got 9" in message["message"]) == ("failure", True)

    write_sweep("", top=f"stop_after = 8h\n{notify}")
    cli(*COMMAND)
    assert ["not valid TOML" in text for text in listener.texts] == [False, True]
    assert not workspace.exists()


def test_a_sweep_that_is_gone_is_sent_to_the_environments_address(cli, listener, monkeypatch):
    monkeypatch.setenv("PARLOUR_NOTIFY", listener.address)
    assert cli(*COMMAND).status == 2
    assert ["no such file" in text for text in listener.texts] == [True]


@pytest.mark.slow
def test_a_server_that_does_not_answer_is_sent(cli, listener, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{free_port()}/api")
    write_sweep("games = 5", top=f'notify = "{listener.address}"')
    assert cli(*COMMAND).status == 1
    assert ["does not answer" in text for text in listener.texts] == [True]
