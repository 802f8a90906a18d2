import pytest
from scipy import stats
from stored import rows, value

import parlour
from parlour.games.contract.registry import simulation_of
from parlour.results.game_catalog import catalog
from parlour.warehouse.snapshot.queries import reading
from parlour.warehouse.workspace import Workspace

pytestmark = pytest.mark.usefixtures("workspace")

SUMMARY = "config_id seed params label revision is_current "
PROMISED = {
    "runs": "run_id sweep status started_at finished_at version error",
    "configs": SUMMARY,
    "run_configs": "run_id config_id games_before games_after iterations_before iterations_after",
    "histograms": "config_id metric value games",
    "trials": "study_id trial params metric value",
    "the_game_summary": SUMMARY + "strategy players empty_hand games mean_cards_left "
    "excellent_pct perfect_pct min_cards_left max_cards_left",
    "the_game_games": "config_id game_index cards_left",
    "shut_the_box_summary": SUMMARY + "strategy tiles one_die games mean_score shut_pct "
    "mean_turns exact_mean_score exact_shut_pct",
    "shut_the_box_games": "config_id game_index score tile_history",
    "liars_dice_summary": SUMMARY + "strategy seats players games win_pct fair_pct",
    "liars_dice_games": "config_id game_index winner rounds",
    "solve_summary": SUMMARY + "game players algorithm infosets iterations nash_conv converged "
    "player_values seconds",
    "convergence": "config_id iteration nash_conv total_gain seconds",
    "policies": "config_id player infoset action probability gain",
    "infosets": "config_id player infoset likelihood utility beliefs",
}


def test_each_promised_column_is_in_an_empty_warehouse(workspace):
    def read(connection):
        return {view: connection.execute(f"FROM {view}").df() for view in PROMISED}

    for view, found in reading(Workspace(workspace, print), catalog(), read).items():
        assert found.empty
        assert set(PROMISED[view].split()) <= set(found.columns), view
    assert not workspace.exists()


def test_every_view_and_column_has_a_comment():
    parlour.simulate("the_game", games=1)
    assert rows("SELECT view_name FROM duckdb_views() WHERE NOT internal AND comment IS NULL") == []
    columns = "SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND comment"
    assert rows(f"{columns} IS NULL") == []
    assert len(rows(f"{columns} IS NOT NULL")) > 150


@pytest.mark.parametrize("games", [2, 3, 6, 500])
def test_the_summary_agrees_with_scipy(games):
    [row] = parlour.simulate("the_game", players=2, games=games).itertuples()
    left = parlour.sql("FROM the_game_games").cards_left
    student = stats.ttest_1samp(left, 0).confidence_interval()
    wilson = stats.binomtest(int((left < 10).sum()), games).proportion_ci(method="wilson")
    assert (row.min_cards_left, row.max_cards_left) == (left.min(), left.max())
    assert row.mean_cards_left == pytest.approx(left.mean())
    assert row.mean_cards_left_ci_high == pytest.approx(student.high, rel=1e-3)
    interval = (row.excellent_pct_ci_low / 100, row.excellent_pct_ci_high / 100)
    assert interval == pytest.approx(tuple(wilson))


def test_results_of_older_code_stay_but_are_not_current(cli, monkeypatch):
    parlour.simulate("the_game", games=10)
    assert "best" in cli("summary").out
    simulation = simulation_of("the_game")
    with monkeypatch.context() as patch:
        patch.setattr(simulation, "revision", simulation.revision + 1)
        catalog.cache_clear()
        try:
            assert value("SELECT is_current FROM the_game_summary") is False
            assert "no current results" in cli("summary").out
        finally:
            catalog.cache_clear()
