import io

import pytest
from rich.text import Text

from parlour.base.sheet_layout import print_sheet
from parlour.base.sheets import Sheet

TEAMS = Sheet(
    title="",
    columns=["seats", "mean cards left"],
    rows=[["random+inference+reader", "13.0 ±0.2"], ["日本語\n[bold]", "9.4 ±0.2"]],
    numeric=[False, True],
)


@pytest.fixture
def lines(monkeypatch):
    def shown(sheet, terminal_width=None, **options):
        monkeypatch.setenv("TTY_COMPATIBLE", "1" if terminal_width else "0")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", str(terminal_width or 20))
        print_sheet(sheet, file=(file := io.StringIO()), **options)
        return Text.from_ansi(file.getvalue()).plain.splitlines()

    return shown


@pytest.mark.parametrize("terminal_width", [None, 40])
def test_nothing_wraps_in_a_pipe_or_where_it_fits(lines, terminal_width):
    assert lines(TEAMS, terminal_width) == [
        "seats                    mean cards left",
        "────────────────────────────────────────",
        "random+inference+reader        13.0 ±0.2",
        "日本語                          9.4 ±0.2",
        "[bold]",
    ]


def test_a_narrow_terminal_wraps_names_and_then_a_team_between_its_members(lines):
    assert lines(TEAMS, 30, most_rows=1) == [
        "                          mean",
        "                         cards",
        "seats                     left",
        "──────────────────────────────",
        "random+inference+    13.0 ±0.2",
        "reader",
        "... and 1 more rows.",
    ]


def test_a_long_word_is_folded_whole_but_a_number_never(lines):
    sheet = Sheet("", ["a", "n"], [["x" * 25 + " y", "1,000,000,000,000"]], [False, True])
    assert lines(sheet, 12)[2:] == ["xxxxxxxxxx  1,000,000,000,000", "xxxxxxxxxx", "xxxxx y"]
