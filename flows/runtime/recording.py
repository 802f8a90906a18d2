"""The bookkeeping of one run: its record, its configurations, and the snapshot as it goes."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version

from parlour.base import RunCancelled, WorkFailed, counted
from parlour.flows.runtime.game_catalog import catalog
from parlour.flows.runtime.planning import Planned, plan
from parlour.flows.runtime.seated_policies import with_policies
from parlour.flows.runtime.solve_planning import target_rows
from parlour.tasks import Job
from parlour.warehouse import (
    CONFIGS,
    PLUGIN_FILES,
    PLUGINS,
    RUN_CONFIGS,
    SOLVE_TARGETS,
    RecordKind,
    RunRecord,
    Status,
    Workspace,
    publish,
)
from parlour.warehouse.files import add_plugin_data, add_rows, config_ids_in

_FIRST_PUBLISHED_AFTER = 3.0
_PUBLISH_EVERY = 25.0
_FAILURES_NAMED = 10


class Recording:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self.record = RunRecord(workspace, name, version("parlour"))
        self.planned: list[Planned] = []
        self.failures: dict[Job, str] = {}
        self.tournament_ids: list[str] = []
        self._seating = threading.Lock()

    @property
    def error(self) -> str | None:
        if not self.failures:
            return None
        lines = [f"{job.label} ({job.config_id}): {text}" for job, text in self.failures.items()]
        if len(lines) > _FAILURES_NAMED:
            lines[_FAILURES_NAMED:] = ["The view run_configs has the errors of the rest."]
        if unplayed := sum(bool(each.needs) for each in self.planned):
            lines.append(f"{counted(unplayed, 'other')} waited for a solve, and had no games.")
        return "\n".join([f"{counted(len(self.failures), 'configuration')} failed.", *lines])

    def register(self, planned: Sequence[Planned]) -> None:
        """Stores what the run asks for, before any result of it."""
        self.planned += planned
        self.record.run.configurations = len(self.planned)
        self._store_requests([each for each in planned if not each.needs])

    def with_policies_seated(self, planned: Sequence[Planned]) -> list[Planned]:
        """Plans anew those that have waited for solves, in place of their stand-ins."""
        waited = [each for each in planned if each.needs]
        if not waited:
            return list(planned)
        with self._seating:
            seated = plan(
                with_policies([w.request for w in waited], self.workspace), self.workspace
            )
            anew = dict(zip((each.job for each in waited), seated, strict=True))
            self.planned = [anew.get(each.job, each) for each in self.planned]
            self._store_requests(seated)
        return [anew.get(each.job, each) for each in planned]

    def _store_requests(self, planned: Sequence[Planned]) -> None:
        configurations = [each.request.configuration for each in planned]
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
        with self.workspace.locked():
            known = config_ids_in(self.workspace, CONFIGS)
        self.add(CONFIGS, [c.as_row() for c in configurations if c.config_id not in known])
        self.add(SOLVE_TARGETS, target_rows([each.request for each in planned]))
        self._add_run_configs(over=False)

    def add(self, kind: RecordKind, rows: Sequence[Mapping[str, object]]) -> None:
        add_rows(self.workspace, kind, rows)

    def end(self, status: Status, error: str | None, *, all_stored: bool) -> None:
        try:
            if all_stored:
                self._add_run_configs(over=True)
            if status == "completed":
                self.record.run.progress_pct = 100.0
            self.record.finish(status, error)
        finally:
            self.record.release()
        publish(self.workspace, catalog())

    def _add_run_configs(self, *, over: bool) -> None:
        rows = [
            {
                "run_id": self.record.run.run_id,
                "config_id": each.job.config_id,
                "position": position,
                "asked": each.request.budget.asked,
                "amount_before": each.before,
                "amount_after": each.job.amount if over else None,
                "error": self.failures.get(each.job),
            }
            for position, each in enumerate(self.planned)
            if not each.needs
        ]
        self.add(RUN_CONFIGS, rows)


@contextmanager
def recorded(workspace: Workspace, name: str) -> Iterator[Recording]:
    """Records a run and publishes its results, however it ends."""
    try:
        recording = Recording(workspace, name)
        try:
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
        status: Status = "failed" if recording.failures else "completed"
        recording.end(status, recording.error, all_stored=True)
    except OSError as error:
        raise WorkFailed(_unstorable(workspace, error)) from error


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
                publish(workspace, catalog())
            except Exception as error:  # The run goes on, and tries again at its end.
                workspace.warn(f"The snapshot could not be renewed: {error}")

    publisher = threading.Thread(target=keep_publishing, name="publisher", daemon=True)
    publisher.start()
    try:
        yield
    finally:
        over.set()
        publisher.join()
