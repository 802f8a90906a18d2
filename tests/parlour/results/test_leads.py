"""Leads are paired where deals are shared, and exact where the figures are."""

from pathlib import Path

import pytest
from scipy import stats
from stored import rows, value

import parlour


def said(cli, command):
    result = cli(*command.split())
    assert result.status == 0, result.err
    return " ".join(result.out.split())


def test_an_effect_is_paired_over_all_settings_of_the_other_keys(cli):
    table = "seats=reader+odds+odds+odds palifico=true,false calza=true,false dice=3,5"
    text = said(cli, f"simulate perudo {table} games=2k")
    by_deal = parlour.sql("""
        SELECT avg(if(palifico, -200, 200) * won) AS difference
        FROM liars_dice_games JOIN liars_dice_summary USING (config_id)
        WHERE first_seat = 0 GROUP BY game_index
    """).difference
    low, high = stats.ttest_1samp(by_deal, 0).confidence_interval()
    amount = f"{by_deal.mean():.1f} ±{(high - low) / 2:.1f}"
    assert amount == "3.5 ±1.3"
    assert f"With palifico=false, the first seat's strategy wins {amount} percentage" in text


@pytest.mark.parametrize("kept", [0, 30, 3000])
def test_a_lead_is_that_of_all_games_however_few_are_kept(cli, kept):
    text = said(cli, f"simulate the_game strategy=simple,best games=6000 keep_games={kept}")
    gap = value("SELECT max(mean_cards_left) - min(mean_cards_left) FROM the_game_summary")
    assert f"It leaves {gap:.1f} ±" in text


def test_only_the_seeds_that_both_played_are_paired(cli):
    said(cli, "simulate the_game strategy=best empty_hand=sits_out seed=0,1 games=300")
    said(cli, "simulate the_game strategy=best empty_hand=ends_game seed=1,2 games=200")
    ids = rows("SELECT config_id FROM the_game_summary WHERE seed = 1 ORDER BY games DESC")
    gap = value(f"SELECT difference FROM compare('{ids[0][0]}', '{ids[1][0]}')")
    assert f"With empty_hand=sits_out, play leaves {gap:.1f} ±" in said(cli, "summary")


def test_news_pairs_the_games_too(cli):
    close = "simulate the_game strategy=best_signals strategy.endgame_reach=5,8"
    said(cli, f"{close} games=20")
    assert "now has a clear lead" in said(cli, f"{close} games=8k")
    (first, one), (second, other) = rows(
        "SELECT mean_cards_left, mean_cards_left_ci_high - mean_cards_left FROM the_game_summary"
    )
    assert abs(first - second) < 3.3 / 1.96 * (one**2 + other**2) ** 0.5


def test_exact_figures_decide_a_lead_that_the_games_have_the_wrong_way_round(cli):
    text = said(cli, "simulate shut_the_box strategy=optimal_shut,optimal_score games=20")
    played, exact = (
        dict(rows(f"SELECT strategy, {column} FROM shut_the_box_summary"))
        for column in ("mean_score", "exact_mean_score")
    )
    assert played["optimal_shut"] < played["optimal_score"]
    gap = exact["optimal_shut"] - exact["optimal_score"]
    assert "optimal_score comes first of 2" in text
    assert f"It leaves exactly {gap:.4f} fewer points open than the next, optimal_shut." in text
    more = "simulate shut_the_box strategy=optimal_shut,random,greedy"
    said(cli, "simulate shut_the_box strategy=random,greedy games=3 seed=1")
    assert "optimal_shut has taken the lead from greedy" in said(cli, f"{more} games=3 seed=1")


def test_an_effect_is_exact_where_the_figures_are(cli):
    text = said(cli, "simulate shut_the_box strategy=greedy tiles=8,9 games=2")
    gap = value("SELECT max(exact_mean_score) - min(exact_mean_score) FROM shut_the_box_summary")
    assert f"play leaves exactly {gap:.3f} fewer points open than with tiles=9" in text


def test_compare_goes_by_the_exact_difference_where_the_games_do_not_show_it(cli):
    command = "compare shut_the_box optimal_shut optimal_score games=20"
    [row] = cli(*command.split(), "--format=json").rows
    exact = "SELECT min(exact_mean_score) - max(exact_mean_score) FROM shut_the_box_summary"
    assert row["difference"] > 0 > row["exact_difference"] == pytest.approx(value(exact))
    text = said(cli, command)
    assert f"optimal_score leaves exactly {-value(exact):.4f} fewer points open" in text
    assert text.endswith("optimal_score is better.")


def test_a_tournament_is_ranked_by_exact_figures(cli):
    text = said(cli, "tournament shut_the_box optimal_shut optimal_score greedy games=20")
    exact = rows("SELECT strategy, exact_mean_score FROM shut_the_box_summary ORDER BY 2")
    assert rows("SELECT strategy, rating, tied_with_next, is_exact FROM standings") == [
        (name, pytest.approx(figure), False, True) for name, figure in exact
    ]
    assert f"It leads optimal_shut by exactly {exact[1][1] - exact[0][1]:.4f} in mean" in text
    same = said(cli, "tournament shut_the_box optimal_shut optimal_score tiles=2 precision=1e-9")
    assert ("in an exact tie with" in same, "sample size" in same) == (True, False)
    assert value("SELECT max(deals) FROM standings") == 1024


def test_a_tournament_of_payoffs_is_exact_too(cli):
    said(cli, "tournament kuhn_poker random solved games=2")
    won = "SELECT avg(exact_mean_payoff) FROM kuhn_poker_summary WHERE strategy = 'solved'"
    assert rows("SELECT rating, tied_with_next FROM standings WHERE strategy <> 'random'") == [
        (pytest.approx(value(won)), False)
    ]
    text = said(cli, "simulate kuhn_poker seats=solved+random games=2")
    assert f"has a mean payoff of exactly {value(won):.4g} at the table" in text


def test_a_parameter_that_is_named_as_an_option_is_not_taken_for_it(cli):
    Path("mine.py").write_text(
        "from parlour.games.liars_dice import *\n"
        "def doubt(view, a: int = 0, players: int = 0, b: int = 0):\n"
        "    return CALL if view.last.quantity else Bid(1, 2)\n"
        "mine = Bot(doubt)\n"
    )
    shown = cli("simulate", "perudo", "seats=mine.py:mine(a=1, players=9, b=1)+odds", "games=20")
    assert "(a=1, players=9, b=1)+odds Perudo " in shown.out
    assert "Perudo, players=2: " in shown.out
