"""`parlour plot`, and the report's figures of what was swept."""

import re
from pathlib import Path

import pytest

import parlour

MAGIC = {"png": b"\x89PNG", "svg": b"<?xml", "PDF": b"%PDF"}


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    keys = {"workspace": tmp_path_factory.mktemp("swept"), "games": 100}
    rules = {"hand_size": [5, 6, 7], "min_play": [1, 2], "seed": [0, 1]}
    parlour.simulate("the_game", strategy=["simple", "best"], **rules, **keys)
    parlour.simulate("shut_the_box", strategy=["greedy", "random"], **keys)
    return keys["workspace"]


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_line_has_the_stored_figures_with_the_seeds_pooled(swept):
    keys = {"x": "hand_size", "y": "perfect_pct", "series": "min_play", "strategy": "best"}
    figure = parlour.plot("the_game", workspace=swept, **keys)
    stored = parlour.sql(
        "SELECT avg(perfect_pct) AS y FROM the_game_summary WHERE strategy = 'best' "
        "AND min_play = 1 GROUP BY hand_size ORDER BY hand_size",
        workspace=swept,
    )
    [axes] = figure.axes
    assert legend(figure) == ["min_play=1", "min_play=2"]
    assert list(axes.lines[-1].get_xdata()) == [5, 6, 7]
    assert list(axes.lines[-1].get_ydata()) == pytest.approx(list(stored.y))
    assert "2 seeds are pooled" in figure.texts[-1].get_text()


def test_a_key_that_is_not_named_is_drawn_or_refused_but_never_averaged(swept):
    assert len(legend(parlour.plot("the_game", workspace=swept))) == 4
    figure = parlour.plot("the_game", x="hand_size", series="min_play", workspace=swept)
    assert [axes.get_title("left") for axes in figure.axes] == ["simple", "best"]
    with pytest.raises(parlour.BadInput, match=r"also differ in strategy \(simple, best\)"):
        parlour.plot("the_game", x="hand_size", series="min_play", panel="seed", workspace=swept)


def test_a_default_that_follows_the_players_splits_no_line(workspace):
    parlour.simulate("the_game", players=[1, 2, 3], games=10)
    parlour.simulate("the_game", players=3, hand_size=8, games=10)
    lines = parlour.plot("the_game", x="players").axes[0].lines
    assert sorted(len(line.get_xdata()) for line in lines) == [1, 3]


def test_another_name_for_a_game_draws_all_that_was_played_under_it(cli):
    def points(game, **keys):
        return sum(len(line.get_xdata()) for line in parlour.plot(game, **keys).axes[0].lines)

    table = ["seats=reader+odds+odds", "dice=2,3", "games=20"]
    cli("simulate", "perudo", *table, "palifico=true,false")
    assert sorted(legend(parlour.plot("perudo"))) == ["palifico=false", "palifico=true"]
    assert points("perudo") == 4
    cli("simulate", "liars_dice", *table)
    assert (points("perudo"), points("liars_dice"), points("perudo", wild="none")) == (4, 6, 2)
    cli("simulate", "coin_game", "seats=reader+random+random", "coins=1,2", "games=20")
    assert points("spoof") == 2


@pytest.mark.parametrize("ending", MAGIC)
def test_a_heat_map_is_written_in_each_format(cli, swept, ending):
    keys = ["kind=heat", "x=hand_size", "y=min_play", "value=excellent_pct", "--workspace", swept]
    assert cli("plot", "the_game", *keys, "--output", f"map.{ending}").status == 0
    assert Path(f"map.{ending}").read_bytes().startswith(MAGIC[ending])


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("the_game x=hand_sise", 'Did you mean "hand_size"'),
        ("the_game y=perfect", 'Did you mean "perfect_pct"'),
        ("the_game hand_size=9", "They have: 5, 6, 7"),
        ("the_game kind=pie", "lines, heat"),
        ("shut_the_box strategy=greedy", "differ in no key"),
        ("perudo", "no games of perudo are stored"),
    ],
)
def test_a_plot_that_cannot_be_drawn_is_refused(cli, swept, keys, said):
    result = cli("plot", *keys.split(), "--output", "a.png", "--workspace", swept)
    assert (result.status, said in result.err, Path("a.png").exists()) == (2, True, False)


def test_the_report_leads_with_the_swept_keys_and_can_keep_to_one_run(swept, tmp_path):
    def titles(**keys):
        page = parlour.report(
            workspace=swept, output=tmp_path / "page.html", **keys
        ).path.read_text()
        assert "Shown: the first" not in page.partition("The distribution")[0]
        return re.findall("<figure>\n<h3>(.*)</h3>", page)

    everything = titles()
    assert everything[:3] == [
        "Mean cards left by hand_size and min_play",
        "Mean cards left against hand_size",
        "Mean cards left against min_play",
    ]
    assert not any("players" in title for title in everything)
    latest = parlour.sql("SELECT run_id FROM runs ORDER BY started_at", workspace=swept).run_id[1]
    assert titles(run=latest[:8]) == everything[everything.index("Mean score against strategy") :]
    with pytest.raises(parlour.BadInput, match="no runs have an id"):
        titles(run="none")
