"""Adds, reads and removes the folders of a `BundleKind`. All but adding needs the lock.

Two solves or trainings can have one configuration and one version but other bits, as when they had
more or less memory. These are twins. A seat tells them apart by its `id:version:hash`.
"""

import errno
import math
import re
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from parlour.base import digest
from parlour.warehouse import SOLUTIONS, BundleKind, Workspace, remove
from parlour.warehouse.files.parquet import Content, check_file, intact, read_file, write_file
from parlour.warehouse.files.schemas import filled_in

_NAME = re.compile(r"(?P<config_id>[0-9a-f]+)-(?P<version>\d+)of(?P<tables>\d+)(-[0-9a-f]{8})?")


class StoredBundle(NamedTuple):
    config_id: str
    version: int
    folder: Path
    tables: tuple[str, ...]

    def file_of(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"


class Rank(NamedTuple):
    """Orders a configuration's bundles by their content, and so alike in every workspace."""

    version: int
    strength: float
    """For a solve, minus its NashConv."""
    seated_as: str
    """Its `id:version:hash`. It is empty if no seat can play it."""


def add_bundle(
    workspace: Workspace,
    kind: BundleKind,
    config_id: str,
    version: int,
    tables: Mapping[str, pa.Table],
) -> None:
    names = _tables_of(kind, len(tables))
    folder = workspace.results / kind.name / f"{config_id}-{version}of{len(names)}"
    # If the name is taken, this may be a twin. If it is only a copy, `merge_bundles` removes it.
    spare = [folder.with_name(f"{folder.name}-{secrets.token_hex(4)}")] if kind.is_played else []
    for place in [folder, *spare]:
        try:
            with workspace.writing(place) as aside:
                aside.mkdir()
                for name in names:
                    table = tables[name].select(list(kind.tables[name]))
                    write_file(table, aside / f"{name}.parquet")
            return
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise


def latest_bundles(
    workspace: Workspace, kind: BundleKind, config_ids: Collection[str] | None = None
) -> dict[str, StoredBundle]:
    """The intact bundle of the highest `Rank` of each of these configurations, or else of all."""
    check = partial(check_file, seals=workspace.is_writable)
    latest: dict[str, StoredBundle] = {}
    for bundle in stored_bundles(workspace, kind):
        is_wanted = config_ids is None or bundle.config_id in config_ids
        if is_wanted and _each(workspace, kind, bundle, bundle.tables, check):
            rival = latest.get(bundle.config_id)
            if rival and rival.version == bundle.version:
                bundle = max(rival, bundle, key=partial(rank_of, workspace, kind))
            latest[bundle.config_id] = bundle
    return latest


def rank_of(workspace: Workspace, kind: BundleKind, bundle: StoredBundle) -> Rank:
    tables = read_bundle(workspace, kind, bundle, ["summary"]) if kind.is_played else None
    if not tables:
        return Rank(bundle.version, -math.inf, "")
    [row] = tables["summary"].to_pylist()
    if kind is not SOLUTIONS:
        return Rank(bundle.version, 0, row["weights"])
    seated_as = f"{bundle.config_id}:{bundle.version}:{digest(row['nash_conv'])[:4]}"
    return Rank(bundle.version, -row["nash_conv"], seated_as)


def bundle_at(workspace: Workspace, kind: BundleKind, seated_as: str) -> StoredBundle | None:
    """The bundle that a seat names by its `id:version:hash`."""
    config_id, version, _ = seated_as.split(":")
    own = (b for b in stored_bundles(workspace, kind) if b[:2] == (config_id, int(version)))
    return next((b for b in own if rank_of(workspace, kind, b).seated_as == seated_as), None)


def solutions_not_continued(workspace: Workspace) -> list[str]:
    """The `id:version` of each solution that its configuration's latest did not come by.

    The latest has more iterations, but it went another way, and so does not supersede it.
    """

    def checks(bundle: StoredBundle) -> list[dict[str, Any]]:
        """Leaves out the last, which a solve that goes on does not keep."""
        tables = read_bundle(workspace, SOLUTIONS, bundle, ["convergence"])
        return tables["convergence"].to_pylist()[:-1] if tables else []

    return [
        f"{bundle.config_id}:{bundle.version}"
        for bundle, latest in _with_latest(workspace, SOLUTIONS)
        if any(
            own["iteration"] == other["iteration"] and own["nash_conv"] != other["nash_conv"]
            for own, other in zip(checks(bundle), checks(latest), strict=False)
        )
    ]


def read_bundle(
    workspace: Workspace, kind: BundleKind, bundle: StoredBundle, names: Collection[str]
) -> dict[str, pa.Table] | None:
    """Some of a bundle's tables, or None if it proves damaged."""

    def read(file: Path, required: Collection[str]) -> pa.Table:
        return filled_in(read_file(file, required), kind.tables[file.stem])

    return _each(workspace, kind, bundle, names, read)


def merge_bundles(workspace: Workspace, kind: BundleKind, played: Container[str]) -> None:
    """Removes all but each configuration's latest, and one copy of each that is `played`."""
    pairs = _with_latest(workspace, kind)
    kept = {rank_of(workspace, kind, latest).seated_as for latest in {pair[1] for pair in pairs}}
    for bundle, _ in pairs:
        seated_as = rank_of(workspace, kind, bundle).seated_as
        if seated_as in played and seated_as not in kept:
            kept.add(seated_as)
        elif bundle.folder.exists():
            discard_bundle(workspace, bundle)


def _with_latest(workspace: Workspace, kind: BundleKind) -> list[tuple[StoredBundle, StoredBundle]]:
    """Each intact bundle that is not its configuration's latest, with the one that is."""
    stored = stored_bundles(workspace, kind)
    counts = Counter(bundle.config_id for bundle in stored)
    latest = latest_bundles(workspace, kind, {key for key in counts if counts[key] > 1})
    pairs = ((bundle, latest.get(bundle.config_id, bundle)) for bundle in stored)
    return [(bundle, last) for bundle, last in pairs if bundle != last and bundle.folder.exists()]


def prune_bundles(workspace: Workspace, kind: BundleKind, config_ids: Collection[str]) -> None:
    for bundle in stored_bundles(workspace, kind):
        if bundle.config_id in config_ids:
            discard_bundle(workspace, bundle)


def discard_bundle(workspace: Workspace, bundle: StoredBundle) -> None:
    """Removes a bundle, by way of a rename so that a crash cannot leave half of it."""
    remove(bundle.folder.rename(workspace.partial_path()))


def stored_bundles(workspace: Workspace, kind: BundleKind) -> list[StoredBundle]:
    """All bundles of a kind, each configuration's lowest version first."""
    folders = (workspace.results / kind.name).glob("*/")
    names = ((path, _NAME.fullmatch(path.name)) for path in folders)
    return sorted(
        StoredBundle(n["config_id"], int(n["version"]), path, _tables_of(kind, int(n["tables"])))
        for path, n in names
        if n
    )


def _tables_of(kind: BundleKind, count: int) -> tuple[str, ...]:
    names = tuple(kind.tables)
    return names[:-1] if kind.last_is_optional and count < len(names) else names


def _each(
    workspace: Workspace,
    kind: BundleKind,
    bundle: StoredBundle,
    names: Collection[str],
    reader: Callable[[Path, Collection[str]], Content],
) -> dict[str, Content] | None:
    """Reads the tables by their declared names, so a stray file in the folder is never met."""

    def read_all(_folder: Path) -> dict[str, Content]:
        if not all(bundle.file_of(name).is_file() for name in names):
            raise ValueError("a table is missing")
        return {name: reader(bundle.file_of(name), kind.required(name)) for name in names}

    return intact(workspace, [bundle.folder], read_all).get(bundle.folder)
