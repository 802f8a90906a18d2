"""An address's secret is not shown or kept, however it was mistyped or misplaced."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from listener import SECRET
from stored import write_sweep

import parlour
from parlour.base import logged, tell, without_secrets
from parlour.tasks.sweeps import sweep_at

ADDRESSES = [
    f"json://user:{SECRET}@127.0.0.1",
    f"json://user:two words, {SECRET}@127.0.0.1",
    f"json://user:{SECRET * 9}@127.0.0.1",
    f"ntfys://{SECRET}",
    f"ntfys:/{SECRET}",
    f"ntfys;//{SECRET}",
    f"https://127.0.0.1/hooks/{SECRET}",
    f"json//user:{SECRET}@127.0.0.1",
    f"user:{SECRET}@127.0.0.1:1",
]
COMMANDS = [
    "notify {}",
    "notify {} --test",
    "notify baseline {}",
    "notify --test={}",
    "{}",
    "run {}",
    "run baseline --dry-run --workers {}",
    "run baseline --dry-run --scheduler {}",
    "run baseline --dry-run --cluster {}",
    "run baseline --dry-run --stop-after {}",
    "schedule baseline --dry-run --cron {}",
    "simulate {}",
    "simulate the_game {}",
    "simulate the_game notify={}",
    "simulate the_game games={}",
    "simulate the_game strategy={}",
    "review perudo {}",
]
LINES = [
    "{}",
    "notify = {}",
    'notfy = "{}',
    'notfy = "{}"',
    'notify = [\n  "ntfy://a"\n  "{}"\n]',
    '"{}" = true',
    'seed = "{}"',
    'brief = ["{}"]',
]


@pytest.mark.parametrize("command", COMMANDS)
def test_an_address_in_the_wrong_place_on_the_command_line(cli, command):
    for address in ADDRESSES:
        result = cli(*(word.format(address) for word in command.split()))
        assert result.status == 2
        assert SECRET not in result.out + result.err


@pytest.mark.parametrize("line", LINES)
def test_an_address_in_the_wrong_place_in_a_sweep(workspace, line):
    for address in ADDRESSES:
        with pytest.raises(parlour.BadInput, match=r"night\.toml") as refusal:
            parlour.run(write_sweep("", top=line.format(address)))
        assert SECRET not in repr(refusal.value)


def test_a_sweep_keeps_no_address_in_its_name_or_its_text(workspace):
    for address in ADDRESSES:
        sweep = sweep_at(write_sweep("", top=f'name = "{address}"\n# was "{address}"'))
        assert SECRET not in sweep.name + sweep.text
        assert tomllib.loads(sweep.text)["simulate"] == [{"game": "the_game"}]


def test_an_address_with_no_colon_is_not_quoted_as_a_sweeps_path(cli):
    assert SECRET not in cli("run", f"ntfys//{SECRET}").err


@pytest.mark.parametrize("text", ['password = "{}', '[[arguments]]\npassword = "{}"'])
def test_a_password_in_a_broken_cluster_file(cli, text):
    Path("c.toml").write_text(text.format(SECRET))
    result = cli("run", "baseline", "--dry-run", "--cluster", "c.toml")
    assert (result.status, "password" in result.err, SECRET in result.err) == (2, True, False)


def test_notify_does_not_repeat_even_a_bare_token(cli):
    result = cli("notify", SECRET)
    assert (result.status, "PARLOUR_NOTIFY" in result.err, SECRET in result.err) == (2, True, False)


def test_the_log_of_an_unforeseen_error(monkeypatch):
    monkeypatch.setattr("sys.argv", ["parlour", "notify", ADDRESSES[0]])
    line = logged(KeyError(ADDRESSES[3]))
    log = Path(line.rpartition("the log is ")[2].removesuffix(")")).read_text()
    assert ("KeyError" in log, SECRET in line + log) == (True, False)


def test_a_note_keeps_a_link_but_not_a_password(capsys):
    tell(f"See http://127.0.0.1:8787/status, or http://me:{SECRET}@127.0.0.1:4200/api.")
    assert capsys.readouterr().err == "See http://127.0.0.1:8787/status, or http://....\n"


@pytest.mark.parametrize(
    "text",
    [
        "cannot reach the Dask scheduler at tcp://127.0.0.1:8786: timed out",
        "the server at http://[::1]:4200/api does not answer, unlike solved@df981c",
        "it reads tcp://HOST:PORT, unlike solved@df981c",
        "seats=a.py:mine@482ae0+learned@482ae0+b.py:other@df981c",
        'a.py:mine@482ae0(opening="1:2")+learned@df981c',
        "unknown strategy mine:x@482ae0. Did you mean mine.py:x@482ae0?",
        "line 3:\n    return total//players",
        "mastermind takes secret=4 and token=2",
        "cannot read: /tmp/a.toml, at 12:30",
    ],
)
def test_what_is_no_secret_stays(text):
    assert without_secrets(text) == text


@pytest.mark.parametrize("host", ["decade.org", "facade:8786", "decade/path", "decades"])
def test_a_host_that_begins_like_a_version_hides_its_password(host):
    assert without_secrets(f"user:{SECRET}@{host}") == f"user:...@{host}"


@given(
    st.sampled_from(["json://", "tcp://", "https://", "mailto:/", "JSON://", "://"]),
    st.text(st.characters(codec="utf-8", exclude_characters="\n@"), max_size=20),
    st.text(max_size=20),
)
def test_no_character_in_a_password_lets_it_through(scheme, noise, before):
    hidden = without_secrets(f"{before} {scheme}user:x{noise}{SECRET}@host, and so on")
    assert SECRET not in hidden
    assert hidden.endswith(" and so on")
