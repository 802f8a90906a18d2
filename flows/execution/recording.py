"""The bookkeeping of one run: its record, its configurations, and the snapshot as it goes."""

import platform
import subprocess
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from parlour.base import RunCancelled, WorkFailed, counted
from parlour.flows.execution.news import news_of
from parlour.flows.planning import Entry, Plan
from parlour.results import catalog_of, description_rows
from parlour.tasks import Job
from parlour.warehouse import CONFIGS, DESCRIPTIONS, NEWS, PLUGIN_FILES, PLUGINS, RECORD_KINDS
from parlour.warehouse import RUN_CONFIGS, RecordKind, Run, RunRecord, Status, Workspace
from parlour.warehouse.files import add_plugin_data, add_rows, config_ids_in
from parlour.warehouse.snapshot import publish

_FIRST_PUBLISHED_AFTER = 3.0
_PUBLISH_EVERY = 25.0
_FAILURES_NAMED = 10


class Recording:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.workspace, sweep = plan, plan.workspace, plan.sweep
        run = Run(
            run_id=plan.context.run_id,
            sweep=sweep.name,
            status="running",
            started_at=datetime.now(UTC),
            version=version("parlour"),
            blocks=list(sweep.kinds) or None,
            cpu_seconds=0.0,
            short_of_budget=0,
            sweep_text=sweep.text,
            host=platform.node(),
            git_commit=_commit_of(sweep.folder),
            prefect_url=plan.prefect_url,
        )
        self.record = RunRecord(self.workspace, run)
        self.failures: dict[Job, str] = {}

    @property
    def error(self) -> str | None:
        lines = [f"{job.label} ({job.config_id}): {text}" for job, text in self.failures.items()]
        failed = [f"{counted(len(lines), 'configuration')} failed."] if lines else []
        if len(lines) > _FAILURES_NAMED:
            lines[_FAILURES_NAMED:] = ["The view run_configs has the errors of the rest."]
        skipped = [f"{counted(count, 'other')} {why}" for why, count in self.plan.skipped.items()]
        return "\n".join([*failed, *lines, *self.plan.errors[:_FAILURES_NAMED], *skipped]) or None

    def catch_up(self) -> None:
        """Stores what the latest steps ask for, before any result of it, and the rows they give."""
        if changed := self.plan.entries.take_changed():
            self.record.run.configurations = len(self.plan.entries)
            self._store_requests(changed)
        rows = self.plan.context.rows
        for kind in (kind for kind in RECORD_KINDS if kind.name in rows):
            self.add(kind, rows.pop(kind.name))

    def _store_requests(self, changed: Collection[Entry]) -> None:
        entries = [each for each in self.plan.entries if each in changed]
        configurations = [each.configuration for each in entries]
        plugins = {p.plugin_id: p for each in configurations for p in each.plugins}
        now = datetime.now(UTC)
        data = [(plugin_id, each) for plugin_id, plugin in plugins.items() for each in plugin.data]
        for _, each in data:
            add_plugin_data(self.workspace, each.sha256, each.copy)
        self.add(PLUGIN_FILES, [{"plugin_id": own, **each._asdict()} for own, each in data])
        self.add(
            PLUGINS,
            [
                {"plugin_id": plugin_id, "position": position, "file": file, "source": source}
                | {"folder": plugin.folder, "used_at": now}
                for plugin_id, plugin in plugins.items()
                for position, (file, source) in enumerate(plugin.sources.items())
            ],
        )
        self.add(DESCRIPTIONS, description_rows(each.game for each in configurations))
        with self.workspace.locked():
            known = config_ids_in(self.workspace, CONFIGS)
        self.add(CONFIGS, [c.as_row() for c in configurations if c.config_id not in known])
        self._add_run_configs(changed, over=False)
        for entry in entries:
            for kind, rows in entry.requests[0].records_of(entry.requests).items():
                self.plan.context.rows[kind] += rows

    def add(self, kind: RecordKind, rows: Sequence[Mapping[str, object]]) -> None:
        add_rows(self.workspace, kind, rows)

    def end(self, status: Status, error: str | None, *, all_stored: bool) -> None:
        try:
            if all_stored:
                self._add_run_configs(set(self.plan.entries), over=True)
            self._record_progress(status)
            self.record.finish(status, error)
            if all_stored:
                self.add(NEWS, news_of(self.plan, self.failures))
        finally:
            self.record.release()
        publish(self.workspace, catalog_of(self.workspace))

    def _record_progress(self, status: Status) -> None:
        """Records how much of the budgets is met. Until now, the clock has counted as progress."""
        run, entries = self.record.run, list(self.plan.entries)
        if status == "completed":
            run.progress_pct = 100.0
        if not self.plan.context.is_time_up:
            return
        bounded = [e for e in entries if not any(r.budget.is_endless for r in e.requests)]
        short = [e.jobs[-1] for e in bounded if e.is_short and not e.error_among(self.failures)]
        run.short_of_budget = len(short) + len(self.plan.upcoming)
        if run.short_of_budget:
            partly = sum(job.amount / (job.amount + job.left) for job in short if job.left)
            share = (len(bounded) - len(short) + partly) / (len(bounded) + len(self.plan.upcoming))
            run.progress_pct = 100 * share

    def _add_run_configs(self, entries: Collection[Entry], *, over: bool) -> None:
        rows = [
            {
                "run_id": self.record.run.run_id,
                "config_id": each.configuration.config_id,
                "position": position,
                "asked": each.asked,
                "amount_before": each.before,
                "amount_after": each.amount if over else None,
                "error": each.error_among(self.failures),
                "cpu_seconds": sum(job.cpu_seconds for job in each.jobs) if over else None,
                "work_seconds": sum(job.seconds for job in each.jobs) if over else None,
                "pinned_versions": each.pinned_versions,
            }
            for position, each in enumerate(self.plan.entries)
            if each in entries
        ]
        self.add(RUN_CONFIGS, rows)


