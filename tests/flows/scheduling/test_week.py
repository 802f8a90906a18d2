"""A schedule that is left alone: its messages, its check, its report, and its unit."""

import os
import platform
import shutil
import signal
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock
from listener import SECRET
from prefect_api import ask
from processes import wait_for
from stored import rows, write_sweep

from parlour.warehouse.living_locks import holding, is_held
from parlour.warehouse.run_records import Run, RunRecord
from parlour.warehouse.schedule_notices import Notice, post_notice, schedule_file
from parlour.warehouse.snapshot.freshness import files_stamp
from parlour.warehouse.workspace import Workspace


def test_the_check_fails_for_a_schedule_that_is_overdue_or_no_longer_served(cli, workspace):
    place, now = Workspace(workspace, print), datetime.now(UTC)
    place.create()

    def check(next_in, **more):
        due = (now + timedelta(minutes=next_in)).isoformat()
        post_notice(place, "key", Notice("night", "* * * * *", "UTC", due, **more))
        result = cli("status", "--check")
        return result.status, result.out.splitlines()[-1]

    passed, overdue = (0, "Check passed."), (1, "Check failed: the schedule of night is overdue.")
    assert check(60) == (1, "Check failed: the schedule of night is no longer served.")
    with FileLock(schedule_file(place, "key", "lock")):
        assert check(60) == check(-1) == check(-60, is_paused=True) == passed
        missed = (now - timedelta(hours=1)).isoformat()
        assert check(-60) == check(60, last_due=missed) == overdue
        schedule_file(place, "key", "started").touch()
        assert check(60, last_due=missed) == passed


def test_a_schedule_and_its_run_are_seen_from_a_host_that_shares_no_locks(
    cli, workspace, tmp_path, monkeypatch
):
    """A copy of the workspace has the container's files and none of its locks."""
    place, now = Workspace(workspace, print), datetime.now(UTC)
    place.create()
    post_notice(place, "key", Notice("night", "0 2 * * *", "UTC", "2020-01-01T02:00Z"))
    run = Run(sweep="night", version="0", run_id="a" * 12, status="running", started_at=now)
    with monkeypatch.context() as container, ExitStack() as held:
        container.setattr("platform.node", lambda: "container")
        held.enter_context(holding(schedule_file(place, "key", "lock")))
        held.enter_context(holding(schedule_file(place, "key", "running")))
        held.callback(RunRecord(place, run).release)
        shutil.copytree(workspace, seen := tmp_path / "seen")
    result = cli("status", "--check", "--workspace", seen)
    assert (result.status, "running" in result.out, "Next sch" in result.out) == (0, True, True)

    for heartbeat in seen.rglob("*.host"):
        os.utime(heartbeat, (now.timestamp() - 61,) * 2)
    said = cli("status", "--check", "--workspace", seen).out
    assert "night was killed; the schedule of night is no longer served" in said


def test_a_holder_keeps_its_heartbeat_fresh(tmp_path, monkeypatch):
    monkeypatch.setattr("parlour.warehouse.living_locks._TOUCH_EVERY", 0.01)
    with holding(tmp_path / "a.lock"):
        os.utime(heartbeat := tmp_path / "a.lock.host", (0, 0))
        wait_for(lambda: heartbeat.stat().st_mtime > 0)
    assert not heartbeat.exists()


def test_a_heartbeat_does_not_outdate_the_snapshot(workspace):
    place = Workspace(workspace, print)
    place.create()
    place.runs.mkdir()
    with holding(place.runs / "a.lock"):
        during = files_stamp(place)
    assert files_stamp(place) == during


def test_a_schedule_gives_an_end_to_a_training_that_games_wait_for(cli):
    rules = 'game = "liars_dice"\ndice = 2\nfaces = 4\n'
    Path("night.toml").write_text(
        f'[[train]]\n{rules}games = "unlimited"\n'
        f'[[tournament]]\n{rules}strategy = ["learned", "odds"]\ngames = 100\n'
    )
    assert cli("run", "night.toml", "--dry-run").status == 2
    assert cli("schedule", "night.toml", "--cron", "0 2 * * *", "--dry-run").status == 0


