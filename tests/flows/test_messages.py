import json
import logging
import threading
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from listener import SECRET
from prefect_api import ask
from processes import free_port, wait_for
from stored import write_sweep

import parlour
from parlour.flows.messages import sending
from parlour.flows.messages.sending import Message, addresses_for, send
from parlour.tasks.sweeps.notifying import Notifying, salvaged_notifying

FAILING = """
from parlour.games.shut_the_box import Policy

def boom(view):
    raise ValueError("boom")

bot = Policy(boom)
"""


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(sending, "_PAUSE", 0)
    monkeypatch.setattr("apprise.NotifyBase.throttle", lambda *_, **__: None)


def mark_as_killed(workspace):
    for file in workspace.glob("runs/*.json"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"status": "running"}))


def test_addresses_are_split_where_another_begins(monkeypatch):
    monkeypatch.setenv("PARLOUR_NOTIFY", " json://a/x,y , JSON://b\nntfy://c;")
    found = addresses_for(Notifying(("ntfy://c", "mailto://d?to=e@f,g@h", "")))
    assert found == ["ntfy://c", "mailto://d?to=e@f,g@h", "json://a/x,y", "JSON://b"]


def test_a_message_is_tried_again_and_no_address_is_logged(listener, caplog):
    listener.refusals = 2
    closed = f"json://127.0.0.1:{free_port()}/{SECRET}"
    with caplog.at_level(logging.DEBUG), caplog.at_level(logging.DEBUG, "apprise"):
        sent, unreached, unknown = send(Message("t", "b"), [listener.address, closed, SECRET])
    assert (sent.trouble, listener.texts) == (None, ["b"])
    assert "3 tries" in unreached.trouble
    assert "no such address" in unknown.trouble
    assert SECRET not in f"{sent}{unreached}{unknown}{caplog.text}"


def test_a_service_that_never_answers_is_given_up(listener):
    listener.is_answering.clear()
    [delivery] = send(Message("t", "b"), [listener.address], patience=0.2)
    assert "did not answer" in delivery.trouble


def test_a_slow_service_gets_the_message_once(listener):
    listener.is_answering.clear()
    threading.Timer(0.5, listener.is_answering.set).start()
    [delivery] = send(Message("t", "b"), [f"{listener.address}?rto=0.05"])
    assert (delivery.trouble, listener.requests) == (None, 1)


def test_only_the_target_that_failed_is_tried_again(listener):
    listener.refused_topic = "shut"
    address = f"ntfy://127.0.0.1:{listener.server_port}/open/shut?mode=private"
    [delivery] = send(Message("t", "b"), [address])
    assert ([each["topic"] for each in listener.messages], listener.requests) == (["open"], 4)
    assert "3 tries" in delivery.trouble


@pytest.mark.parametrize(("setting", "parts"), [("", 1), ("?overflow=split", 3)])
def test_a_long_message_is_fitted_to_the_services_limit(listener, monkeypatch, setting, parts):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 100)
    send(Message("t", "x" * 250), [listener.address + setting])
    assert (len(listener.texts), listener.texts[0]) == (parts, "x" * 100)


def test_notify_tries_the_addresses_of_the_environment_and_of_a_sweep(cli, listener, monkeypatch):
    assert cli("notify", "--test").status == 2
    sweep = write_sweep("", top=f'notify = "{listener.address}"')
    assert cli("notify", sweep, "--test").status == 0
    monkeypatch.setenv("PARLOUR_NOTIFY", f"nonsense://{SECRET}")
    result = cli("notify", sweep, "--test")
    assert (result.status, len(listener.messages)) == (1, 2)
    assert "Not sent to address 2" in result.out
    assert SECRET not in result.out + result.err


@pytest.mark.parametrize(
    ("top", "body", "named"),
    [
        (f"notify = json://host/{SECRET}", "", "not valid TOML"),
        (f'notify = [\n"json://host/{SECRET}\n]', "", "not valid TOML"),
        (f'notify = {{ to = "json://host/{SECRET}" }}', "", "notify must be"),
        (f'notify_on = "json://host/{SECRET}"', "", "notify_on must be"),
        ("", f'notify = "json://host/{SECRET}"', "above the first block"),
    ],
)
def test_a_mistake_is_named_without_the_address(cli, top, body, named):
    result = cli("run", write_sweep(body, top=top), "--dry-run")
    assert (result.status, named in result.err, SECRET in result.err) == (2, True, False)


