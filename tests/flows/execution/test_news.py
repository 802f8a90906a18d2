import gc
import math
from dataclasses import replace

import numpy as np
import pytest
from stored import rows, value, write_sweep

import parlour
from parlour.flows.execution.news import Note, of_race
from parlour.tasks import RISK, Lead, Race

CLEAR, UNCLEAR = Lead(10, 1, 1000), Lead(2.5, 1, 1000)
RACE = Race(key="k", title="T", names=["a", "b"], leads=[CLEAR], lead_in_words="10", newcomers=[])


def said(earlier, **changed):
    notes = of_race(replace(RACE, **changed), Note("s", earlier), RISK)
    return [(note.state, note.text) for note in notes]


def test_each_change_of_a_race_is_worded_once():
    assert said("") == [("a", "T: a now has a clear lead. It is ahead of b by 10.")]
    assert said("b") == [("a", "T: a has taken the lead from b. It is ahead of b by 10.")]
    assert said("a") == said("a", leads=[UNCLEAR]) == said("", leads=[UNCLEAR]) == []
    assert said("", newcomers=["a", "b"]) == [("a", None)]
    assert said("a", leads=[UNCLEAR], newcomers=["b"]) == [
        ("", "T: new among 2: b (2nd)."),
        ("", "T: a no longer has a clear lead: it is not shown to be ahead of b."),
    ]


@pytest.mark.parametrize("games_a_night", [30, 10_000])
def test_among_equals_a_year_of_looks_claims_a_lead_in_under_one_sweep_in_twenty(games_a_night):
    nights = np.random.default_rng(1).binomial(games_a_night, 0.3, (400, 2, 365))
    games = games_a_night * np.arange(1, 366)
    shares = nights.cumsum(axis=-1) / games
    gaps = abs(shares[:, 0] - shares[:, 1])
    errors = np.sqrt((shares * (1 - shares)).sum(axis=1) / games)
    claimed = [
        any(Lead(*look).is_lasting(RISK / 2) for look in zip(*own, games.tolist(), strict=True))
        for own in zip(gaps.tolist(), errors.tolist(), strict=True)
    ]
    assert np.mean(claimed) < 0.05
    assert (gaps > 1.96 * errors).any(axis=1).mean() > 0.35
    assert Lead(0.01, math.sqrt(0.42 / 100_000), 100_000).is_lasting(RISK / 2)


def test_a_run_ends_with_what_is_new_and_summary_and_the_report_repeat_it(cli, workspace):
    def play(strategies, games):
        out = cli("simulate", "the_game", f"strategy={strategies}", f"games={games}").out
        return " ".join(out.partition("What changed:")[2].split())

    assert play("simple,best", 20) == ""
    assert "best now has a clear lead. It is ahead of simple by" in play("simple,best", 2000)
    assert play("simple,best", 4000) == ""
    third = value("SELECT run_id FROM runs ORDER BY started_at DESC LIMIT 1")
    news = play("simple,best,best_signals", 4000)
    assert "new among 3: best_signals (1st)" in news
    assert "best_signals has taken the lead from best" in news

    week, since_third = (cli("summary", "--since", since).out for since in ("7d", third[:6]))
    assert ("now has a clear" in week, "has taken the lead" in week) == (True, True)
    assert ("now has a clear" in since_third, "has taken the lead" in since_third) == (False, True)
    assert len(cli("summary", "--since", "2020-01-31", "--format", "json").rows) == 3
    assert "has changed since" in cli("summary", "--since", "2999-01-01").out
    assert "a run" in cli("summary", "--since", "abcdef").err
    page = parlour.report().path.read_text()
    assert page.index("has taken the lead") < page.index("now has a clear") < page.index("Findings")


