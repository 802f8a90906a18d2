"""The lab's pages, through a real server."""

import html
import re
from pathlib import Path

import pytest
from processes import Processes, wait_for
from served import DESKTOP, PHONE, Served, check_page, signed_in
from stored import rows, value

import parlour

pytestmark = pytest.mark.slow

MARKUP = "<b>bold"
PLUGIN = """
from parlour.games import Agent
first = Agent(lambda view, moves, rng: moves[0])
def fail(view, moves, rng):
    raise ValueError("<b>bold")
failing = Agent(fail)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A server of a workspace with several kinds of result, which offers one of two plug-ins."""
    folder = tmp_path_factory.mktemp("lab")
    with pytest.MonkeyPatch.context() as patch, Processes(folder) as processes:
        patch.chdir(folder)
        patch.setenv("PARLOUR_WORKSPACE", str(folder / "results"))
        strategy = {"name": "simple", "reach": list(range(1, 19))}
        parlour.simulate("the_game", strategy=strategy, players=[2, 3, 4], games=40)
        parlour.tournament("shut_the_box", strategy=["random", "greedy"], games=100)
        parlour.solve("kuhn_poker", iterations=50, target=0)
        Path("offered.py").write_text(PLUGIN)
        Path("stored.py").write_text(f"{PLUGIN}# Another.\n")
        plugged = ["offered.py:first", "stored.py:first", "offered.py:failing"]
        with pytest.raises(parlour.WorkFailed):
            parlour.simulate("shut_the_box", strategy=plugged, games=3)
        yield Served(processes, "--strategy", "offered.py:first")


def id_of(label):
    return value(f"SELECT config_id FROM configs WHERE starts_with(label, '{label}')")


def text_of(response, status=200):
    assert response.status_code == status, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def labels_in(response):
    return re.findall(r'<a href="/configurations/\w+">(.*?)</a>', response.text)


def test_home_and_a_runs_page_say_what_failed_and_keep_it_text(lab):
    run_id = value("SELECT run_id FROM runs WHERE status = 'failed'")
    for path in ("/", f"/runs/{run_id[:8]}"):
        response = lab.get(path)
        assert f"raised ValueError: {MARKUP}" in text_of(response)
        assert MARKUP not in response.text
    assert f'href="/runs/{run_id}"' in lab.get("/runs").text


def test_the_table_is_filtered_sorted_and_cut_into_pages(lab):
    means = dict(rows("SELECT label, mean_cards_left FROM the_game_summary"))
    first, second = (lab.get("/results/the_game", sort="-mean_cards_left", page=n) for n in (1, 9))
    assert [len(labels_in(each)) for each in (first, second)] == [50, 4]
    shown = [means[label] for label in labels_in(first) + labels_in(second)]
    assert shown == sorted(means.values(), reverse=True)
    picked = lab.get("/results/the_game", **{"only.players": 3, "find": "REACH=1"})
    expected = rows("SELECT label FROM configs WHERE label LIKE '%reach=1%players=3'")
    assert sorted(labels_in(picked)) == sorted(label for (label,) in expected)
    assert "With simple players=3" in text_of(picked)


def test_a_chart_that_cannot_be_drawn_leaves_the_table(lab):
    response = lab.get("/results/the_game", x="players", series="players")
    assert "must each name another key" in text_of(response)
    assert labels_in(response)
    endless = lab.get("/results/the_game", **{"only.players": f"5..{10**14}"})
    assert "no stored result has players" in text_of(endless)
    heat = lab.get("/results/the_game", x="players", down="strategy.reach", y="perfect_pct")
    assert "Perfect % by players and reach" in text_of(heat)


def test_a_games_page_has_only_its_own_results_in_the_reports_words(lab):
    assert "Head to head" in text_of(lab.get("/results/shut_the_box/tournaments"))
    solves = text_of(lab.get("/results/kuhn_poker"))
    assert "Convergence" in solves
    assert "Head to head" not in solves
    assert "Kuhn poker solved, players=2: with best play" in solves


def test_the_worst_game_leads_to_the_replay_of_that_game(lab):
    config_id = id_of("simple(reach=1) players=2")
    its = f"FROM the_game_games WHERE config_id = '{config_id}'"
    worst = value(f"SELECT max(cards_left) {its}")
    listed = lab.get(f"/configurations/{config_id}").text.partition("Worst games")[2]
    number = re.search(r"replay\?game=(\d+)", listed)[1]
    ended = lab.get(f"/configurations/{config_id}/replay", game=number, step=10**6)
    assert f"Matches the stored result: cards_left = {worst}" in text_of(ended)


