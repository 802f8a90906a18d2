"""Shows a run: a bar in a terminal, and elsewhere a plain line now and then."""

import sys
import threading
import time
from datetime import datetime

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from parlour.base import printable, tell, without_secrets
from parlour.flows.execution.progress import Progress, Watcher, cost_in_words, is_line_due
from parlour.flows.execution.progress import progress_in_words


class Display(Watcher):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._live: Live | None = None
        self._warned: set[str] = set()
        self._lock = threading.Lock()
        self._start = self._said = time.monotonic()
        self._last: Progress | None = None

    def note(self, text: str) -> None:
        self._said = time.monotonic()
        if self._live:
            shown = printable(without_secrets(text, keep_links=True), sys.stderr)
            self._console.print(Text(shown), soft_wrap=True)
        else:
            tell(text)

    def warn(self, text: str) -> None:
        with self._lock:
            if text not in self._warned:
                self._warned.add(text)
                self.note(f"Warning: {text}")

    def show(self, progress: Progress | None) -> None:
        if progress is None:
            self._finish()
        elif sys.stderr.isatty():
            self._draw(progress)
        elif is_line_due(self._start, self._said):
            self.note(f"{datetime.now():%H:%M:%S} {progress_in_words(progress)}")
        self._last = progress

    def _draw(self, progress: Progress) -> None:
        line = Table.grid(padding=(0, 1))
        total = None if progress.share is None else 1
        line.add_row(
            ProgressBar(total, progress.share or 0, width=18), Text(progress_in_words(progress))
        )
        if self._live is None:
            self._live = Live(
                console=self._console, transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._live.start()
        self._live.update(line, refresh=True)

    def _finish(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None
        if (last := self._last) and last.cpu_seconds:
            self.note(cost_in_words(last.games, last.seconds, last.cpu_seconds))