def test_a_race_that_is_short_of_its_budget_makes_no_news(cli):
    def said(command, *keys):
        return " ".join(cli(command, "shut_the_box", *keys).out.split())

    said("simulate", "strategy=random,longest", "games=20")
    three = ["simulate", "strategy=random,longest,greedy"]
    assert "What changed" not in said(*three, "games=1b", "stop_after=0.001s")
    assert value("SELECT games FROM configs WHERE strategy = 'greedy'") > 0
    assert "greedy has taken the lead from random" in said(*three, "games=1m")
    short = said("tournament", "shortest", "optimal_score", "games=1b", "stop_after=0.001s")
    assert short.count("Time ran out before it had met its budget.") == 2


def test_an_entrant_that_waits_for_its_solve_is_new_only_beside_earlier_results(cli):
    def news(*entrants):
        out = cli("tournament", "liars_dice", *entrants, "dice=1", "games=200").out
        return " ".join(out.partition("What changed:")[2].split())

    assert news("odds", "random", "solved") == ""
    assert "new among 4: inference (" in news("odds", "random", "solved", "inference")


def test_targets_that_are_met_and_proofs_that_tighten_are_news(cli):
    solve = ["solve", "kuhn_poker", "algorithm=cfr_plus", "target=1e-4"]
    assert "What changed" not in cli(*solve, "iterations=10").out
    assert "its proof has tightened" in cli(*solve, "iterations=100").out
    assert "it has met its target of 0.0001" in cli(*solve, "iterations=100k").out
    assert "What changed" not in cli(*solve, "iterations=100k").out
    cli("simulate", "shut_the_box", "games=100")
    assert "reached a precision of 0.3" in cli("simulate", "shut_the_box", "precision=0.3").out


def test_a_tournament_stops_at_its_precision_and_keeps_each_runs_standings(cli):
    command = ["tournament", "liars_dice", "odds", "reader", "dice=2"]
    cli(*command, "games=50")
    result = cli(*command, "precision=2.5")
    assert "reached a precision of 2.5" in " ".join(result.out.split())
    assert "reader now has a clear lead" in " ".join(result.out.split())
    [(margin, deals)] = rows("SELECT max(rating_ci_high - rating), max(deals) FROM standings")
    assert 1.9 < margin <= 2.5
    history = "SELECT deals, count(*) FROM standings_history JOIN runs USING (run_id) GROUP BY 1"
    assert sorted(rows(history)) == [(50, 2), (deals, 2)]

    assert "Played" not in cli(*command, "precision=2.5", "--workers", 1).err
    capped = cli(*command, "precision=0.01", f"games={deals + 7}")
    assert "short of its precision" in capped.err
    assert value("SELECT max(deals) FROM standings") == deals + 7


def test_cpu_time_is_stored_and_said_and_a_dry_run_goes_by_the_stored_rate(cli):
    sweep = write_sweep('strategy = "simple"\nplayers = [2, 3]\ngames = 50_000_000')
    assert "CPU time" not in cli("run", sweep, "--dry-run").out
    assert "of CPU time." in cli("simulate", "the_game", "strategy=simple", "players=2").err
    spent = value("SELECT cpu_seconds FROM runs")
    assert spent == pytest.approx(value("SELECT sum(cpu_seconds) FROM run_configs"))
    rate = value("SELECT work_seconds / amount_after FROM _stored.run_configs()")
    assert spent > 0
    planned = cli("run", sweep, "--dry-run", "--format", "json").rows
    assert [row["cpu_seconds"] / row["to_do"] for row in planned] == pytest.approx([rate, rate])
    assert "At stored rates, that is about" in cli("run", sweep, "--dry-run").out


def test_a_dry_run_counts_the_rows_that_it_does_not_print_and_leaves_the_collector_on(cli):
    printed = cli("run", write_sweep('seed = "1..250"\ngames = 10'), "--dry-run").out
    assert "seed=200 " in printed
    assert "... and 50 more rows.\n\n250 configurations; 0 games stored, 2,500 to do." in printed
    assert gc.isenabled()


def test_a_plug_ins_own_process_is_counted(cli):
    from parlour.tasks.cpu_time import cpu_time
    from parlour.tasks.players.guarded_process import guarded

    began = cpu_time()
    guarded(np.polyval, np.ones(100_000), 60, None)
    assert cpu_time() - began > 0.03
