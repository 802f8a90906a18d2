"""Solves from the command line and from Python, down to the stored rows."""

import re

import cfr_twin as twin
import pytest
from solves import Solve

import parlour
from parlour.cli.app import run_command
from parlour.flows.execution.options import run_options
from parlour.flows.execution.preparing import plan_sweep
from parlour.tasks.solving.contract.problem import Problem
from parlour.tasks.solving.solvers import SOLVERS
from parlour.tasks.sweeps.reading import sweep_of_block

VIEWS = ("solve_summary", "convergence", "policies", "infosets")


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_WORKSPACE", str(tmp_path / "results"))
    monkeypatch.delenv("DASK_SCHEDULER_ADDRESS", raising=False)
    return tmp_path / "results"


@pytest.fixture
def command(capsys):
    def run(line):
        status = run_command(line.split())
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return run


def stored(workspace=None):
    rows = "SELECT COLUMNS(lambda name: name <> 'seconds') FROM {} ORDER BY ALL"
    return [parlour.sql(rows.format(view), workspace=workspace).to_csv() for view in VIEWS]


def test_nash_conv_can_be_worked_out_again_from_the_view():
    summary = parlour.solve("coin_game", coins=[1, 2], payoff="zero_sum", iterations=100)
    assert list(summary.label) == [f"players=3 coins={n} payoff=zero_sum" for n in (1, 2)]
    assert list(summary.infosets) == [37, 153]
    for row in summary.itertuples():
        rows = parlour.sql(f"FROM policies WHERE config_id = '{row.config_id}'").to_dict("records")
        root = twin.coin_game(coins=row.coins, payoff="zero_sum")
        assert row.nash_conv == pytest.approx(twin.nash_conv(root, twin.policy_of(rows)), abs=1e-12)
        assert (row.algorithm, row.is_current) == ("auto", True)


def test_the_views_exist_with_comments_in_an_empty_warehouse():
    columns = parlour.sql(f"FROM duckdb_columns() WHERE table_name IN {VIEWS}")
    assert set(columns.table_name) == set(VIEWS)
    assert columns.comment.notna().all()
    assert all(parlour.sql(f"FROM {view}").empty for view in VIEWS)


def test_a_top_up_ends_where_an_unbroken_solve_does(results, tmp_path):
    keys = {"players": 3, "algorithm": ["auto", "cfr+"]}
    parlour.solve("kuhn_poker", iterations=37, workers=1, **keys)
    parlour.solve("kuhn_poker", target=1e-3, workers=3, **keys)
    parlour.solve("kuhn_poker", target=1e-3, workspace=tmp_path / "unbroken", **keys)
    assert stored() == stored(tmp_path / "unbroken")
    assert [len(list(results.glob(f"*/{k}/*"))) for k in ("checkpoints", "solutions")] == [2, 2]
    assert list(parlour.sql("FROM run_configs").iterations_before) == [0, 0, 36, 37]


@pytest.mark.parametrize("kind", ["checkpoints", "solutions"])
def test_a_damaged_file_is_worked_out_again(kind, results):
    parlour.solve("kuhn_poker", iterations=100)
    next(results.glob(f"*/{kind}/*/*.parquet")).write_bytes(b"PAR1")
    unbroken = Solve.of("kuhn_poker").run().summary
    assert parlour.solve("kuhn_poker").nash_conv[0] == unbroken["nash_conv"]


def test_converged_follows_the_latest_target_though_nothing_is_added():
    found = [parlour.solve("kuhn_poker", iterations=50, target=t).iloc[0] for t in (0, 0.1, 1e-9)]
    assert [row.converged for row in found] == [False, True, False]
    assert {row.iterations for row in found} == {50}


@pytest.mark.slow
def test_an_unlimited_solve_is_stored_when_time_is_up():
    parlour.solve("kuhn_poker", players=3, iterations=4)
    summary = parlour.solve(
        "kuhn_poker", players=3, iterations="unlimited", target=0, stop_after="1s"
    )
    assert summary.iterations[0] > 4
    assert list(parlour.sql("FROM runs").status) == ["completed"] * 2


def test_a_policy_is_printed_on_request_in_words_and_only_where_reached(command):
    assert "how to play" not in command("solve kuhn_poker")[1]
    status, text = command("solve kuhn_poker --policies")
    assert status == 0
    assert re.search(r"kuhn_poker +players=2 .* met +-0\.056 0\.056", text)
    assert re.search(r"2nd +card 1 +bet +[\d.]+ +fold \(67%\), or call \(33%\)", text)
    status, text = command("solve coin_game players=3 coins=1 --policies")
    assert 5 < len(re.findall(r"\n\d\w\w +\d coins? ", text)) < 2 * (1 + 4 + 12)
    assert "Not converged" not in text


