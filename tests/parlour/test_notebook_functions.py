"""What a notebook needs of the Python interface, and the example in a real kernel."""

import html
from pathlib import Path

import pytest

import parlour
from parlour.games.the_game import Ruleset, play_smallest_gap

pytestmark = pytest.mark.usefixtures("workspace")


def test_a_swept_parameter_is_a_column():
    swept = {"strategy.reach": [2, 3], "games": 20}
    frame = parlour.simulate("the_game", strategy=["simple", "counter"], **swept)
    assert frame.reach.fillna(0).tolist() == [2, 3, 0]
    assert parlour.compare("the_game", "simple", "best", **swept).reach.tolist() == [2, 3]
    seats = [[{"name": "reader", "bluff": [0.0, 0.5]}, "reader"]]
    frame = parlour.simulate("liars_dice", seats=seats, games=20)
    assert frame.sort_values("first_seat", kind="stable").bluff.tolist() == [0, 0.5, 0.1, 0.1]


def test_run_takes_a_dict_and_tune_gives_its_trials(own_prefect, no_report):
    simple = {"name": "simple", "reach": range(2)}
    frames = parlour.run(
        {
            "simulate": [{"game": "the_game", "strategy": simple, "games": 20}],
            "tournament": {"game": "shut_the_box", "games": 20},
        }
    )
    assert list(frames) == ["the_game_summary", "standings"]
    assert frames["the_game_summary"].reach.tolist() == [0, 1]
    trials = parlour.tune("the_game", "simple", trials=4, games=50, **{"strategy.reach": range(9)})
    assert trials.mean_cards_left.is_monotonic_increasing
    assert trials.strategy[0] == f"simple(reach={trials.reach[0]})"
    assert trials.attrs["winner"] == "simple"
    assert "50 pairs of games" in trials.attrs["verdicts"][0]


def test_the_report_displays_itself():
    parlour.solve("kuhn_poker", target=0.01)
    report = parlour.report()
    assert "Kuhn poker solved" in Path(report).read_text()
    assert html.escape(Path(report).read_text()) in report._repr_html_()


WRONG = [None, 3.5, object(), b"bytes", {(1, 2): 3}, [[None]], print]
CALLS = {
    "run": {"sweep": "baseline", "workspace": "w", "workers": 1, "stop_after": "1s"},
    "simulate": {"game": "the_game", "strategy": "best", "players": 2, "games": 1, "seed": 0},
    "solve": {"game": "kuhn_poker", "algorithm": "cfr", "iterations": 1, "workspace": "w"},
    "compare": {"game": "the_game", "a": "best", "b": "simple", "metric": "perfect_pct"},
    "tournament": {"game": "the_game", "strategy": ["best", "simple"], "players": 2},
    "tune": {"game": "the_game", "strategy": "simple", "strategy.reach": "0..3", "trials": 1},
    "exploit": {"game": "liars_dice", "strategy": "odds", "dice": 1, "games": 1, "scheduler": None},
    "playtest": {"game": "kuhn_poker", "strategy": "random", "players": 2, "games": 1},
    "advise": {"game": "shut_the_box", "open": [1, 2], "roll": 3, "tiles": 9},
    "moves": {"config_id": "abc", "games": 1, "trust": True},
    "sql": {"query": "FROM runs"},
    "policy": {"config_id": "abc"},
    "report": {"output": "r.html"},
}
REQUIRED = {"sweep", "game", "a", "b", "query", "config_id"}


@pytest.mark.parametrize("function", CALLS)
def test_a_wrong_type_is_bad_input(function, workspace):
    for name in CALLS[function]:
        for wrong in WRONG if name in REQUIRED else WRONG[1:]:
            with pytest.raises(parlour.BadInput):
                getattr(parlour, function)(**{**CALLS[function], name: wrong})
    assert not workspace.exists()


@pytest.mark.parametrize("strategy", [Ruleset(moves=[play_smallest_gap]), play_smallest_gap, print])
def test_a_strategy_that_is_an_object_is_told_to_use_a_file(strategy):
    for call in (
        lambda: parlour.simulate("the_game", strategy=strategy),
        lambda: parlour.simulate("the_game", seats=[strategy, "best"]),
        lambda: parlour.compare("the_game", "best", strategy),
        lambda: parlour.tournament("the_game", "best", strategy),
        lambda: parlour.tune("the_game", strategy),
        lambda: parlour.run({"simulate": {"game": "the_game", "strategy": strategy}}),
    ):
        with pytest.raises(parlour.BadInput, match="Put it in a file"):
            call()


@pytest.mark.slow
def test_the_example_notebook_runs_in_a_real_kernel(prefect, tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        each["data"]
        for cell in notebook.cells
        for each in cell.get("outputs", ())
        if "data" in each
    ]
    assert sum("<table" in each.get("text/html", "") for each in shown) >= 4
    assert any("image/png" in each for each in shown)
    assert "Findings" in shown[-1]["text/html"]
