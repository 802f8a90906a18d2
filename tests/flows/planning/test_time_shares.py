"""A run whose time is shared between unlimited work and the games that wait for it, or is short."""

import pytest
from stored import last_run, rows, value

import parlour
from parlour.flows.execution import plan_sweep, run_in_threads, run_options
from parlour.flows.planning import Plan, stops_for_awaited
from parlour.tasks.sweeps import sweep_at
from parlour.tasks.tournaments.result_rows import Rated
from parlour.warehouse import workspace_at

pytestmark = [pytest.mark.usefixtures("workspace"), pytest.mark.xdist_group("learning")]
RULES = {"game": "liars_dice", "dice": 2, "faces": 4}
LEAGUE = {**RULES, "strategy": ["learned", "odds"], "games": 1000}
KUHN = {"game": "kuhn_poker"}
CURRENT = "SELECT DISTINCT deals, is_cut_short FROM standings WHERE is_current"


def night(stop_after=None, **blocks):
    sweep = sweep_at({"name": "night", **blocks}, stop_after)
    outcome = run_in_threads(sweep, run_options(None))
    outcome.raise_any_error()
    return outcome


@pytest.fixture
def short_first_half(monkeypatch):
    """Stops awaited work at once, so that a test need not wait for half of a long run."""
    monkeypatch.setattr("parlour.flows.planning.time_shares._LEAST_SHARE", 1 - 1e-4)
    monkeypatch.setattr("parlour.flows.planning.time_shares._MOST_SHARE", 1 - 1e-4)


@pytest.mark.usefixtures("short_first_half")
def test_an_unlimited_training_leaves_time_for_the_tournament():
    for _ in range(2):
        night("10m", train={**RULES, "games": "unlimited"}, tournament=LEAGUE)
        assert rows(CURRENT) == [(1000, False)]
        assert (last_run("progress_pct"), last_run("short_of_budget")) == (100, 0)
    assert value("SELECT count(DISTINCT tournament_id) FROM standings") == 2


@pytest.mark.usefixtures("short_first_half")
def test_an_unlimited_solve_leaves_time_for_the_games():
    solve = {"game": "kuhn_poker", "iterations": "unlimited", "target": 0}
    night("10m", solve=solve, simulate={"game": "kuhn_poker", "strategy": "solved", "games": 1000})
    assert rows("SELECT games, is_current FROM configs WHERE kind = 'simulate'") == [(1000, True)]


def test_the_waiting_games_get_half_the_time_unless_they_are_known_to_need_less():
    def stop(**blocks):
        sweep = sweep_at({"train": {**RULES, "games": "unlimited"}, **blocks}, "10h")
        return [s / 3600 for s in stops_for_awaited(Plan(sweep, workspace_at(None))).values()]

    assert stop() == stop(tournament={**LEAGUE, "strategy": ["reader", "odds"]}) == []
    assert stop(tournament=LEAGUE) == [5]
    night(tournament=LEAGUE)
    assert stop(tournament=LEAGUE) == [9]
    assert stop(tournament={**LEAGUE, "games": "unlimited"}) == [5]
    assert stop(tournament=LEAGUE, simulate={"game": "the_game", "games": "unlimited"}) == [5]


def test_games_that_would_wait_for_ever_are_refused():
    sweep = sweep_at({"train": {**RULES, "games": "unlimited"}, "tournament": LEAGUE})
    with pytest.raises(parlour.BadInput, match="the games that wait for it would never be played"):
        plan_sweep(sweep, run_options(None))


def test_standings_that_are_cut_short_replace_none_and_make_no_news(cli):
    night(tournament=LEAGUE)
    [full] = rows("SELECT DISTINCT tournament_id FROM standings")
    for _ in range(2):
        outcome = night(
            "0.001s", train={**RULES, "games": "1b"}, tournament=LEAGUE | {"games": "1m"}
        )
        assert rows("SELECT bool_and(is_cut_short) FROM standings WHERE NOT is_current") == [
            (True,)
        ]
        assert rows(CURRENT) == [(1000, False)]
        assert not outcome.news
    assert (last_run("progress_pct") < 10, last_run("short_of_budget")) == (True, 3)
    said = cli("status").out
    assert (said.count("100%"), said.count("Time ran out with 3 short")) == (1, 1)
    assert cli("prune", "--yes").status == 0
    assert rows("SELECT DISTINCT tournament_id FROM standings WHERE is_current") == [full]

    night(tournament=LEAGUE | {"games": 500})
    assert rows(CURRENT) == [(500, False)]


def test_a_precision_that_was_not_reached_shows_as_short():
    parlour.simulate("shut_the_box", precision=1e-9, stop_after="0.001s")
    assert (last_run("progress_pct"), last_run("short_of_budget")) == (0, 1)


def test_an_unlimited_training_of_a_counter_leaves_time_for_its_games():
    table = {**RULES, "players": 3}
    blocks = {
        "train": {**table, "against": "odds", "games": "unlimited"},
        "exploit": {**table, "strategy": "odds"},
    }
    plan = Plan(sweep_at(blocks, "10h"), workspace_at(None))
    assert list(stops_for_awaited(plan).values()) == [5 * 3600]
    with pytest.raises(parlour.BadInput, match="would never be played"):
        plan_sweep(sweep_at(blocks), run_options(None))


def test_the_most_deals_since_the_last_full_standings_stay_current(monkeypatch):
    nights = [(400, False, 400), (100, False, 100), (300, True, 300), (200, True, 300)]
    rows_of = Rated.rows
    for number, (deals, is_short, current) in enumerate([*nights, (50, True, 300)], 1):
        monkeypatch.setattr(
            Rated, "rows", lambda r, run, short=is_short, **_: rows_of(r, run, is_cut_short=short)
        )
        night(
            solve={**KUHN, "algorithm": "cfr_plus", "iterations": 10_000 * number, "target": 0},
            tournament={**KUHN, "strategy": ["solved", "random"], "games": deals},
        )
        assert rows("SELECT DISTINCT deals FROM standings WHERE is_current") == [(current,)]