def test_the_addresses_are_found_above_a_bad_edit(workspace):
    sweep = write_sweep("games = = 3", top='notify = "ntfy://a"\nnotify_on = "Failure"')
    assert salvaged_notifying(Path(sweep)) == Notifying(("ntfy://a",), only_failures=True)


@given(st.lists(st.text(st.sampled_from("[]\"'=#{} a,"), max_size=8), min_size=2, max_size=2))
def test_the_addresses_are_found_between_any_broken_lines(tmp_path_factory, lines):
    file = tmp_path_factory.getbasetemp() / "broken.toml"
    setting = 'Notify = [\n  "ntfy://a",  # mine\n  "ntfy://b"\n]\nnotify_on = "never"'
    file.write_text(f"{lines[0]}\n{setting}\n{lines[1]}")
    assert salvaged_notifying(file) == Notifying(("ntfy://a", "ntfy://b"))


@pytest.mark.usefixtures("no_report", "servers")
def test_a_budget_that_was_not_met_is_in_the_message(cli, listener):
    top = f'notify = "{listener.address}"\nstop_after = "0.2s"'
    assert cli("run", write_sweep('games = "1b"\nkeep_games = 0', top=top)).status == 0
    assert ["1 short of its budget" in text for text in listener.texts] == [True]


@pytest.mark.usefixtures("no_report")
def test_each_end_gets_one_message_and_the_address_is_kept_nowhere(
    cli, own_prefect, listener, workspace
):
    from parlour.flows import run_sweep, tune_strategy

    block = {"game": "the_game", "strategy": ["simple", "best"], "games": 3}
    sweep = {"name": "told", "notify": listener.address, "simulate": block}
    parlour.run(sweep)
    block["games"] = 2000
    run_id = run_sweep(sweep)
    with pytest.raises(parlour.BadInput):
        run_sweep(sweep | {"seed": -1})
    first, second, third = listener.messages
    for mistake in [
        partial(run_sweep, listener.address),
        partial(run_sweep.with_options(name="copy"), {"notfy": listener.address}),
        partial(run_sweep, "baseline", scheduler=f"tcp://me:{SECRET}@127.0.0.1:{free_port()}"),
        partial(tune_strategy, "the_game", "simple", {"notify": listener.address}),
    ]:
        with pytest.raises(parlour.BadInput):
            mistake()
    assert (first["title"], first["type"]) == ("Parlour: told completed", "success")
    assert "best now has a clear lead" in second["message"]
    assert f"Run {run_id}. Played 3,994 games" in second["message"]
    assert (third["type"], "seed must be" in third["message"]) == ("failure", True)

    recorded = [ask(own_prefect.api_url, f"{each}/filter") for each in ("flow_runs", "logs")]
    assert "the_game" in str(recorded)
    assert SECRET not in str(recorded)
    files = [file for file in workspace.rglob("*") if file.is_file()]
    assert not [file for file in files if SECRET.encode() in file.read_bytes()]


@pytest.mark.usefixtures("no_report", "servers")
def test_only_failures_are_told_if_so_asked_and_a_kill_is_one(
    cli, listener, workspace, monkeypatch
):
    monkeypatch.setenv("PARLOUR_NOTIFY", f"{listener.address} json://127.0.0.1:{free_port()}")
    sweep = write_sweep("games = 10", top='notify_on = "failure"')
    assert (cli("run", sweep).status, listener.messages) == (0, [])

    mark_as_killed(workspace)
    assert cli("status", "--check").status == 1
    result = cli("run", sweep)
    assert (result.status, "No message was sent to address 2" in result.err) == (0, True)
    assert ["was killed" in text for text in listener.texts] == [True]
    assert cli("status", "--check").status == 0

    mark_as_killed(workspace)
    cli("run", sweep)
    wait_for(lambda: any("keeps being killed" in text for text in listener.texts), 10)

    Path("bad.py").write_text(FAILING)
    with Path(sweep).open("a") as file:
        file.write('[[simulate]]\ngame = "shut_the_box"\nstrategy = "bad.py:bot"\ngames = 5')
    assert cli("run", sweep).status == 1
    assert all(part in listener.texts[-1] for part in ("night failed", "bot", "boom"))
    assert "the latest run of night failed" in cli("status", "--check").out
