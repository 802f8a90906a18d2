import html
import re
from html.parser import HTMLParser

import pytest
from terminal import Session

import parlour
from parlour.base.errors import RunCancelled
from parlour.games.contract.reporting import Chart
from parlour.reports import refresh_report
from parlour.reports.plots import plot_of
from parlour.reports.swept_plots import plots_of_what_was_swept
from parlour.results import read_pooled
from parlour.results.game_catalog import catalog
from parlour.warehouse import Workspace
from parlour.warehouse.connection import connect
from parlour.warehouse.snapshot.queries import reading
from parlour.warehouse.workspace import workspace_at

ODD_NAME = "_<img src=x onerror=f>$\\frac{$中"
PLUG_IN = """\
from parlour.games.shut_the_box import Policy

def rate(choice):
    return choice.shut

def trip(choice):
    raise ValueError("</dd><script>alert(1)</script>\\x1b[2J")

fine, broken = Policy(rate), Policy(trip)
"""


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.source, self.tags, self.links = file.read_text(), set(), []
        self.feed(self.source)
        self.figures = {
            html.unescape(re.search("<h3>(.*)</h3>", figure)[1]): html.unescape(figure)
            for figure in re.findall("<figure>(.*?)</figure>", self.source, re.DOTALL)
        }

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    return Session(capsys, monkeypatch, tmp_path / "results")


def page_of(run):
    assert run("report").status == 0
    return Page(run.workspace / "report.html")


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("full")
    keys = {"workspace": workspace, "workers": 1}
    strategies = ["best", {"name": "simple", "reach": [2, 3, 10]}]
    parlour.simulate("the_game", strategy=strategies, players=[2, 3], games=200, **keys)
    parlour.simulate("shut_the_box", tiles=[8, 9], games=200, **keys)
    timid = {"name": "personality", "aggressiveness": [0.1, 0.3]}
    seats = [["odds", timid], ["odds", "random", "random"], ["odds", "random", "personality"]]
    parlour.simulate("liars_dice", seats=seats, games=200, **keys)
    parlour.solve("kuhn_poker", **keys)
    return workspace


def test_findings_come_first_terms_are_explained_and_the_run_log_is_last(run, full):
    run.workspace = full
    source = page_of(run).source
    sections = re.findall(r'<section id="(\w+)"', source)
    assert (sections[0], sections[-2:]) == ("findings", ["terms", "runs"])
    found = source.partition("</section>")[0]
    assert all(
        f"<p>{game}" in found for game in ("The Game, ", "Shut the Box", "Kuhn poker solved")
    )
    assert "<dt>perfect % (The Game)</dt>" in source
    assert "<p>A team plays the cards 2 to 99" in source


def test_every_figure_is_there_with_its_axes_and_a_query_that_runs(run, full):
    run.workspace = full
    page = page_of(run)
    wanted = {
        "Perfect %, by ruleset and players": "Perfect %",
        "Mean cards left, by ruleset and players": "simple(reach=10)",
        "The distribution of cards left": "players=3",
        "Mean cards left against reach": "players=2",
        "Scores, simulated against exact": "greedy tiles=8",
        "Game lengths, simulated against exact": "exact",
        "Mean score against tiles": "Mean score",
        "The league": "Win % over fair %",
        "Mixed tables": "fair %",
        "Win % against aggressiveness": "aggressiveness",
        "Convergence": "NashConv",
        "Each seat's value": "-0.056",
        "The policy of kuhn_poker players=2": "0: 1|pb",
    }
    for title, label in wanted.items():
        assert f">{label}</text>" in page.figures[title]
        query = re.search("<pre>(.*)</pre>", page.figures[title], re.DOTALL)[1]
        assert len(parlour.sql(query, workspace=full)[["x", "y"]]) > 1
    assert " ±" in page.source.partition("<td>simple")[2]
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not page.tags & {"script", "link", "iframe"}


def test_a_swept_parameter_makes_one_line_through_its_default(full):
    def read(connection):
        return list(plots_of_what_was_swept(read_pooled(connection, "the_game", None)))

    [plot] = reading(workspace_at(full), catalog(), read)
    stored = "FROM the_game_summary WHERE strategy = 'simple' AND players = 2"
    means = parlour.sql(f"{stored} ORDER BY (params ->> '$.strategy.reach')::INT", workspace=full)
    line = [row for row in plot.panels[""] if row["series"] == "players=2"]
    assert len(plot.series) == 2
    assert [row["x"] for row in line] == [2, 3, 10]
    assert [row["y"] for row in line] == pytest.approx(list(means.mean_cards_left))
    assert [row["low"] for row in line] == pytest.approx(list(means.mean_cards_left_ci_low))


