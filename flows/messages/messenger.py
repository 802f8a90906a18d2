"""Decides whether a run's end is worth a message, and words it."""

import itertools
import platform
import threading
from collections.abc import Callable, Sequence

from parlour.base import RunCancelled, plain, worded
from parlour.flows.execution import cost_in_words
from parlour.flows.messages.sending import Message, addresses_for, send
from parlour.flows.planning import Plan
from parlour.results import Outcome
from parlour.tasks.sweeps import Notifying
from parlour.warehouse import Run, Workspace, read_runs, settle_runs

_LONGEST_PART = 800
"""In characters, so that a long error leaves room for the results where a service has a limit."""
_MOST_FINDINGS = 2
_PATIENCE_WHEN_STOPPED = 2.0


class Messenger:
    """Sends at most one message on how a run has ended. Nothing in here can fail the run."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn = warn
        self.name, self.notifying = "sweep", Notifying()
        """Set ahead of `follow`, they serve for a sweep that cannot be read."""
        self.workspace: Workspace | None = None
        self._plan: Plan | None = None
        self._unsent = threading.Lock()

    def follow(self, plan: Plan) -> None:
        """Call it as a run begins. If runs keep being killed, it says so now, while it can."""
        self._plan, self.workspace = plan, plan.workspace
        self.name, self.notifying = plan.sweep.name, plan.sweep.notifying

        def of_kills() -> Message | None:
            _, killed = self._runs()
            title = f"{self.name} keeps being killed"
            return self._message(title, [_of_kills(killed)], is_bad=True) if killed[1:] else None

        if addresses_for(self.notifying):
            threading.Thread(target=self._send, args=[of_kills], daemon=True).start()

    def tell_of_outcome(self, outcome: Outcome) -> None:
        def parts() -> list[str]:
            is_first = self._plan and not any(each.before for each in self._plan.entries)
            findings = [each.text for each in outcome.findings[:_MOST_FINDINGS]] if is_first else []
            results = outcome.news_in_words or "\n".join(findings)
            nothing = "No clear lead, target or proof has changed."
            return [outcome.error or "", results or nothing]

        self._tell("failed" if outcome.error else "completed", parts)

    def tell_of_error(self, error: BaseException) -> None:
        if isinstance(error, RunCancelled) or not isinstance(error, Exception):
            self._tell("was interrupted", lambda: ["What it had finished is stored."])
        else:
            self._tell("failed", lambda: [worded(error)])

    def tell_of_failed_start(self, why: str) -> bool:
        """Returns whether there was any address to try."""
        title = f"the schedule of {self.name} could not start"
        self._send(lambda: self._message(title, [why, f"On {platform.node()}."], is_bad=True))
        return bool(addresses_for(self.notifying))

    def _tell(self, ending: str, parts: Callable[[], Sequence[str]]) -> None:
        def message() -> Message | None:
            run, killed = self._runs()
            if self.notifying.only_failures and ending != "failed" and not killed:
                return None
            shortfall, cost = (run.shortfall_in_words, _of_cost(run)) if run else ("", "")
            told = [_of_kills(killed), shortfall, *parts(), cost]
            return self._message(f"{self.name} {ending}", told, is_bad=ending != "completed")

        if self._unsent.acquire(blocking=False):
            self._send(message, *[_PATIENCE_WHEN_STOPPED] * (ending == "was interrupted"))

    def _send(self, make: Callable[[], Message | None], *patience: float) -> None:
        try:
            addresses = addresses_for(self.notifying)
            if addresses and (message := make()):
                for name, trouble in send(message, addresses, *patience):
                    if trouble:
                        self.warn(f"No message was sent to {name}: {trouble}.")
        except Exception as error:  # Its own words could hold an address.
            self.warn(f"No message was sent, because of a {type(error).__name__}.")

    def _runs(self) -> tuple[Run | None, list[Run]]:
        """This run's record, and the killed runs of its sweep since the last that was not."""
        if not (self.workspace and self.workspace.exists):
            return None, []
        try:
            with self.workspace.locked():
                settle_runs(self.workspace)
                runs = [run for run in read_runs(self.workspace) if run.sweep == self.name]
        except OSError:  # A full disk is just what the message should tell of.
            return None, []
        own_id = self._plan.context.run_id if self._plan else None
        earlier = (run for run in reversed(runs) if run.run_id != own_id)
        killed = list(itertools.takewhile(lambda run: run.was_killed, earlier))
        return next((run for run in runs if run.run_id == own_id), None), killed

    def _message(self, title: str, parts: Sequence[str], *, is_bad: bool) -> Message:
        """The body begins with the title, since some services show only that."""
        title = " ".join(f"Parlour: {title}".split())
        title = title if len(title) <= 150 else f"{title[:120]}...{title[-25:]}"
        place = f"Workspace: {self.workspace.root} on {platform.node()}" if self.workspace else ""
        body = "\n\n".join(map(_shortened, filter(None, [f"{title}.", *parts, place])))
        return Message(plain(title), plain(body), is_bad)


def _of_kills(killed: Sequence[Run]) -> str:
    if not killed:
        return ""
    latest = f"{killed[0].run_id}, begun at {killed[0].started_at.astimezone():%Y-%m-%d %H:%M %Z}"
    if killed[1:]:
        return f"The {len(killed)} runs before this one were killed. The last was {latest}."
    return f"The run before this one ({latest}) was killed. What it had stored is kept."


def _of_cost(run: Run) -> str:
    seconds = ((run.finished_at or run.started_at) - run.started_at).total_seconds()
    cost = cost_in_words(run.games_played, seconds, run.cpu_seconds) if run.cpu_seconds else ""
    return f"Run {run.run_id}. {cost}".strip()


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_PART else f"{text[:_LONGEST_PART]}... (cut short)"
