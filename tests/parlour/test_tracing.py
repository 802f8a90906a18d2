"""A result can be traced to the run that made it, and its seats can be taken again."""

import platform
import subprocess
import tomllib
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from stored import last_run, rows, value

import parlour
from parlour.flows.execution import run_in_threads, run_options
from parlour.tasks.sweeps import sweep_at
from parlour.tasks.sweeps.sweep_text import text_of_file

pytestmark = pytest.mark.usefixtures("workspace")
BLOCK = '[[simulate]]  # The question.\ngame = "shut_the_box"\ngames = 10\n'


def run(sweep):
    run_in_threads(sweep_at(sweep), run_options(None)).raise_any_error()


def test_a_run_records_its_sweep_host_version_and_commit(cli):
    Path("lab").mkdir()
    Path("lab/night.toml").write_text(f'notify = [\n  "json://me:SECRET@127.0.0.1",\n]\n{BLOCK}')
    git = ["git", "-C", "lab", "-c", "user.name=lab", "-c", "user.email=lab@example.org"]
    for words in (["init"], ["commit", "--allow-empty", "--no-gpg-sign", "--message", "Begin"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    run("lab/night.toml")
    recorded = rows("SELECT sweep_text, host, parlour_version, git_commit FROM runs")
    assert recorded == [(BLOCK, platform.node(), version("parlour"), commit)]

    run_id = last_run("run_id")
    said = cli("status", run_id[:6].upper()).out
    for fact in (run_id, commit, platform.node(), BLOCK, value("SELECT config_id FROM configs")):
        assert fact in said
    run({"simulate": {"game": "shut_the_box", "games": 20}})
    assert last_run("git_commit") is None
    assert [row["run_id"] for row in cli("status", run_id, "--format", "json").rows] == [run_id]
    unknown = cli("status", "'x")
    assert (unknown.status, "begins the ids of 0 runs" in unknown.err) == (2, True)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    key=st.sampled_from(["notify", "Notify", '"notify"', "' NOTIFY'"]),
    form=st.sampled_from(['"{}"', "'{}'", '"""\n{}\n"""', '[\n"{0}", # {0}\n"{0}"]']),
    address=st.sampled_from(["json://me:SECRET@host", "x://a b#SECRET", "SECRET"]),
    comment=st.sampled_from(["", "# was ntfy://SECRET\n", '# notify = "SECRET"\n']),
)
def test_no_address_is_left_in_a_sweeps_text(key, form, address, comment):
    text = text_of_file(f'{comment}{key} = {form.format(address)}\nnotify_on = "failure"\n{BLOCK}')
    assert "SECRET" not in text
    assert tomllib.loads(text) == {"notify_on": "failure", **tomllib.loads(BLOCK)}


def test_the_text_of_a_command_or_a_call_is_a_sweep_that_asks_for_the_same(cli):
    def is_the_same():
        Path("again.toml").write_text(last_run("sweep_text"))
        asked = rows(
            f"SELECT config_id, asked FROM run_configs WHERE run_id = '{last_run('run_id')}'"
        )
        return [(r.key, r.budget.asked) for r in sweep_at("again.toml").requests] == asked

    cli(
        "simulate", "the_game", "strategy=simple", "strategy.reach=2,3", "games=10", "stop_after=1h"
    )
    assert is_the_same()
    simple = ["best", {"name": "simple", "reach": range(2)}]
    parlour.simulate("the_game", strategy=simple, players=np.arange(2, 4), on_fire=True, games=10)
    assert is_the_same()


def test_a_printed_name_seats_that_policy_again(cli):
    keys = {"dice": 1, "faces": 2, "games": 10}
    [old] = set(parlour.simulate("liars_dice", seats="solved+odds", **keys).config_id)
    name = value("SELECT seats[1] FROM configs WHERE kind = 'simulate'")
    deeper = value("SELECT iterations FROM solve_summary") + 1000
    parlour.solve("liars_dice", dice=1, faces=2, iterations=deeper, target=0)
    assert set(parlour.simulate("liars_dice", seats="solved+odds", **keys).config_id) != {old}
    assert set(parlour.simulate("liars_dice", seats=f"{name}+odds", **keys).config_id) == {old}
    assert rows("SELECT DISTINCT is_current FROM configs") == [(True,)]
    other = cli("simulate", "liars_dice", f"seats={name}+odds", "dice=1", "faces=3")
    assert (other.status, "was solved for other rules" in other.err) == (2, True)


def test_a_plug_ins_printed_name_is_taken_while_its_file_is_the_same(cli):
    cli("new", "shut_the_box", "mine.py")
    [old] = parlour.simulate("shut_the_box", strategy="mine.py:mine", games=10).config_id
    name = value("SELECT seats[1] FROM configs")
    assert list(parlour.simulate("shut_the_box", strategy=name, games=10).config_id) == [old]
    Path("mine.py").write_text(f"{Path('mine.py').read_text()}\nEDITED = True\n")
    with pytest.raises(parlour.BadInput, match=f"and not @{name[-6:]}"):
        parlour.simulate("shut_the_box", strategy=name, games=10)