def test_only_a_plugin_on_the_command_line_is_replayed(lab):
    def replay(label):
        return lab.get(f"/configurations/{id_of(label)}/replay", step=999)

    assert "Matches the stored result" in text_of(replay("offered.py:first"))
    assert f"raised ValueError: {MARKUP}" in text_of(replay("offered.py:failing"))
    assert "needs code that is stored" in text_of(replay("stored.py:first"), 400)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/results/stored.py", 404, "unknown game with results"),
        ("/results/the_game/solves", 404, "unknown kind of result"),
        ("/results/the_game?sort=nothing", 400, "unknown column to sort by"),
        ("/results/the_game?page=two", 400, "page"),
        ("/runs/zz", 404, "begins the ids of 0 runs"),
        ("/configurations/it's", 404, "no configuration"),
        ("/sql/download?q=SELECT+1&format=exe", 400, "unknown format"),
        ("/nowhere", 404, "no page"),
    ],
)
def test_a_wrong_address_gets_a_page_that_names_the_cause(lab, path, status, words):
    assert words in text_of(lab.get(path), status)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("FROM read_text('offered.py')", "can open no file"),
        ("FROM read_text('{root}/format.json')", "can open no file"),
        ("FROM read_text('{root}/data/../format.json')", "can open no file"),
        ("FROM glob('*')", "can open no file"),
        ("FROM glob('{root}/data/*/*')", "can open no file"),
        ("EXPLAIN ANALYZE FROM '{root}/data/configs/*.parquet'", "can open no file"),
        ("FROM read_blob('{root}/warehouse.duckdb')", "can open no file"),
        ("COPY (SELECT 1) TO '{root}/data/made.csv'", "read-only"),
        ("WITH x AS (COPY (SELECT 1) TO '{root}/data/made.csv') FROM x", "Error|read-only|no file"),
        ("CALL enable_logging(storage = 'file', storage_path = '{root}/data/made.csv')", "Error"),
        ("SET enable_external_access = true", "read-only"),
    ],
)
def test_a_query_reaches_no_file(lab, query, words):
    root = Path("results").absolute()
    response = lab.get("/sql", q=query.format(root=root))
    assert re.search(words, response.text.partition('role="alert"')[2].partition("</div>")[0])
    assert not (root / "data" / "made.csv").exists()


def test_a_download_has_every_row_of_a_view_that_is_kept_in_files(lab):
    query = "SELECT game_index, '=1' AS formula FROM the_game_games ORDER BY 1"
    assert "The first 1,000 rows" in text_of(lab.get("/sql", q=query))
    lines = lab.get("/sql/download", q=query).text.splitlines()
    assert (len(lines), lines[1]) == (1 + 54 * 40, "0,'=1")


def test_every_page_is_sound_on_a_phone_and_a_desktop(lab, browser):
    config_id, run_id = id_of("simple(reach=1) players=2"), value("SELECT min(run_id) FROM runs")
    paths = ["/", f"/runs/{run_id}", "/results", "/results/the_game", "/results/kuhn_poker"]
    paths += [
        f"/configurations/{config_id}",
        f"/configurations/{config_id}/replay",
        "/sql?q=FROM+runs",
    ]
    for size, scheme, own in [(PHONE, "dark", paths), (DESKTOP, "light", paths[3::4])]:
        with signed_in(browser, lab, size, scheme) as page:
            for path in own:
                assert lab.get(path).status_code == 200
                page.goto(path)
                check_page(page)


def test_a_visitor_draws_a_chart_steps_through_a_game_and_mends_a_query(lab, browser):
    from playwright.sync_api import expect

    with signed_in(browser, lab, DESKTOP, path="/results/the_game") as page:
        page.get_by_label("Across").select_option("players")
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_role("heading", name="Mean cards left against players")).to_be_visible()
        assert page.url.endswith("/results/the_game?y=mean_cards_left&x=players#chart")
        page.locator("#rows td a").first.click()
        page.get_by_role("link", name=re.compile(r"Game \d")).first.click()
        expect(page.get_by_text("Step 1 of")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("ArrowRight")
        expect(page.locator(".log li")).to_have_count(2)

        page.goto("/sql")
        page.get_by_label("A query").fill("-- Mine 🎲\nSELECT label,\n  gams FROM configs;")
        page.keyboard.press("Control+Enter")
        expect(page.locator("mark")).to_have_text("gams")
        page.wait_for_load_state()
        page.keyboard.type("1 AS ")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("columnheader", name="gams")).to_be_visible()
        assert page.locator("textarea").input_value().endswith("  1 AS gams FROM configs;")


def test_an_empty_lab_says_what_to_run_and_follows_a_run_as_it_goes(served, browser, processes):
    from playwright.sync_api import expect

    with signed_in(browser, served) as page:
        expect(page.get_by_text("parlour run baseline")).to_be_visible()
        assert (
            f"run baseline --workspace {Path('results').absolute()}" in served.get("/results").text
        )
        assert not Path("results").exists()
        run = processes.parlour(
            "simulate", "the_game", "players=2,3", "games=10000m", "keep_games=0"
        )
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_id = wait_for(lambda: rows("SELECT run_id FROM runs"))[0][0]
        assert "running" in text_of(served.get(f"/runs/{run_id}"))
        assert "<td>running" in served.get("/sql", q="SELECT status FROM runs").text
        run.kill()
        expect(page.get_by_text("Its process died.")).to_be_visible()