@pytest.mark.slow
def test_systemd_accepts_the_unit_and_it_holds_no_secret(cli, tmp_path, monkeypatch):
    folder = tmp_path / 'my "lab" 100% $HOME'
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PARLOUR_NOTIFY", f"ntfy://{SECRET}")
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    result = cli("schedule", write_sweep(""), "--cron", "0 2 * * *", "--workers", 3, "--systemd")
    assert rf'Environment="PATH={tmp_path}/my \"lab\" 100%% $HOME:' in result.out
    assert "\nOOMPolicy=continue\n" in result.out
    assert r'/my \"lab\" 100%% $$HOME/night.toml" --cron "0 2 * * *"' in result.out
    assert ("--workers 3" in result.out, "PARLOUR_NOTIFY" in result.err) == (True, True)
    assert SECRET not in result.out + result.err
    (unit := tmp_path / "night.service").write_text(result.out)
    verify = ["systemd-analyze", "--user", "verify", unit]
    environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
    verified = subprocess.run(verify, env=environment, capture_output=True, text=True)
    assert (verified.returncode, unit.name in verified.stderr) == (0, False), verified.stderr


@pytest.mark.slow
def test_a_week(processes, prefect, listener, cli, workspace, minute_lasts):
    minute_lasts(6)
    api = partial(ask, prefect.api_url)

    def edit(strategies, games):
        Path("week.toml").write_text(
            f'notify = "{listener.address}"\n[[tournament]]\ngame = "the_game"\n'
            f"strategy = {strategies}\ngames = {games}\nkeep_games = 20_000\n"
        )

    def deployment():
        found = api("deployments/filter", deployments={"name": {"like_": "week"}})
        return found and found[0]

    def begin_a_night():
        api(f"deployments/{deployment()['id']}/create_flow_run", state={"type": "SCHEDULED"})

    def night():
        """Gives its message, the status of the check, and the top of the report."""
        told = len(listener.texts)
        begin_a_night()
        wait_for(lambda: listener.texts[told:], 180, "a message")
        wait_for(lambda: not is_held(running), 60)
        [message] = listener.texts[told:]
        top = (workspace / "report.html").read_text().partition('<section id="findings">')[0]
        return message, cli("status", "--check").status, top

    edit(["simple", "best"], 3)
    command = ["schedule", "week.toml", "--cron", "0 2 29 2 *", "--workers", 1]
    schedule = processes.parlour(*command)
    running = workspace / "schedules" / f"{wait_for(deployment)['name']}.running"

    message, check, top = night()
    assert ("week completed" in message, check, "What changed" in top) == (True, 0, False)
    assert running.with_suffix(".lock.host").read_text() == platform.node()

    edit(["simple", "best"], 5000)
    message, check, top = night()
    assert ("best now has a clear lead" in message, check) == (True, 0)
    assert "best now has a clear lead" in top

    edit("[simple", 5000)
    message, check, top = night()
    assert ("week failed" in message, "not valid TOML" in message, check) == (True, True, 1)
    assert ("The latest run of week failed" in top, "not valid TOML" in top) == (True, True)

    edit(["simple", "best", "best_signals"], 20_000)
    message, check, top = night()
    assert ("best_signals has taken the lead from best" in message, check) == (True, 0)
    assert ("new among 3: best_signals" in top, "The latest run of" in top) == (True, False)

    edit(["simple", "best", "best_signals"], '"unlimited"')
    begin_a_night()
    wait_for(lambda: rows("FROM runs WHERE status = 'running' AND games_played > 0"), 180)
    for process in schedule.member("prefect.engine"):
        process.kill()
    wait_for(lambda: "was killed" in cli("status", "--check").out, 30)

    edit(["simple", "best", "best_signals"], 20_000)
    message, check, top = night()
    assert ("week completed" in message, "was killed" in message, check) == (True, True, 0)
    assert ("was killed" in top, len(listener.texts)) == (True, 5)
    assert len(rows("SELECT DISTINCT run_id FROM standings_history")) == 4
    assert SECRET not in f"{schedule.output}{deployment()}{api('logs/filter')}"

    # Stopping does not pause it, and starting again does not undo a pause.
    for is_paused in (False, True):
        if is_paused:
            api(f"deployments/{deployment()['id']}/pause_deployment")
        schedule.send_signal(signal.SIGINT)
        schedule.ends_with(130, seconds=15)
        assert "no longer served" in cli("status", "--check").out
        updated, schedule = deployment()["updated"], processes.parlour(*command)
        wait_for(lambda since=updated: deployment()["updated"] != since)
        assert deployment()["paused"] == is_paused
        assert ("is paused" in cli("status").out) == is_paused
