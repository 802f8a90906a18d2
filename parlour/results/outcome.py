"""How a run ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from parlour.base import Sheet, WorkFailed, say
from parlour.results.changes import news_in, news_in_words
from parlour.results.game_catalog import Result, read_results
from parlour.results.overview import findings_of, sheets
from parlour.results.selection import Finding, Selection
from parlour.tasks import Configuration, Goal
from parlour.warehouse import Connection, Workspace

GoalT = TypeVar("GoalT", bound=Goal)


@dataclass(frozen=True)
class Outcome:
    workspace: Workspace
    run_id: str
    configurations: Sequence[Configuration]
    """Those that its tables list."""
    goals: Sequence[Goal]
    error: str | None
    """Names what failed. All else has finished."""

    @cached_property
    def selection(self) -> Selection:
        ids: dict[str, dict[str, None]] = {}
        for goal in self.goals:
            if goal.result_id:
                ids.setdefault(goal.results_view, {})[goal.result_id] = None
        config_ids = [each.config_id for each in self.configurations]
        return Selection(config_ids, {view: list(own) for view, own in ids.items()})

    def goals_of(self, kind: type[GoalT]) -> list[GoalT]:
        return [goal for goal in self.goals if isinstance(goal, kind)]

    def read(self, reader: Callable[[Connection, Selection], Result]) -> Result:
        return read_results(self.workspace, lambda db: reader(db, self.selection))

    def raise_any_error(self) -> None:
        if self.error:
            raise WorkFailed(self.error)

    @cached_property
    def sheets(self) -> Sequence[Sheet]:
        return self.read(sheets)

    @cached_property
    def findings(self) -> Sequence[Finding]:
        return self.read(findings_of)

    @cached_property
    def news(self) -> Sequence[str]:
        """What it has changed in earlier results."""
        return self.read(lambda connection, _: news_in(connection, self.run_id))

    @property
    def news_in_words(self) -> str:
        return news_in_words(self.news)

    @property
    def brief_sheets(self) -> Sequence[Sheet]:
        """The main table of each game, with the rows that its finding is about."""
        about = [config_id for each in self.findings for config_id in each.config_ids]
        return self.read(lambda db, own: sheets(db, replace(own, config_ids=about), is_brief=True))


def say_where_results_are(workspace: Workspace) -> None:
    if workspace.report.is_file():
        say(f"Report: {workspace.report}")
    say(f"Warehouse: {workspace.snapshot}")
