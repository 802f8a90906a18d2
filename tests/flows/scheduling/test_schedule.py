import json
import os
import signal
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
from prefect_api import ask, final_state, set_state
from processes import free_port, wait_for
from stored import rows, write_sweep

from parlour.base.errors import BadInput
from parlour.flows.scheduling.times import Timetable

ENDLESS = 'strategy = "simple"\ngames = "unlimited"\nkeep_games = 0'


def times(cron, start):
    found = Timetable.checked(cron, "europe/berlin").after(datetime.fromisoformat(start), 3)
    return [f"{time:%d %H:%M%z}" for time in found]


def test_a_time_that_the_clocks_skip_comes_an_hour_later():
    expected = ["27 02:30+0100", "28 03:30+0200", "29 02:30+0200"]
    assert times("30 2 * * *", "2027-03-26T12:00+01:00") == expected


def test_a_time_that_the_clocks_repeat_comes_once():
    expected = ["30 02:30+0200", "31 02:30+0200", "01 02:30+0100"]
    assert times("30 2 * * *", "2027-10-29T12:00+02:00") == expected


@pytest.mark.parametrize(("start", "hours"), [("03-27T04:00+01:00", 23), ("10-30T04:00+02:00", 25)])
def test_an_endless_run_ends_in_time_for_the_next_on_short_and_long_days(start, hours):
    timetable = Timetable.checked("0 4 * * *", "Europe/Berlin")
    assert timetable.time_to_play(datetime.fromisoformat(f"2027-{start}")) == hours * 3600 - 600


def test_a_faster_clock_hastens_only_the_cron_of_every_minute(minute_lasts):
    noon = datetime.fromisoformat("2027-01-01T12:00Z")

    def waits(cron):
        timetable = Timetable.checked(cron, "UTC")
        due = [(time - noon).total_seconds() for time in timetable.after(noon, 3)]
        return due, timetable.time_to_play(noon)

    hourly = waits("0 * * * *")
    assert waits("* * * * *") == ([60, 120, 180], 30)
    minute_lasts(20)
    assert waits("* * * * *") == ([20, 40, 60], 10)
    assert waits("0 * * * *") == hourly


@pytest.mark.parametrize("cron", ["61 2 * * *", "0 2 30 2 *", "a b c d e"])
def test_a_cron_that_never_comes_due_is_refused(cron):
    with pytest.raises(BadInput, match="not valid, or never comes due"):
        times(cron, "2027-01-01T00:00+00:00")


@pytest.mark.slow
def test_the_zone_is_the_machines_and_fixed_budgets_get_a_warning(processes, workspace):
    command = ["schedule", write_sweep("games = 10"), "--cron", "0 2 * * *", "--dry-run"]
    process = processes.parlour(*command, env={"TZ": "Asia/Tokyo"})
    process.ends_with(0)
    assert process.output.count("02:00 JST") == 3
    assert "only fixed budgets" in process.output
    assert not workspace.exists()


def statuses():
    return [status for (status,) in rows("SELECT status FROM runs")]


@pytest.mark.slow
def test_missed_runs_make_one_and_a_bad_edit_fails_only_its_own(
    processes, prefect, cli, workspace, minute_lasts
):
    minute_lasts(6)
    api = partial(ask, prefect.api_url)

    def trigger(days_ago=0, **parameters):
        due = {"scheduled_time": (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()}
        state = {"type": "SCHEDULED", "state_details": due}
        path = f"deployments/{deployment['id']}/create_flow_run"
        return api(path, state=state, parameters=parameters)["id"]

    def ends(*ids):
        def states():
            runs = api("flow_runs/filter", flow_runs={"id": {"any_": ids}})
            return all(run["end_time"] for run in runs) and sorted(r["state_type"] for r in runs)

        return wait_for(states, 180)

    sweep = write_sweep(ENDLESS, "nights.toml", 'stop_after = "2s"')
    command = ["schedule", sweep, "--cron", "0 2 29 2 *", "--workers", 1]
    schedule = processes.parlour(*command)
    [deployment] = wait_for(
        lambda: api("deployments/filter", deployments={"name": {"like_": "nights"}})
    )
    assert deployment["entrypoint"] == "parlour.flows.sweep.run_sweep"
    assert deployment["schedules"][0]["schedule"]["cron"] == "0 2 29 2 *"
    assert "Next scheduled run: nights at 20" in cli("status").out
    processes.parlour(*command).ends_with(2)

    assert ends(trigger(3), trigger(2), trigger(1)) == ["CANCELLED", "CANCELLED", "COMPLETED"]
    write_sweep("players = 9", sweep)
    failed = trigger()
    assert ends(failed) == ["FAILED"]
    assert "1 to 5 players, got 9" in cli("status").out
    write_sweep("players = 2\ngames = 77", sweep)
    set_state(prefect.api_url, {"id": failed}, "SCHEDULED", "AwaitingRetry")
    assert final_state(prefect.api_url, {"id": failed}) == "COMPLETED"
    assert rows("SELECT games FROM the_game_summary WHERE players = 2") == [(77,)]
    assert statuses() == ["completed", "failed", "completed"]
    assert (workspace / "report.html").exists()

    # A run with other parameters is no missed one, however long it has waited.
    other = {"simulate": {"game": "shut_the_box", "games": 5}}
    assert ends(trigger(1, sweep=other)) == ["COMPLETED"]
    assert rows("SELECT games FROM shut_the_box_summary") == [(5,)]

    for order, said in [("pause", "nights is paused"), ("resume", "Next scheduled run")]:
        api(f"deployments/{deployment['id']}/{order}_deployment")
        wait_for(lambda said=said: said in cli("status").out, 30, said)

    # A night that passes while nothing serves the schedule is made up for at the next start.
    schedule.family()
    schedule.kill()
    wait_for(lambda: not schedule.family(), 15)
    assert "Next scheduled run" not in cli("status").out
    [notice] = workspace.glob("schedules/*.json")
    notice.write_text(
        json.dumps({**json.loads(notice.read_text()), "next_run": "2024-02-29T02:00Z"})
    )
    os.utime(notice.with_suffix(".started"), (0, 0))
    write_sweep(ENDLESS, sweep)
    schedule = processes.parlour(*command)
    schedule.says("games/s")
    schedule.family()
    schedule.send_signal(signal.SIGINT)
    schedule.ends_with(130, seconds=10)
    assert schedule.family() == []
    assert statuses()[4:] == ["interrupted"]


@pytest.mark.slow
def test_a_schedule_on_its_own_server_ends_each_endless_run_before_the_next(
    processes, minute_lasts
):
    minute_lasts(20)
    proxy = {"http_proxy": f"http://127.0.0.1:{free_port()}"}
    schedule = processes.parlour(
        "schedule", write_sweep(ENDLESS), "--cron", "* * * * *", "--workers", 1, env=proxy
    )
    wait_for(lambda: statuses().count("completed") == 2, 300)
    first, second, *_ = rows("SELECT started_at, finished_at, games_played FROM runs")
    assert first[1] < second[0]
    assert min(first[2], second[2]) > 0
    assert "Warning" not in schedule.output
    assert Path("results/prefect/1/prefect.db").exists()
