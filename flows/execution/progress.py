"""What a run tells whoever is watching it."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from statistics import fmean

from parlour.base import counted, spoken_time
from parlour.flows.planning import Planned
from parlour.tasks import Job

_KNOWN_AFTER = 3.0
"""The seconds of steady work before which the time left is a wild guess."""


@dataclass(frozen=True)
class Progress:
    finished: int
    configurations: int
    games: int
    seconds: float
    """Since work began."""
    cpu_seconds: float
    share: float | None
    """From 0 to 1, or None for a run with no end."""
    seconds_left: float | None
    nash_conv: float | None = None
    """The highest among the solves that are under way."""
    compiled: tuple[int, int] = (0, 0)
    """How many entrants the workers have compiled, and how many they are to."""

    @property
    def games_per_second(self) -> float:
        return self.games / self.seconds


class Watcher:
    """Is told how a run goes, from any thread. This one says nothing."""

    def note(self, text: str) -> None:
        """Tells of a step in the run, or gives a link."""

    def warn(self, text: str) -> None:
        """Tells of something that the user should know, though the run goes on."""

    def show(self, progress: Progress | None) -> None:
        """Shows the progress, which is None when the work is over."""


def share_done(jobs: Collection[Job]) -> float:
    """The share of all work that is done, from the seconds that workers have spent on each job.

    A job that has not begun is taken to be as long as those that have are on average.
    """
    begun = [job for job in jobs if job.seconds and job.progress]
    if not begun:
        return 0.0
    lengths = [job.seconds / job.progress for job in begun]
    unbegun = sum(not (job.finished or (job.seconds and job.progress)) for job in jobs)
    return sum(job.seconds for job in begun) / (sum(lengths) + unbegun * fmean(lengths))


def least_seconds_left(jobs: Iterable[Job]) -> float:
    """What the longest job still needs, however many slots are free for it."""
    begun = (job for job in jobs if job.seconds and job.progress)
    return max((job.seconds * (1 / job.progress - 1) / job.most_slots for job in begun), default=0)


def is_all_compiled(planned: Iterable[Planned]) -> bool:
    """Whether each strategy and each kind of solve that has work to do has done some."""
    waiting, begun = set[object](), set[object]()
    for each in planned:
        kernels = each.request.kernels
        if each.job.seconds:
            begun |= kernels
        elif not each.job.finished:
            waiting |= kernels
    return waiting <= begun


class TimeLeft:
    """Reckons the time left by the pace since all was compiled."""

    def __init__(self) -> None:
        self._start: tuple[float, float] | None = None

    def seconds(self, share: float, work: float, now: float) -> float | None:
        """Call it from when all is compiled. `work` is how much is done, in any unit."""
        self._start = self._start or (work, now)
        gained, elapsed = work - self._start[0], now - self._start[1]
        if not share or gained <= 0 or elapsed < _KNOWN_AFTER:
            return None
        return work * (1 - share) / share * elapsed / gained


def progress_in_words(progress: Progress) -> str:
    if progress.compiled[0] < progress.compiled[1] and not progress.games:
        return "{:,}/{:,} entrants compiled".format(*progress.compiled)
    parts = [f"{progress.finished:,}/{progress.configurations:,} done"]
    if progress.share is not None:
        parts.insert(0, f"{progress.share:.0%}")
    if progress.games:
        rate = progress.games_per_second
        parts.append(f"{rate:,.0f} games/s" if rate >= 10 else f"{rate:.2g} games/s")
    if progress.nash_conv is not None:
        parts.append(f"NashConv {progress.nash_conv:.2g}")
    if progress.seconds_left is not None:
        parts.append(f"{spoken_time(progress.seconds_left)} left")
    elif not (progress.share or progress.games or progress.nash_conv):
        parts.append("starting workers and compiling")
    return ", ".join(parts)


def cost_in_words(games: int, seconds: float, cpu_seconds: float) -> str:
    work = f"Played {counted(games, 'game')} in" if games else "Worked for"
    cpu = f"{cpu_seconds:.1f}s" if cpu_seconds < 10 else spoken_time(cpu_seconds)
    return f"{work} {spoken_time(max(1, seconds))}, using {cpu} of CPU time."


def is_line_due(start: float, last_said: float, least: float = 5) -> bool:
    """Whether to log the progress: often at first, and over a night once in five minutes."""
    return time.monotonic() - last_said > min(300, max(least, (last_said - start) / 30))
