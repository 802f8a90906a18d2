"""The job of taking one training to its budget.

It has one slice out at a time, since copies that learn side by side and are averaged do no better
than one alone. A training is small, so all of it travels with each slice.
"""

import sys
from collections.abc import Callable, Sequence

from parlour.tasks import Bundle, Configuration, Job, Pace, ReadCheckpoint, Work, WorkerData
from parlour.tasks.learning.progress import TRAININGS, Progress, as_tables, progress_in
from parlour.tasks.learning.tables import learning_of, rules_of_test
from parlour.tasks.learning.worker_calls import Slice, Trained, train

_FIRST_STORED_AFTER, _STORE_EVERY = 3.0, 30.0


class TrainingJob(Job):
    most_slots = 1

    def __init__(
        self,
        configuration: Configuration,
        *,
        label: str,
        games: int | None,
        time_limit: float,
        stored_games: int,
        read_stored: ReadCheckpoint,
        read_data: Callable[[], Sequence[WorkerData]],
    ) -> None:
        self._configuration, self._games, self._time_limit = configuration, games, time_limit
        self.config_id, self.label = configuration.config_id, label
        self.amount = self._began = self._reached = stored_games
        self._read_stored, self._read_data = read_stored, read_data
        self._progress: Progress | None = None
        self._is_out = self._is_winding_down = False
        self._store_at = _FIRST_STORED_AFTER

    @property
    def finished(self) -> bool:
        return not self._is_out and self._is_ending and self.amount == self._reached

    @property
    def left(self) -> int | None:
        return None if self._games is None else max(0, self._games - self._reached)

    @property
    def progress(self) -> float:
        if self.finished or self._games is None:
            return float(self.finished)
        return (self._reached - self._began) / max(1, self._games - self._began)

    def wind_down(self) -> None:
        self._is_winding_down = True

    def next_work(self, pace: Pace) -> Work | None:
        if self._is_out or self.finished:
            return None
        if self._progress is None and (tables := self._read_stored()):
            self._progress = progress_in(tables)
        order = Slice(
            configuration=self._configuration,
            start=self._progress,
            last_game=self._reached if self._is_ending else self._games or sys.maxsize,
            seconds=pace.seconds,
            wants_test=self.seconds >= self._store_at,
            time_limit=self._time_limit,
        )
        self._is_out = True
        return Work(train, (order,), self._read_data())

    def accept(self, work: Work, result: Trained) -> Sequence[Bundle]:
        earlier, progress = self._progress, result.progress
        self._progress, self._reached, self._is_out = progress, progress.games, False
        self.games_played += progress.games - (earlier.games if earlier else 0)
        self.seconds += progress.seconds - (earlier.seconds if earlier else 0)
        self.warnings = result.warnings
        is_due = self._is_ending or self.seconds >= self._store_at
        return [self._stored(progress)] if progress.is_tested and is_due else []

    def unstored(self) -> Sequence[Bundle]:
        progress, self._progress = self._progress, None  # A run keeps its jobs, but not their nets.
        return [self._stored(progress)] if progress and progress.games > self.amount else []

    def _stored(self, progress: Progress) -> Bundle:
        self.amount, self._store_at = progress.games, self.seconds + _STORE_EVERY
        game, seats = self._configuration.game, self._configuration.seats
        opponent = seats[0].name if seats else learning_of(game).yardstick
        players = rules_of_test(game, self._configuration.options).seat_count
        tables = as_tables(progress, self.config_id, opponent, players)
        return Bundle(TRAININGS, self.config_id, progress.games, tables)

    @property
    def _is_ending(self) -> bool:
        """Once time is up, one with no games yet still does a slice, for its row."""
        return self.left == 0 or (self._is_winding_down and self._reached > 0)
