"""The job of playing one configuration up to its budget."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from parlour.games.contract import simulation_of
from parlour.tasks import Configuration, Job, Output, Pace, Records, Work, WorkerData, estimate
from parlour.tasks import is_interval_sound, programs
from parlour.tasks.players import StrategyFailed
from parlour.tasks.simulation.budget import GamesBudget
from parlour.tasks.simulation.chunk import Chunk, Played
from parlour.tasks.simulation.conduct import Conduct
from parlour.tasks.simulation.game_ranges import GameRanges
from parlour.tasks.simulation.worker_calls import play_chunk

ENDLESS = 2**62
"""The number of games that stands for no limit."""

_FIRST_JUDGED = 1024
_FIRST_CHUNK, _FIRST_SECONDS = 2**16, 1.0
"""A job has only one chunk out until that has shown how fast its games are."""


@dataclass(frozen=True, kw_only=True)
class MissingGames:
    """What a configuration lacks, against what is stored."""

    uncounted: Sequence[range]
    """Blocks of games in no histogram."""
    unkept: Sequence[range] = ()
    """Blocks that are counted, but whose games are wanted one by one and are not there."""
    exact: bool = False
    stored: int = 0
    reached: int = 0
    """One more than the highest game number stored."""
    histogram: Mapping[int, int] = field(default_factory=dict)
    """The stored games by the main figure's metric. Needed only for a `precision`."""