@contextmanager
def recorded(plan: Plan) -> Iterator[Recording]:
    """Records a run and publishes its results, however it ends."""
    workspace = plan.workspace
    try:
        recording = Recording(plan)
        try:
            recording.catch_up()
            with _publishing(workspace):
                yield recording
        except BaseException as error:
            interrupted = isinstance(error, RunCancelled) or not isinstance(error, Exception)
            trouble = _unstorable(workspace, error) if isinstance(error, OSError) else str(error)
            with suppress(OSError):
                recording.end(
                    "interrupted" if interrupted else "failed",
                    recording.error if interrupted else trouble,
                    all_stored=interrupted or isinstance(error, WorkFailed),
                )
            raise
        status: Status = "failed" if recording.error else "completed"
        recording.end(status, recording.error, all_stored=True)
    except OSError as error:
        raise WorkFailed(_unstorable(workspace, error)) from error


def _commit_of(folder: Path) -> str | None:
    """Gives the commit that is checked out in a folder, or None if Git knows of none."""
    with suppress(OSError, subprocess.SubprocessError):
        asked = ["git", "rev-parse", "--verify", "HEAD"]
        answer = subprocess.run(asked, cwd=folder, capture_output=True, timeout=5, check=True)
        return answer.stdout.decode().strip()
    return None


def _unstorable(workspace: Workspace, error: OSError) -> str:
    return (
        f"cannot write to {workspace.root}: {error.strerror or error}. What was stored is safe. "
        "Make room, perhaps with `parlour prune`, and run again to go on."
    )


@contextmanager
def _publishing(workspace: Workspace) -> Iterator[None]:
    over = threading.Event()

    def keep_publishing() -> None:
        pause = _FIRST_PUBLISHED_AFTER
        while not over.wait(pause):
            pause = _PUBLISH_EVERY
            try:
                publish(workspace, catalog_of(workspace))
            except Exception as error:  # The run goes on, and tries again at its end.
                workspace.warn(f"The snapshot could not be renewed: {error}")

    publisher = threading.Thread(target=keep_publishing, name="publisher", daemon=True)
    publisher.start()
    try:
        yield
    finally:
        over.set()
        publisher.join()
