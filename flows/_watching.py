"""What a run tells whoever is watching it."""

from collections.abc import Collection
from dataclasses import dataclass

from parlour.tasks._job import Job


@dataclass(frozen=True)
class Progress:
    finished: int
    configurations: int
    games: int
    games_per_second: float
    share: float | None
    """From 0 to 1, or None for a run with no end."""
    seconds_left: float | None


class Watcher:
    """Says nothing. Any thread may call it."""

    def note(self, text: str) -> None:
        """A step in the run, or a link."""

    def warn(self, text: str) -> None:
        """Something that the user should know, though the run goes on."""

    def show(self, progress: Progress | None) -> None:
        """None when the work is over."""


def share_done(spent: Collection[tuple[Job, float]]) -> float:
    """The share of all work that is done, from the seconds that workers have spent on each job.

    A job that has not begun is taken to be as long as the middle one of those that have.
    """
    begun = [
        (seconds, seconds / job.progress) for job, seconds in spent if seconds and job.progress
    ]
    if not begun:
        return 0.0
    lengths = sorted(length for _, length in begun)
    unbegun = sum(not (job.finished or (seconds and job.progress)) for job, seconds in spent)
    return sum(seconds for seconds, _ in begun) / (
        sum(lengths) + unbegun * lengths[len(begun) // 2]
    )
