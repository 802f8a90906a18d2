import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from stored import result_files, results, rows, value, write_sweep

import parlour
from parlour.flows.execution.in_threads import run_in_threads
from parlour.flows.execution.options import run_options
from parlour.tasks.sweeps.locations import sweep_at
from parlour.warehouse import CONFIGS, Workspace
from parlour.warehouse.files import add_rows, read_records


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["run", "absent.toml"], "absent.toml: no such file"),
        (["run", "basline"], 'Did you mean "baseline"?'),
        (["run", "."], "is a folder"),
        (["run", "baseline", "--workers", "0"], "workers must be a whole number from 1"),
        (["run", "baseline", "--stop-after", "8"], "a time with its unit"),
        (["run", "baseline", "--scheduler", "nonsense"], "tcp://HOST:PORT"),
        (["run", "baseline", "--workspace", "/dev/null/x"], "the workspace /dev/null/x"),
        (["simulate", "the_game", "players=6"], "1 to 5 players, got 6"),
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", "FROM the_game_sumary"], "the_game_summary"),
        (["sql", "SELECT 1; SELECT 2"], "one query"),
        (["sql", ""], "one query"),
        (["sql", "DROP VIEW runs"], "read-only"),
        (["sql", "COPY runs TO 'x.csv'"], "read-only"),
        (["sql", "/* é */ EXPLAIN ANALYZE COPY runs TO 'x.csv'"], "read-only"),
        (["sql", "SELECT 1", "--format", "parquet"], "needs --output"),
        (["sql", "SELECT 1", "--output", "no/such.csv"], "there is no folder"),
        (["sql", "SELECT error('late')", "--output", "x.csv"], "late"),
        (["compare", "the_game", "best", "best"], "the same strategy"),
        (["compare", "the_game", "best", "simple", "metric=perfct_pct"], '"perfect_pct"?'),
        (["tune", "the_game", "simple"], "nothing to search"),
        (["tune", "the_game", "simple", "strategy.reach=9..1"], "from low to high"),
        (["tune", "the_game", "simple", "strategy.reach=0..1000"], "got 1000"),
        (["schedule", "baseline", "--cron", "0 0 2 * * *"], "a sixth as seconds"),
        (["schedule", "baseline", "--cron", "0 2"], "five fields"),
        (["schedule", "baseline", "--cron", "0 2 * * *", "--timezone", "berlin"], "Europe/Berlin"),
        (["run", "baseline", "--wait-for-workers", "soon"], "a time with its unit"),
        (["prune", "abc"], "0 configurations"),
        (["rnu"], "run"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(cli, command, message):
    result = cli(*command)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert list(Path().iterdir()) == []


def test_a_dry_run_counts_what_is_stored_and_what_is_to_do(cli, workspace):
    sweep = write_sweep("players = [2, 3]\ngames = 5000")
    assert "2 configurations; 0 games stored, 10,000 to do." in cli("run", sweep, "--dry-run").out
    assert not workspace.exists()
    cli("simulate", "the_game", "players=2", "games=1k")
    assert "1,000 games stored, 9,000 to do." in cli("run", sweep, "--dry-run").out


@pytest.mark.parametrize(
    "sweep", ["baseline", "dice-league", "dice-search", "coin-atlas", "records"]
)
def test_built_in_sweeps_are_listed_and_valid(cli, sweep):
    assert sweep in cli("list").out
    assert "to do" in cli("run", sweep, "--dry-run").out


def test_the_reading_commands(cli):
    assert cli("--version").out.startswith("parlour 0.")
    assert "no runs" in cli("status").out
    table = cli("simulate", "the_game", "strategy=simple,best", "games=500").out
    assert "±" in table
    assert cli("summary").out == table
    assert "simulate the_game  completed" in cli("status").out
    assert "empty_hand" in cli("list", "the-game").out


def test_each_format_gives_the_same_rows(cli):
    query = "SELECT 1 AS n, -2.5::DOUBLE AS x, NULL AS gap, [[1, 2], [3]] AS sets, 'é' AS text"
    expected = {"n": 1, "x": -2.5, "gap": None, "sets": [[1, 2], [3]], "text": "é"}
    assert cli("sql", query, "--format", "json").rows == [expected]
    assert (
        cli("sql", query, "--format", "csv").out == 'n,x,gap,sets,text\n1,-2.5,,"[[1, 2], [3]]",é\n'
    )
    assert cli("sql", query, "--format", "markdown").out.startswith("| n | x | gap | sets | text |")
    assert "-2.5" in cli("sql", query).out
    for file in ["rows.parquet", "rows.json"]:
        assert cli("sql", query, "--output", file).status == 0
    assert pd.read_parquet("rows.parquet").x.tolist() == [-2.5]
    assert json.loads(Path("rows.json").read_text()) == [expected]
    assert cli("sql", "SELECT 'nan'::DOUBLE AS x, 1 AS x", "--format", "json").rows == [
        {"x": None, "x_1": 1}
    ]
    assert cli("sql", "FROM runs", "--format", "json").rows == []


def test_text_stays_text(cli):
    name = "=1+1 [bold]x[/bold] <b>'; DROP VIEW runs; --\x1b[2J|"
    sweep = write_sweep("games = 10", top=f"name = {json.dumps(name)}")
    run_in_threads(sweep_at(sweep), run_options(None))
    query = "SELECT sweep FROM runs ORDER BY started_at DESC LIMIT 1"
    assert value(query) == name
    for shown in (cli("status").out, cli("sql", query).out):
        assert name.replace("\x1b", r"\x1b") in shown
    as_csv = cli("sql", query, "--format", "csv").out
    assert list(csv.reader(io.StringIO(as_csv))) == [["sweep"], [f"'{name}"]]
    assert r"\<b\>" in cli("sql", query, "--format", "markdown").out


def test_prune_lists_asks_and_removes_only_what_was_chosen(cli, workspace, monkeypatch):
    first, second = parlour.simulate("the_game", players=[2, 3], games=2000).config_id
    whole = results()
    assert "Nothing to remove" in cli("prune").out
    monkeypatch.setattr("sys.stdin", io.StringIO("\ny\n"))
    refused = cli("prune", first[:6])
    assert first in refused.out
    assert results() == whole

    assert cli("prune", first[:6], "--games-only").status == 0
    assert rows("SELECT DISTINCT config_id FROM the_game_games") == [(second,)]
    assert results()[0] == whole[0]
    assert cli("prune", second, "--yes").status == 0
    assert rows("SELECT config_id FROM configs") == [(first,)]
    assert result_files(workspace, "games/*") == []
    parlour.simulate("the_game", players=[2, 3], games=2000)
    assert results() == whole


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import parlour", "prefect duckdb numba numpy pandas pydantic"),
        ("run_command(['--help'])", "prefect duckdb numba numpy pandas distributed"),
        ("run_command(['sql', 'FROM the_game_games'])", "prefect numba pandas distributed"),
        ("run_command(['simulate', 'the_game', 'games=20'])", "prefect distributed matplotlib"),
        ("import parlour.tasks.worker, parlour.tasks.players.compiling", "prefect duckdb typer"),
    ],
)
def test_nothing_is_loaded_that_is_not_used(workspace, code, unwanted):
    parlour.simulate("the_game", games=10)
    setup = "from parlour.cli.app import run_command;" if "run_command" in code else ""
    script = f"import sys; {setup} {code}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "parlour" in loaded
    assert set(unwanted.split()) & set(loaded) == set()


def test_the_python_functions_raise_what_they_promise(workspace):
    with pytest.raises(parlour.BadInput, match="syntax error"):
        parlour.sql("SELEC 1")
    with pytest.raises(parlour.BadInput, match="1 to 5 players"):
        parlour.simulate("the_game", players=0)


def test_prune_spares_a_game_that_is_not_installed_unless_it_is_named(cli, workspace):
    cli("simulate", "shut_the_box", "games=10")
    place = Workspace(workspace, print)
    [row] = read_records(place, CONFIGS).to_pylist()
    add_rows(place, CONFIGS, [row | {"config_id": "abcdef0123456789", "game": "absent"}])
    spared = cli("prune", "--yes")
    assert ("Nothing to remove" in spared.out, "Sparing absent" in spared.err) == (True, True)
    assert "Removed 1 configuration" in cli("prune", "--game", "absent", "--yes").out
