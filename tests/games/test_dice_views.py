"""The two dice games through the whole pipeline: their views, starters and examples."""

import itertools
import tomllib
from pathlib import Path

import numpy as np
import pytest
from shut_the_box_twin import histories
from tables import play

import parlour
from parlour.games.compiler.seats import Player
from parlour.games.contract.registry import simulation_of
from parlour.tasks.checks.conformance import check_conformance
from parlour.tasks.plugins.sources import Plugin

ROOT = Path(__file__).parents[2]
SEATS = ["inference", "odds", "inference", "random"]
BOX_PLUG_INS = ["examples/shut_the_box_hoarder.py:hoarder", "games/shut_the_box/starter.py:mine"]
BOTS = ["examples/liars_dice_listener.py:listener", "games/liars_dice/starter.py:mine"]
BIG_BOX = {"tiles": 16, "sides": 8}


@pytest.fixture(scope="module")
def sql(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("dice")
    parlour.simulate("liars_dice", seats=[SEATS], games=3000, workspace=workspace)
    parlour.simulate("shut_the_box", strategy="longest", games=300, workspace=workspace, **BIG_BOX)
    strategies = ["greedy", "optimal_score", "optimal_shut"]
    parlour.simulate("shut_the_box", strategy=strategies, games=300, workspace=workspace)
    return lambda query: parlour.sql(query, workspace=workspace)


def test_stored_histories_are_the_ones_played_and_replay_to_their_scores(sql):
    stored = sql("""
        SELECT score, tile_history FROM shut_the_box_games JOIN shut_the_box_summary
        USING (config_id) WHERE tiles = 16 ORDER BY game_index
    """)
    found = [[list(tiles) for tiles in history] for history in stored.tile_history]
    assert found == list(histories(play("shut_the_box", "longest", 300, **BIG_BOX)))
    assert [136 - sum(map(sum, history)) for history in found] == stored.score.tolist()


def test_exact_means_are_summed_in_one_order_so_that_every_bit_repeats(sql):
    terms = sql("SELECT *, value * probability AS term FROM exact_distributions ORDER BY value")
    for row in sql("FROM shut_the_box_summary").itertuples():
        own = terms[terms.config_id == row.config_id]
        means = {metric: each.term.cumsum().iloc[-1] for metric, each in own.groupby("metric")}
        assert (row.exact_mean_score, row.exact_mean_turns) == (means["score"], means["turns"])


def test_the_summary_shows_the_distance_from_the_optimum(sql):
    rows = sql("FROM shut_the_box_summary WHERE tiles = 9").set_index("strategy")
    greedy = rows.loc["greedy"]
    assert greedy.exact_mean_score == pytest.approx(11.2325276812, abs=1e-9)
    assert greedy.exact_shut_pct == pytest.approx(7.5772027999, abs=1e-9)
    assert greedy.score_gap == pytest.approx(11.2325276812 - 11.0092085932, abs=1e-9)
    assert greedy.shut_gap_pct == pytest.approx(9.7613716170 - 7.5772027999, abs=1e-9)
    assert rows.score_gap["optimal_score"] == rows.shut_gap_pct["optimal_shut"] == 0


def test_the_summary_has_a_row_for_each_strategy_at_the_table(sql):
    rows = sql("FROM liars_dice_summary ORDER BY first_seat")
    winners = np.array(SEATS)[sql("FROM liars_dice_games").winner]
    assert rows.strategy.tolist() == ["inference", "odds", "random"]
    assert rows.fair_pct.tolist() == [50, 25, 25]
    wins = [100 * (winners == name).mean() for name in rows.strategy]
    assert rows.win_pct.tolist() == pytest.approx(wins)
    assert ((rows.win_pct_ci_low <= rows.win_pct) & (rows.win_pct <= rows.win_pct_ci_high)).all()


@pytest.mark.parametrize(
    ("rate", "hits", "tries"),
    [("false_bid_pct", "false_bids", "bids"), ("right_call_pct", "right_calls", "calls")],
)
def test_a_rates_interval_is_as_wide_as_resampling_whole_games_says(rate, hits, tries, sql):
    played = play("liars_dice", SEATS, 3000)
    samples = np.random.default_rng(0).integers(3000, size=(1000, 3000))
    for _, row in sql("FROM liars_dice_summary").iterrows():
        hit, tried = played[f"{hits}_{row.first_seat}"], played[f"{tries}_{row.first_seat}"]
        assert row[rate] == pytest.approx(100 * hit.sum() / tried.sum())
        spread = np.std(100 * hit[samples].sum(axis=1) / tried[samples].sum(axis=1))
        width = row[f"{rate}_ci_high"] - row[f"{rate}_ci_low"]
        assert width == pytest.approx(2 * 1.96 * spread, rel=0.07)


@pytest.mark.slow
@pytest.mark.parametrize("plug_in", BOX_PLUG_INS)
def test_shut_the_box_plug_ins_get_exact_figures(plug_in, tmp_path):
    parlour.simulate("shut_the_box", strategy=str(ROOT / plug_in), games=100, workspace=tmp_path)
    (gap,) = parlour.sql("FROM shut_the_box_summary", workspace=tmp_path).score_gap
    assert 0 < gap < 1


@pytest.mark.slow
@pytest.mark.parametrize("plug_in", BOTS)
def test_liars_dice_plug_ins_beat_personalities(plug_in, tmp_path):
    seats = [[str(ROOT / plug_in), "personality", "personality"]]
    parlour.simulate("liars_dice", seats=seats, games=1000, workspace=tmp_path)
    rows = parlour.sql("FROM liars_dice_summary WHERE first_seat = 0", workspace=tmp_path)
    assert rows.strategy[0].endswith(Path(plug_in).name)
    assert rows.win_pct_ci_low[0] > rows.fair_pct[0]


@pytest.mark.parametrize(
    ("game", "plug_in"),
    [("shut_the_box", each) for each in BOX_PLUG_INS] + [("liars_dice", each) for each in BOTS],
)
def test_plug_ins_compile_and_conform(game, plug_in):
    file, name = plug_in.split(":")
    source, rules = Plugin.read(ROOT / file), simulation_of(game).rules()
    players = [Player(name, source.strategy(name), origin=source.plugin_id)] * rules.seat_count
    result = check_conformance(game, rules, players, seconds=0.05)
    assert [check for check in result.checks if not check.passed] == []


def test_the_league_holds_every_pairing_of_the_rules_of_thumb():
    sweep = tomllib.loads((ROOT / "parlour/sweeps/dice-league.toml").read_text())
    bots = simulation_of("liars_dice").strategies().keys() - {
        "solved",
        "learned",
        "card",
        "searcher",
    }
    pairs = list(itertools.permutations(bots, 2))
    assert sorted(seats for block in sweep["simulate"] for seats in block["seats"]) == sorted(
        [one] + [rest] * (players - 1) for one, rest in pairs for players in (2, 4, 6, 12)
    )