def test_a_missed_target_is_said_plainly(command):
    status, text = command("solve coin_game algorithm=cfr iterations=1")
    assert status == 0
    assert "Not converged" in text
    assert "NashConv 4.31e-01 is above 0.0001" in text
    assert "Policies" not in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("coin_game players=12", "141,757,300,033,705,892 infosets need about"),
        ("liars_dice dice=5 algorithm=dcfr", "290,536,219,160,925,437,952 infosets need about"),
        ("coin_game players=100 coins=1000", "too large"),
        ("coin_game players=1", "takes 2 to 100 players, got 1"),
        ("liars_dice players=3", "takes 2 players, got 3"),
        ("coin_game algorithm=dfcr", 'Did you mean "dcfr"?'),
        ("coin_game coin=2", 'Did you mean "coins"?'),
        ("coin_game target=-1", "target must be a number above 0, or 0 for none"),
        ("coin_game target=0.1,0.2", "target is a budget and cannot be a list"),
        ("coin_game iterations=0", "iterations must be a whole number from 1 up"),
        ("coin_game gain_target=0.1", 'only for the algorithm "gain"'),
        ("the_game", "simulated, not solved"),
    ],
)
def test_bad_input_changes_nothing(line, message, command, results):
    status, text = command(f"solve {line}")
    assert status == 2
    assert message in text
    assert not results.exists()


def test_the_limit_is_one_workers_memory(command, monkeypatch, tmp_path):
    monkeypatch.setattr("distributed.system.memory_limit", lambda: 2_400_000_000)
    sweep = tmp_path / "large.toml"
    sweep.write_text(
        '[[solve]]\ngame = "coin_game"\nplayers = 5\npayoff = "zero_sum"\niterations = 1000\n'
    )
    status, text = command(f"run {sweep} --dry-run --workers 2")
    assert status == 0
    assert "0 iterations stored, 1,000 to do" in text
    status, text = command(f"run {sweep} --workers 4")
    assert status == 2
    assert re.search(r"189,193 infosets need about \d+ MB of memory, and a worker has 600 MB", text)


def test_on_a_cluster_the_limit_is_its_workers():
    from distributed import LocalCluster

    sweep = sweep_of_block("solve", "coin_game", {"players": [3, 5], "payoff": "zero_sum"})
    settings = {"processes": False, "host": "127.0.0.1", "protocol": "tcp://"}
    with (
        LocalCluster(
            n_workers=1, memory_limit="500MB", dashboard_address="127.0.0.1:0", **settings
        ) as dask,
        pytest.raises(parlour.BadInput, match=r"players=5 coins=3 .* a worker has 500 MB"),
    ):
        plan_sweep(sweep, run_options(None, scheduler=dask))


@pytest.mark.slow
def test_a_cluster_gives_the_same_rows(tmp_path):
    sweep = tmp_path / "coins.toml"
    sweep.write_text('[[solve]]\ngame = "coin_game"\ncoins = 2\npayoff = ["win", "zero_sum"]\n')
    assert parlour.run(sweep, workers=2)["solve_summary"].converged.all()
    here = tmp_path / "here"
    parlour.solve("coin_game", coins=2, payoff=["win", "zero_sum"], workers=1, workspace=here)
    assert stored() == stored(here)


def test_list_names_the_options_and_algorithms(command):
    status, text = command("list coin_game")
    assert status == 0
    assert all(word in text for word in ("payoff", "zero_sum", "pcfr_plus"))


def test_a_solve_that_dask_would_pause_is_refused(command, monkeypatch, tmp_path):
    [request] = sweep_of_block("solve", "coin_game", {"players": 5, "payoff": "zero_sum"}).requests
    needed = SOLVERS["auto"].least_memory(Problem.of(request.configuration).size)
    monkeypatch.setattr("distributed.system.memory_limit", lambda: int(needed / 0.9))
    sweep = tmp_path / "large.toml"
    sweep.write_text('[[solve]]\ngame = "coin_game"\nplayers = 5\npayoff = "zero_sum"\n')
    status, text = command(f"run {sweep} --workers 1")
    assert (status, "Dask pauses it at 80% of that" in text) == (2, True)
