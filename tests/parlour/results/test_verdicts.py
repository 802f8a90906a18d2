import numpy as np
import pytest
from scipy import stats
from stored import last_run, rows, value

import parlour

pytestmark = pytest.mark.usefixtures("workspace")


def test_compare_is_the_paired_t_interval_of_b_minus_a(cli):
    command = ["compare", "the_game", "simple", "best", "players=2,3", "games=2000"]
    found = cli(*command, "--format", "json").rows
    assert [(row["players"], row["pairs"]) for row in found] == [(2, 2000), (3, 2000)]
    for row in found:
        query = "FROM the_game_games WHERE config_id = '{}' ORDER BY game_index"
        a, b = (
            parlour.sql(query.format(row[side])).cards_left for side in ("config_a", "config_b")
        )
        interval = stats.ttest_rel(b, a).confidence_interval()
        assert row["difference"] == pytest.approx((b - a).mean())
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(interval))
    said = f"best leaves {-found[0]['difference']:.1f} fewer cards, ±0."
    assert said in cli(*command).out
    macro = f"SELECT difference FROM compare('{row['config_a']}', '{row['config_b']}')"
    assert value(macro) == pytest.approx(row["difference"])


def test_compare_says_when_nothing_is_shown(cli):
    result = cli("compare", "the_game", "best", "best(reach=5)", "games=30")
    assert "No difference shown at this sample size" in result.out
    assert "30 pairs" in result.out


def test_a_parameter_axis_moves_both_sides_together():
    found = parlour.compare("the_game", "simple", "best", games=50, **{"strategy.reach": [1, 2]})
    assert found.a.tolist() == ["simple(reach=1) players=4", "simple(reach=2) players=4"]
    assert found.b.tolist() == ["best(reach=1) players=4", "best(reach=2) players=4"]


def test_rivals_are_compared_in_one_seat_against_the_same_table():
    [row] = parlour.compare("liars_dice", "odds", "inference", players=3, games=3000).itertuples()
    assert row.mean_a == pytest.approx(100 / 3, abs=3)
    assert row.ci_low > 10
    [row] = parlour.compare(
        "liars_dice", "odds", "inference", against="random", games=9
    ).itertuples()
    assert (row.a, row.b) == ("odds+3×random players=4", "inference+3×random players=4")


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["mean_score", "shut_pct"])
def test_the_interval_covers_the_true_difference_about_95_times_in_100(metric):
    """Shut the Box is solved exactly, so the truth is known."""
    found = parlour.compare(
        "shut_the_box", "shortest", "random", seed=range(1, 401), games=400, metric=metric
    )
    exact = dict(rows(f"SELECT strategy, exact_{metric} FROM shut_the_box_summary"))
    truth = exact["random"] - exact["shortest"]
    assert 0.92 <= np.mean((found.ci_low <= truth) & (truth <= found.ci_high)) <= 0.98


@pytest.mark.slow
def test_tune_stores_its_trials_resumes_and_scores_the_winner_on_fresh_deals(processes, prefect):
    def tune(trials, *more):
        keys = ["strategy.reach=0..12", "strategy.hold_pairs=true,false", "players=2", "games=2k"]
        process = processes.parlour(
            "tune", "the_game", "simple(reach=12)", *keys, f"trials={trials}", *more
        )
        process.ends_with(0)
        return process.output

    tune(6)
    output = tune(14)
    assert "6 trials of this search are stored already" in output
    assert "The winner is better" in output
    assert last_run("games_played") <= (8 + 2) * 2000
    assert rows("SELECT DISTINCT seed FROM trials") == [(0,)]
    assert rows("SELECT DISTINCT seed FROM the_game_summary") == [(1,)]

    tune(14, "--workspace", "unbroken", "--workers", "1")
    trials = "SELECT trial, label, value FROM trials"
    assert rows(trials) == rows(trials, "unbroken")
    assert [trial for trial, *_ in rows(trials)] == list(range(14))
    _, label, best = min(rows(trials), key=lambda trial: trial[2])
    assert f"Winner: {label}" in output
    replayed = parlour.simulate("the_game", strategy=label, players=2, games=2000)
    assert replayed.mean_cards_left[0] == pytest.approx(best)


def test_whole_tables_of_rivals_are_judged_by_their_first_seats(cli):
    said = cli("compare", "liars_dice", "odds+odds", "inference+odds", "games=500").out
    assert "inference+odds is better" in said
    assert "the same size" in cli("compare", "liars_dice", "odds+odds", "odds+odds+reader").err


def test_the_macro_gives_the_commands_verdict_on_rivals(cli):
    [row] = cli("compare", "liars_dice", "odds", "inference", "games=300", "--format", "json").rows
    [found] = parlour.sql(f"FROM compare('{row['config_a']}', '{row['config_b']}')").itertuples()
    assert (found.metric, found.ci_low > 0) == ("first_seat_win_pct", True)
    assert (found.difference, found.ci_low) == pytest.approx((row["difference"], row["ci_low"]))


def test_a_given_metric_is_the_one_judged(cli):
    keys = ["games=50", "metric=win_pct", "--format", "json"]
    result = cli("compare", "liars_dice", "odds", "inference", *keys)
    assert [(row["metric"], row["mean_a"]) for row in result.rows] == [("win_pct", 100)]
    assert "first_seat_win_pct judges the first seat alone" in result.err