def test_users_text_stays_text(run, tmp_path):
    file = tmp_path / f"{ODD_NAME}.py"
    file.write_text(PLUG_IN)
    with pytest.raises(parlour.WorkFailed):
        parlour.simulate(
            "shut_the_box", strategy=[f"{file}:fine", f"{file}:broken"], tiles=[4, 5], games=20,
            workspace=run.workspace, workers=1,
        )  # fmt: skip
    page = page_of(run)
    assert not page.tags & {"script", "img"}
    assert "\x1b" not in page.source
    assert (
        "<script>alert(1)</script>" in html.unescape(page.source).partition("What failed</h2>")[2]
    )
    assert f"{file.name}:fine@" in html.unescape(page.figures["Mean score against tiles"])
    assert "Warning" not in run.err


def test_a_figure_says_what_it_leaves_out():
    sql = "SELECT n // 2 AS series, n % 2 AS x, n AS y FROM range(80) t(n)"
    plot = plot_of(connect(), Chart(title="", kind="lines", sql=sql, x="", y=""))
    assert (plot.series, plot.left_out) == (list("01234567"), ["8 of 40 series"])


@pytest.mark.slow
def test_two_thousand_configurations_fit(run):
    keys = {"strategy": "simple", "strategy.reach": range(100), "players": range(1, 6)}
    parlour.simulate("the_game", seed=range(4), games=50, workspace=run.workspace, **keys)
    page = page_of(run)
    assert page.source.count("<tr><td>simple") >= 2000
    assert len(page.source.encode()) < 5_000_000
    assert "8 of 400 series" in page.figures["Mean cards left, by ruleset and players"]


def test_an_empty_workspace(run, tmp_path):
    assert run("report", "--output", tmp_path / "page.html").status == 0
    assert not run.workspace.exists()
    page = Page(tmp_path / "page.html")
    assert "There are no current results" in page.source
    assert not page.tags & {"svg", "table"}
    assert "no folder" in run("report", "--output", tmp_path / "missing" / "page.html").err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "refreshed"), [(parlour.WorkFailed, True), (RunCancelled, False)]
)
def test_which_endings_refresh_the_report(servers, workspace, monkeypatch, ending, refreshed):
    def fail(*_, **__):
        raise ending("the end")

    monkeypatch.setattr("parlour.flows.execution.pools.dask_pool.DaskPool.check", fail)
    with pytest.raises(ending, match="the end"):
        parlour.run({"simulate": {"game": "shut_the_box"}})
    assert (workspace / "report.html").exists() == refreshed


@pytest.mark.slow
def test_run_refreshes_the_report_and_survives_its_failure(run, prefect, tmp_path):
    parlour.simulate("shut_the_box", games=10, workspace=run.workspace, workers=1)
    sweep, report = tmp_path / "night.toml", run.workspace / "report.html"
    sweep.write_text('name = "<b>"\n[[simulate]]\ngame = "shut_the_box"\ngames = 10')
    assert f"Report: {report}" in run("run", sweep).out
    assert report.read_text().count("<td>&lt;b&gt;") == 1
    report.unlink()
    report.mkdir()
    assert run("run", sweep).status == 0
    assert "Warning: The report could not be written" in run.err


def test_a_failure_that_has_no_words_is_given_some(tmp_path, monkeypatch):
    def fail(_workspace):
        raise RuntimeError

    monkeypatch.setattr("parlour.reports.page.write_report", fail)
    refresh_report(Workspace(tmp_path, (warnings := []).append))
    assert re.match(r"The report could not be written: .*RuntimeError", warnings[0])


def test_a_report_that_cannot_be_stored_leaves_the_old_one(run, monkeypatch):
    report = run.workspace / "report.html"
    before = page_of(run).source

    def replace(old, new):
        if new == report:
            raise OSError("No space left")
        old.rename(new)

    monkeypatch.setattr("pathlib.Path.replace", replace)
    assert run("report").status == 1
    assert report.read_text() == before
    assert not list(run.workspace.glob(".*.partial"))
