"""One workspace through every kind of step, many times over, against a plain model."""

import random
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from long_life import REOPEN, Model, check_nothing_is_doubled
from stored import rows

from parlour.warehouse.connection import over_tables
from parlour.warehouse.files import kept_games, upkeep
from parlour.warehouse.kinds import RECORD_KINDS


def prepare(model, command, workspace):
    for file, text in model.plug_in.items():
        Path(file).write_text(text)
    if command == REOPEN:
        (workspace / "warehouse.duckdb").unlink(missing_ok=True)


@pytest.fixture
def merges(monkeypatch):
    """Has files merged when there are two, and counts the merges of each kind."""
    counts, merged, replace = Counter(), upkeep._merged, kept_games._replace

    def merge_records(kind, table):
        counts[kind.name] += 1
        return merged(kind, table)

    def merge_games(workspace, kind, old, only=None):
        counts[kind.name] += len(old) > 1
        replace(workspace, kind, old, only)

    monkeypatch.setattr(upkeep, "_merged", merge_records)
    monkeypatch.setattr(kept_games, "_replace", merge_games)
    for module in (upkeep, kept_games):
        monkeypatch.setattr(module, "MERGE_AT", 2)
    return counts


def test_a_long_life(cli, servers, no_report, workspace, merges, monkeypatch):
    model = Model(seed=73)

    def connect_in_zone(**tables):
        """DuckDB reads TZ once in a process."""
        return over_tables(**tables).execute(f"SET TimeZone = '{model.zone}'")

    monkeypatch.setattr(upkeep, "over_tables", connect_in_zone)
    for command in model.commands(rounds=4):
        prepare(model, command, workspace)
        result = cli(*command.split())
        assert (result.status, "Warning" in result.err) == (0, False), (command, result.err)
        model.check()
    cli("new", "--game", "mine_too.py")
    for games in range(1, 5):
        with Path("mine_too.py").open("a") as file:
            file.write(f"# Edit {games}\n")
        assert cli("simulate", "mine_too.py", "strategy=random", f"games={games}").status == 0
    played = "SELECT list(games ORDER BY games) FROM configs WHERE game = 'mine_too'"
    assert [list(each) for (each,) in rows(played)] == [[1, 2, 3, 4]]
    for kind in [*(kind.name for kind in RECORD_KINDS), "games/shut_the_box"]:
        assert merges[kind] >= 3, kind


@pytest.mark.slow
def test_a_longer_life_with_kills_at_random_moments(processes, servers, workspace):
    model, luck, took, kills = Model(seed=2), random.Random(2), {}, 0
    for command in model.commands(rounds=10):
        prepare(model, command, workspace)
        words, zone = command.split(), {"TZ": model.zone}
        if words[0] in took and luck.randrange(2):
            doomed = processes.parlour(*words, env=zone)
            with suppress(subprocess.TimeoutExpired):
                # Its first part is spent on imports, when a kill would prove little.
                doomed.wait(luck.uniform(0.2, 1) * took[words[0]])
            doomed.kill()
            kills += doomed.wait() < 0
            check_nothing_is_doubled()
        began = time.monotonic()
        process = processes.parlour(*words, env=zone)
        process.ends_with(0)
        took[words[0]] = min(time.monotonic() - began, took.get(words[0], 1e9) * 1.5)
        assert "Warning" not in process.output.replace("Warning: There is no workspace", "")
        model.check()
    assert kills >= 10
    assert not (workspace / "set-aside").exists()