def judged_at(games: int) -> int:
    """The first count from `games` up at which precision is judged: four to each doubling."""
    games = max(games, _FIRST_JUDGED)
    step = 1 << games.bit_length() - 3
    return -(-games // step) * step


def _power_of_two_near(games: float) -> int:
    return 1 << int(max(1, games) * 1.4).bit_length() - 1


class SimulationJob(Job):
    """Cuts a configuration's missing games into chunks.

    Under a `precision`, no game is played past the next judged count until all before it are in.

    So the stopping point depends on nothing but the games themselves.
    """

    at_fault: str | None = None
    """Once it has failed, the name in its seats of the strategy to blame, if that is known."""

    def __init__(
        self,
        configuration: Configuration,
        budget: GamesBudget,
        missing: MissingGames,
        read_data: Callable[[], Sequence[WorkerData]] = tuple,
        conduct: Conduct | None = None,
    ) -> None:
        """Puts off reading any policy or data file until work is asked for."""
        self.configuration, self._read_data = configuration, read_data
        self.config_id, self.label = configuration.config_id, configuration.label
        self.budget, self._conduct = budget, conduct or Conduct()
        self._names = [seat.name for seat in configuration.seats if seat.plugin]
        self.amount = missing.stored
        self.figure = simulation_of(configuration.game).main_figure
        self.histogram = Counter(missing.histogram)
        self._uncounted, self._unkept = GameRanges(missing.uncounted), GameRanges(missing.unkept)
        self._needs_exact = missing.exact
        self._horizon = judged_at(missing.reached) if budget.precision else ENDLESS
        self._expected = self._uncounted.games + self._unkept.games
        self._rate: float | None = None
        self._out = 0
        self._winding_down = False
        self._judge()

    @property
    def left(self) -> int | None:
        endless = self._uncounted and self.budget.games is None
        return None if endless else self._uncounted.games + self._unkept.games

    @property
    def finished(self) -> bool:
        wanted = self._uncounted or self._unkept or self._needs_exact
        return not self._out and (self._is_over or not wanted)

    @property
    def progress(self) -> float:
        return 1.0 if self.finished else min(1.0, self.games_played / max(self._expected, 1))

    def wind_down(self) -> None:
        self._winding_down = True

    def next_work(self, pace: Pace) -> Work | None:
        if self._is_over or (self._out and self._rate is None):
            return None
        if name := self._conduct.staller_among(self._names):
            self.at_fault = name
            raise self._conduct.refusal_of(name)
        counted = not self._unkept
        size = self._chunk_size(pace)
        blocks = self._uncounted.take(size, self._horizon) if counted else []
        blocks = blocks or self._unkept.take(size, ENDLESS)
        if not blocks and not self._needs_exact:
            return None
        chunk = Chunk(
            configuration=self.configuration,
            blocks=blocks,
            seconds=self._most_seconds(pace),
            keep_below=self.budget.keep_games,
            counted=counted,
            exact=self._needs_exact,
            time_limit=self.budget.time_limit,
            is_first=self._rate is None,
            logged=self._logged(),
        )
        self._needs_exact = False
        self._out += 1
        return Work(play_chunk, (chunk,), data=self._read_data())

    def accept(self, work: Work, result: Played) -> Sequence[Output]:
        chunk: Chunk = work.arguments[0]
        self._out -= 1
        self.games_played += result.games
        self._conduct.games.update(dict.fromkeys(self._names, result.games))
        self.seconds += result.seconds
        self.amount += result.games if chunk.counted else 0
        self.warnings = [
            *result.warnings,
            *(
                f"{fault.name} has forfeited, and its log lists each time: {fault.message}"
                for fault in self._conduct.note_faults(result.faults)
            ),
        ]
        if result.games:
            self._rate = result.games / result.seconds
        if result.unplayed:
            (self._uncounted if chunk.counted else self._unkept).put_back(result.unplayed)
        if self.budget.precision:
            self.count(result)
        self._judge()
        tables = {"exact": result.exact, "histograms": result.histograms}
        records = [Records(kind, table) for kind, table in tables.items() if table]
        kept = [result.kept] if result.kept else []
        return [*records, *kept, *self._conduct.note_printed(result.printed)]

    def accept_failure(self, error: Exception) -> Sequence[Output]:
        if not isinstance(error, StrategyFailed):
            return ()
        self.at_fault = error.at_fault
        self._conduct.note_faults(filter(None, [error.fault]))
        return self._conduct.note_printed(error.printed)

    def count(self, result: Played) -> None:
        """Adds a chunk to the histogram of the figure's metric."""
        for row in result.histograms.to_pylist() if result.histograms else ():
            if row["metric"] == self.figure.metric:
                self.histogram[row["value"]] += row["games"]

    @property
    def _is_over(self) -> bool:
        """Whether time is up. A configuration with no games still gets a chunk, for its row."""
        return self._winding_down and self.amount > 0

    def _logged(self) -> dict[str, int] | None:
        """Gives the length of each plug-in's log, unless they have none. A program always has."""
        has_program = any(name.startswith(programs.PROGRAM) for name in self._names)
        if not (self.budget.is_logged or has_program):
            return None
        return {name: self._conduct.logged[name] for name in self._names}

    def _chunk_size(self, pace: Pace) -> int:
        if self._rate is None:
            return _FIRST_CHUNK
        size = self._rate * pace.seconds
        # Near the end, or before a judged count, smaller chunks keep every worker busy.
        left = self._unkept.games or min(self._uncounted.games, self._horizon - self.amount)
        size = max(min(size, left / pace.slots), size / 8)
        if pace.grain:
            step = _power_of_two_near(self._rate * pace.grain)
            return step * max(1, round(size / step))
        # Once a chunk has ended at a multiple of their size, those after it are one block each.
        whole, games = _power_of_two_near(size), self._unkept or self._uncounted
        return whole - (games.first % whole if games else 0)

    def _most_seconds(self, pace: Pace) -> float:
        if self._rate is None:
            return min(pace.seconds, _FIRST_SECONDS)
        return pace.seconds + (4 * pace.grain if pace.grain else pace.seconds)

    def _judge(self) -> None:
        precision = self.budget.precision
        if not precision or self._out or not self._uncounted:
            return
        if self._uncounted.first < self._horizon:
            return
        margin = estimate(self.figure, self.histogram).margin
        if margin <= precision and is_interval_sound(self.figure, self.histogram):
            self._uncounted.take_all()
            self.met_target = f"a precision of {precision:g}" if self.games_played else None
            return
        self._horizon = judged_at(self._uncounted.first + 1)
        needed = self.amount * max(0.25, (margin / precision) ** 2 - 1)
        self._expected = self.games_played + int(min(needed, self._uncounted.games))
