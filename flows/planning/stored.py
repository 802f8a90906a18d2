"""Shows steps and jobs what a workspace has stored."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import pyarrow as pa
import pyarrow.compute as pc

from parlour.flows.planning.deal_scores import read_deal_scores
from parlour.flows.planning.noisy_values import NoisyTwins
from parlour.games.contract import Figure, Rules
from parlour.results import catalog_of, read_results
from parlour.results.policies import read_solutions, read_trainings, seated_readers, solutions_for
from parlour.tasks import Configuration, DealScores, ReadCheckpoint, Solution, Stored, StoredGames
from parlour.tasks import Training, WorkerData
from parlour.warehouse import BUNDLE_KIND_NAMED, CONFIGS, EXACT, RECORD_KIND_NAMED, BundleKind
from parlour.warehouse import GamesKind, Workspace
from parlour.warehouse.files import config_ids_in, games_counted, games_kept, histograms_of
from parlour.warehouse.files import latest_bundles, read_bundle, read_records
from parlour.warehouse.snapshot import publish

_held: WeakValueDictionary[str, WorkerData] = WeakValueDictionary()
"""The data that some job still has, so that all the jobs of a run share one copy."""


class StoredInWorkspace(Stored):
    """What many goals ask for at one time is read once, and remembered until `forget`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.flush: Callable[[], None] = lambda: None
        """Writes the results that a run under way still holds."""
        self.forget()

    def forget(self) -> None:
        """Call it once jobs have stored more."""
        self._is_flushed = self._is_published = False
        self._twins: NoisyTwins | None = None
        self._solutions: dict[tuple[str, Rules], list[Solution]] = {}
        self._trainings: dict[str, list[Training]] = {}
        self._configurations: dict[str, list[dict[str, Any]]] = {}

    def rows(self, kind: str, column: str, among: Collection[str]) -> list[dict[str, Any]]:
        with self._reading():
            table = read_records(self._workspace, RECORD_KIND_NAMED[kind])
        return list(table.filter(pc.field(column).isin(list(among))).to_pylist())

    def configurations(self, game: str) -> Sequence[Mapping[str, Any]]:
        if game not in self._configurations:
            self._configurations[game] = self.rows(CONFIGS.name, "game", [game])
        return self._configurations[game]

    def games(self, configurations: Sequence[Configuration]) -> list[StoredGames]:
        with self._reading():
            counted = games_counted(self._workspace)
            kept = games_kept(self._workspace, map(GamesKind, {c.game for c in configurations}))
            with_exact = config_ids_in(self._workspace, EXACT)
        ids = (each.config_id for each in configurations)
        return [StoredGames(counted.get(n, []), kept.get(n, []), n in with_exact) for n in ids]

    def histograms(self, config_ids: Collection[str]) -> Mapping[tuple[str, str], dict[int, int]]:
        with self._reading():
            return histograms_of(self._workspace, config_ids)

    def twin_of(self, configuration: Configuration) -> Configuration:
        if self._twins is None:
            with self._reading():
                self._twins = NoisyTwins(read_records(self._workspace, CONFIGS))
        return self._twins.as_stored(configuration)

    def solutions(self, configurations: Collection[Configuration]) -> Mapping[str, Solution]:
        with self._reading():
            return read_solutions(self._workspace, configurations)

    def solutions_for(self, game: str, rules: Collection[Rules]) -> Mapping[Rules, list[Solution]]:
        if unread := [each for each in rules if (game, each) not in self._solutions]:
            with self._reading():
                found = solutions_for(self._workspace, game, unread)
            self._solutions |= {(game, each): own for each, own in found.items()}
        return {each: self._solutions[game, each] for each in rules}

    def deal_scores(
        self, figure: Figure, tables: Mapping[tuple[int, ...], Configuration], batches: int
    ) -> DealScores:
        if not self._is_published and self._workspace.is_writable:
            with self._reading():  # While a run is under way, the snapshot may lag behind it.
                publish(self._workspace, catalog_of(self._workspace))
            self._is_published = True
        read = partial(read_deal_scores, figure=figure, tables=tables, batches=batches)
        return read_results(self._workspace, read)

    def trainings(self, game: str) -> Sequence[Training]:
        if game not in self._trainings:
            with self._reading():
                self._trainings[game] = read_trainings(self._workspace, game)
        return self._trainings[game]

    def checkpoint_reader(self, config_id: str, kind: str = "checkpoints") -> ReadCheckpoint:
        return partial(_read_latest, self._workspace, BUNDLE_KIND_NAMED[kind], config_id)

    def data_reader(self, configuration: Configuration) -> Callable[[], Sequence[WorkerData]]:
        return _DataReader(self._workspace, configuration)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        if not self._is_flushed:
            self.flush()
            self._is_flushed = True
        with self._workspace.locked():
            yield


@dataclass(slots=True)
class _DataReader:
    """Reads a configuration's data when first called. `functools.cache` is slow to set up."""

    workspace: Workspace
    configuration: Configuration
    data: list[WorkerData] | None = None

    def __call__(self) -> list[WorkerData]:
        if self.data is None:
            self.data = _read_data(self.workspace, self.configuration)
        return self.data


def _read_latest(
    workspace: Workspace, kind: BundleKind, config_id: str
) -> Mapping[str, pa.Table] | None:
    with workspace.locked():
        latest = latest_bundles(workspace, kind, [config_id]).get(config_id)
        return read_bundle(workspace, kind, latest, kind.tables) if latest else None


def _read_data(workspace: Workspace, configuration: Configuration) -> list[WorkerData]:
    readers = seated_readers(configuration, workspace)
    readers |= {each.key: each.copy.read_bytes for each in configuration.data_files}
    return [
        _held.get(key) or _held.setdefault(key, WorkerData(key, read()))
        for key, read in readers.items()
    ]
