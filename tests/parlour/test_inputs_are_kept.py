"""No command writes over a file that it reads."""

import inspect
import shlex
from pathlib import Path

import pytest

import parlour
from parlour.cli.app import app

RECORD = "Players: A, B\nA has 2 2 4 5 6\nB has 1 2 3 3 6\nA 1x2\nB dudo\n"
FILES = {
    "game.txt": RECORD,
    "night.txt": '[[simulate]]\ngame = "the_game"\ngames = 5\n',
    "cluster.txt": 'class = "distributed.LocalCluster"\n',
    "rows.csv": "a\n1\n",
    "mine.py": (
        "from pathlib import Path\nimport helper\nfrom parlour.games.shut_the_box import Policy\n"
        "try:\n    Path(__file__).with_name('rows.csv').read_text()\nexcept Exception:\n    pass\n"
        "mine = Policy(lambda view: view.options[0])\n"
    ),
    "helper.py": "SIZE = 1\n",
    "table.csv": "infoset,action,probability\n",
    "mix.py": "from parlour.games.layout_games import Mix\nmine = Mix.from_file('table.csv')\n",
    "with.toml": '[[simulate]]\ngame = "shut_the_box"\nstrategy = "mine.py:mine"\n',
}


@pytest.fixture(autouse=True)
def _files(workspace):
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("soft.txt").symlink_to("game.txt")
    Path("hard.txt").hardlink_to("game.txt")
    Path("folder").mkdir()


@pytest.mark.parametrize(
    "command",
    [
        "review perudo game.txt --output game.txt",
        "review perudo game.txt --output folder/../game.txt",
        "review perudo game.txt --output soft.txt",
        "review perudo soft.txt --output hard.txt",
        "run night.txt --dry-run --output night.txt",
        "run night.txt --dry-run --cluster cluster.txt --output cluster.txt",
        "run with.toml --dry-run --format csv --output mine.py",
        "simulate shut_the_box strategy=mine.py:mine --format csv --output helper.py",
        "compare shut_the_box greedy mine.py:mine games=5 --format csv --output mine.py",
        "run with.toml --dry-run --output rows.csv",
        "exploit kuhn_poker mix.py:mine --output table.csv",
        "play perudo strategy=mine.py:mine --save mine.py",
        "sql \"FROM 'rows.csv'\" --output rows.csv",
        "sql \"FROM read_csv('ro' || '*.csv')\" --output rows.csv",
        "sql \"FROM read_text('soft.txt')\" --output hard.txt",
    ],
)
def test_an_input_is_refused_as_the_output(cli, command):
    result = cli(*shlex.split(command))
    assert (result.status, "it is an input" in result.err) == (2, True), result.err
    assert "cannot read" not in result.err
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_any_other_file_is_written_over_and_can_then_be_read(cli):
    assert cli("sql", "FROM 'rows.csv'", "--output", "table.csv").status == 0
    assert cli("sql", "FROM 'table.csv'", "--format", "json").rows == [{"a": 1}]


def test_the_data_of_a_plug_in_that_played_earlier_may_be_exported_again(cli):
    cli("new", "shut_the_box", "new.py")
    with Path("new.py").open("a") as file:
        file.write("open('rows.csv').close()\n")
    assert cli("simulate", "shut_the_box", "strategy=new.py:mine", "games=5").status == 0
    assert cli("sql", "SELECT 2 AS a", "--output", "rows.csv").status == 0
    assert Path("rows.csv").read_text() == "a\n2\n"


def test_every_option_that_names_a_file_is_known_to_be_read_or_written():
    names = {
        name
        for command in app.registered_commands
        for name, each in inspect.signature(command.callback, eval_str=True).parameters.items()
        if "Path" in str(each.annotation)
    }
    written, read = {"output", "save", "game_file"}, {"workspace", "cluster", "file", "others"}
    assert names == written | read | {"resume"}


def test_a_workspaces_files_are_kept_under_any_name(cli, workspace):
    for place in (workspace, "other"):
        parlour.simulate("shut_the_box", games=5, workspace=place)
    stored = next(workspace.glob("data/games/*/*.parquet"))
    before = stored.read_bytes()
    Path("hard.parquet").hardlink_to(stored)
    Path("soft.png").symlink_to(stored)
    for command in [
        ["sql", "SELECT 1", "--output", "hard.parquet"],
        ["merge", "other", "--output", "other/data/new.parquet"],
    ]:
        result = cli(*command)
        assert (result.status, "keeps its own files" in result.err) == (2, True)
    with pytest.raises(parlour.BadInput, match="keeps its own files"):
        parlour.report(output="hard.parquet")
    with pytest.raises(parlour.BadInput, match="keeps its own files"):
        parlour.plot("shut_the_box", output="soft.png")
    assert stored.read_bytes() == before
