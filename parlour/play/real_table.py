"""Follows a real game with advice, and keeps its record. It knows nothing of a terminal."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from parlour.advice import OnProgress, Review, WorkspacePolicies, reviewed
from parlour.base import BadInput, Location, WorkFailed, read_users_text, write_whole
from parlour.games.contract import Advice, RecordFormat, Rules, TrainedPlayer, advising_of
from parlour.games.contract import game_named
from parlour.play.saved_games import rules_of_record
from parlour.tasks.keys import game_name, located, plain_name, read_position


class _WithoutTraining(WorkspacePolicies):
    """People at a table can wait some seconds for a solve, but not minutes for a net."""

    def trained(self, rules: Rules, *, may_train: bool) -> TrainedPlayer:
        return super().trained(rules, may_train=False)


class RealTable:
    """Its `game` takes what happens, as a person types it."""

    def __init__(
        self, written: str, record: str, keys: Mapping[str, Any], workspace: Location | None
    ) -> None:
        """Takes a game up where a record ends. The keys are options."""
        game, self._records = game_name(written), _records_of(written)
        self.rules = rules_of_record(written, self._records, record, keys)
        self.game = self._records.followed(self.rules, record)
        self._advising, self._workspace = advising_of(game), workspace
        self._name, self._policies = game, _WithoutTraining(game, workspace, may_wait=True)

    @classmethod
    def begun(
        cls, written: str, players: str, keys: Mapping[str, Any], workspace: Location | None
    ) -> "RealTable":
        """Begins a game of the players that a person lists, or of so many."""
        advising, _, position = read_position(written, keys)
        record = _records_of(written).begun(players, position)
        implied = {key: n for key, n in advising.implied(position).items() if key != "players"}
        options = {key: value for key, value in keys.items() if key not in advising.keys}
        return cls(written, record, implied | options, workspace)

    @classmethod
    def resumed(
        cls, written: str, file: Path, keys: Mapping[str, Any], workspace: Location | None
    ) -> "RealTable":
        """Goes on with the record in a file, which is left as it is."""
        record = read_users_text(file, _records_of(written).most_bytes)
        with located(str(file)):
            return cls(written, record, keys, workspace)

    def advice(self) -> Advice | None:
        """Gives advice if the person is to move, with the rivals learnt from the dice shown."""
        if (state := self.game.state) is None:
            return None
        return self._advising.advice_on(state, self._policies, is_hurried=True)

    def review(self, progress: OnProgress | None = None) -> Review:
        """Gives what `parlour review` gives for the record."""
        decisions = self._records.decisions(self.rules, self.game.record)
        policies = WorkspacePolicies(self._name, self._workspace, may_wait=True)
        return reviewed(self._advising, decisions, policies, progress)


@dataclass
class RecordFile:
    """A new file, which is made when a record is first kept in it. It never replaces another."""

    written: str
    """The game's name."""
    wanted: Path | None = None
    """Without this, it is named after the game and the day, in the current folder."""
    made: Path | None = None

    def __post_init__(self) -> None:
        if self.wanted and (self.wanted.exists() or self.wanted.is_symlink()):
            raise BadInput(f"{self.wanted} exists already. A real game is saved in a new file.")
        if self.wanted and self.wanted.suffix.lower() == ".json":
            raise BadInput("a real game is saved as a record, and not as JSON. Name a .txt file.")

    def keep(self, record: str) -> None:
        """Writes the record in place of its earlier self, or raises `WorkFailed`."""
        try:
            self.made = self.made or self._new_file()
            write_whole(self.made, record.encode(errors="replace"))
        except OSError as error:
            raise WorkFailed(f"The game could not be saved: {error.strerror}.") from None

    def _new_file(self) -> Path:
        first = self.wanted or Path(f"{plain_name(self.written)}-{date.today()}.txt")
        for number in count(1):
            file = first.with_stem(f"{first.stem}-{number}") if number > 1 else first
            try:
                file.touch(exist_ok=False)
            except FileExistsError:
                continue
            break
        return file


def _records_of(written: str) -> RecordFormat[Any]:
    simulation = game_named(game_name(written)).simulation
    records = simulation.record_format() if simulation else None
    if not records or records.first_keys is None:
        raise BadInput(f"a real game of {written} cannot be followed.")
    return records
