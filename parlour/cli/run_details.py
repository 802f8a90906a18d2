"""Prints one run in full, for `parlour status RUN_ID`."""

from collections.abc import Sequence
from datetime import UTC, datetime

from parlour.base import BadInput, print_sheet, quoted, say, sheet_of, spoken_time, wrapped
from parlour.results import news_in, news_in_words, read_results
from parlour.warehouse import Connection, Run, Workspace, literal

_CONFIGURATIONS = """
    SELECT config_id, kind, game, label, asked, coalesce(games_before, iterations_before),
        coalesce(games_after, iterations_after), cpu_seconds, split_part(error, chr(10), 1)
    FROM run_configs JOIN configs USING (config_id) WHERE run_id = {} ORDER BY position
"""
_COLUMNS = ["id", "kind", "game", "configuration", "asked", "before", "after", "CPU s", "error"]


def run_starting_with(given: str, runs: Sequence[Run]) -> Run:
    found = [run for run in runs if run.run_id.startswith(given.strip().lower())]
    if len(found) != 1:
        raise BadInput(
            f"{quoted(given)} begins the ids of {len(found)} runs, not of one. "
            "`parlour status` lists the latest."
        )
    return found[0]


def print_run(run: Run, workspace: Workspace) -> None:
    def read(connection: Connection) -> tuple[list[tuple[object, ...]], list[str]]:
        rows = connection.sql(_CONFIGURATIONS.format(literal(run.run_id))).fetchall()
        return rows, news_in(connection, run.run_id)

    rows, news = read_results(workspace, read)
    took = ((run.finished_at or datetime.now(UTC)) - run.started_at).total_seconds()
    facts = {
        "Run": run.run_id,
        "Sweep": run.sweep,
        "Status": run.status,
        "Done": None if run.progress_pct is None else f"{int(run.progress_pct)}%",
        "Started": f"{run.started_at.astimezone():%Y-%m-%d %H:%M:%S %Z}",
        "Time": spoken_time(took),
        "CPU time": run.cpu_seconds and spoken_time(max(1, run.cpu_seconds)),
        "Games": run.games_played and f"{run.games_played:,}",
        "Host": run.host,
        "Parlour": run.version,
        "Commit": run.git_commit,
    }
    say("\n".join(f"{name:<10}{fact}" for name, fact in facts.items() if fact))
    for words in filter(None, [run.error, run.shortfall_in_words, news_in_words(news)]):
        say(f"\n{wrapped(words)}")
    if rows:
        sheet = sheet_of("Configurations, with their games or iterations", _COLUMNS, rows, 1)
        print_sheet(sheet.without_empty_columns())
    if run.sweep_text:
        say(f"\nThe sweep:\n\n{run.sweep_text.rstrip()}")
