"""Where rows go, and in what form."""

import csv
import io
import os
import pty
import re
import sys
from pathlib import Path

import openpyxl
import pytest

import parlour
from parlour.cli.app import run_command

TEXTS = ["=1+1", "007", "http://localhost/", "<r><t>x</t></r>", "a\tb", "é"]


def test_xlsx_holds_every_row_and_text_stays_text(cli):
    query = f"""
        SELECT range AS n, 0.5 AS x, true AS yes, NULL AS gap, 2::BIGINT << 60 AS seed,
            {TEXTS}[range % 6 + 1] AS text
        FROM range(1200)
    """.replace("\\t", "\t")
    assert cli("sql", query, "--output", "rows.xlsx").status == 0
    head, *found = openpyxl.load_workbook("rows.xlsx").active.rows
    assert [cell.value for cell in head] == ["n", "x", "yes", "gap", "seed", "text"]
    assert [cell.value for cell in found[-1]] == [1199, 0.5, True, None, str(2**61), "é"]
    assert [(row[5].value, row[5].data_type) for row in found[:6]] == [(t, "s") for t in TEXTS]


@pytest.mark.parametrize(
    ("query", "limit"),
    [("FROM range(1048576)", "1,048,575 rows"), ("SELECT repeat('x', 40000)", "32,767 characters")],
)
def test_what_xlsx_cannot_hold_is_refused(cli, query, limit):
    result = cli("sql", query, "--output", "rows.xlsx")
    assert (result.status, limit in result.err) == (2, True)
    assert not Path("rows.xlsx").exists()


def test_tsv_holds_every_row(cli):
    cli("sql", "SELECT range AS n, e'=a\\tb' AS text FROM range(1200)", "--output", "rows.tsv")
    with Path("rows.tsv").open(newline="") as file:
        found = list(csv.reader(file, delimiter="\t"))
    assert (len(found), found[0], found[-1]) == (1201, ["n", "text"], ["1199", "'=a\tb"])


def test_an_unknown_ending_needs_a_format(cli):
    assert "Use one of .csv" in cli("sql", "SELECT 1 AS n", "--output", "rows.xls").err
    assert not Path("rows.xls").exists()
    cli("sql", "SELECT 1 AS n", "--output", "rows.dat", "--format", "csv")
    cli("sql", "SELECT 1 AS n", "--output", "rows.txt")
    assert [Path(f"rows.{e}").read_text() for e in ("dat", "txt")] == ["n\n1\n", "n\n─\n1\n"]


def test_the_workspaces_own_files_are_refused(cli, workspace):
    parlour.simulate("the_game", games=1)
    Path("link.json").symlink_to(workspace / "format.json")
    own = ["results/format.json", "results/data/configs/x.parquet", "results/runs/x.json"]
    for output in [*own, "link.json", "results/warehouse.duckdb"]:
        for command in [["sql", "SELECT 1", "--format", "csv"], ["report"]]:
            assert "keeps its own files there" in cli(*command, "--output", output).err
    assert cli("sql", "FROM configs", "--output", "results/mine.csv").status == 0


def test_csv_cannot_command_a_terminal(cli):
    screen, terminal = pty.openpty()
    query = "SELECT chr(27) || '[2J' AS a"
    cli("sql", query, "--format", "csv", "--output", os.ttyname(terminal))
    with os.fdopen(terminal, "w") as stream, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        run_command(["sql", query, "--format", "csv"])
        stream.flush()
        shown = b""
        while shown.count(b"[2J") < 2:
            shown += os.read(screen, 100)
    os.close(screen)
    assert shown.split() == [b"a", rb"\x1b[2J"] * 2


@pytest.mark.parametrize("encoding", ["ascii", "latin-1"])
def test_tables_are_plain_where_the_terminal_is_not_unicode(workspace, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    for command in ["compare the_game simple best games=50", "summary", "sql SELECT(1)"]:
        assert run_command(command.split()) == 0
    sys.stdout.flush()
    text = sys.stdout.buffer.getvalue().decode("ascii")
    assert "\\" not in text
    assert " +/-" in text.partition("pairs of games")[0]
    rule, row = re.search(r"^(-+)\n(simple .* \+/-.*)$", text, re.MULTILINE).groups()
    assert len(rule) == len(row)


def test_an_unforeseen_error_is_one_line_and_a_log(cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("parlour.flows.execution.pools.pool.Threads.submit", lambda *_: 1 / 0)
        result = cli("simulate", "the_game", "games=5")
    log = re.fullmatch(r"Error: unexpected ZeroDivisionError.* log is (.*)\)\n", result.err)[1]
    assert (result.status, "Traceback" in Path(log).read_text()) == (1, True)
    Path(log).unlink()
    assert cli("simulate", "the_game", "games=5").status == 0
    assert list(parlour.sql("FROM runs").status) == ["failed", "completed"]


def test_the_limit_of_a_cell_counts_an_emoji_twice(cli):
    assert cli("sql", "SELECT repeat('😀', 16383) || 'a'", "--output", "fits.xlsx").status == 0
    result = cli("sql", "SELECT repeat('😀', 16384)", "--output", "long.xlsx")
    assert (result.status, "32,767 characters" in result.err) == (2, True)


def test_every_command_with_a_table_gives_its_rows_to_a_script(cli):
    def given(*command):
        return cli(*command, "--format", "json").rows

    assert given("status") == given("summary") == []
    played = given("simulate", "shut_the_box", "strategy=random,greedy", "games=10")
    assert [(row["strategy"], row["games"]) for row in played] == [("random", 10), ("greedy", 10)]
    assert [row["converged"] for row in given("solve", "kuhn_poker")] == [True]
    assert [row["view"] for row in given("summary")] == [
        *["shut_the_box_summary"] * 2,
        "solve_summary",
    ]
    assert [row["status"] for row in given("status", "--check")] == ["completed"] * 2
    assert ("strategy", "shortest") in [(row["kind"], row["name"]) for row in given("list")]
    assert len(given("prune", "--all", "--yes")) == 3
