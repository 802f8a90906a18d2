"""Adds, reads and removes the folders of a `BundleKind`. All but adding needs the lock."""

import errno
import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from parlour.warehouse import BundleKind, Workspace, remove
from parlour.warehouse.files.parquet import Content, check_file, intact, read_file, write_file
from parlour.warehouse.files.schemas import filled_in

_NAME = re.compile(r"(?P<config_id>[0-9a-f]+)-(?P<version>\d+)of(?P<tables>\d+)")


class StoredBundle(NamedTuple):
    config_id: str
    version: int
    folder: Path
    tables: tuple[str, ...]

    def file_of(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"


def add_bundle(
    workspace: Workspace,
    kind: BundleKind,
    config_id: str,
    version: int,
    tables: Mapping[str, pa.Table],
) -> None:
    names = _tables_of(kind, len(tables))
    folder = workspace.results / kind.name / f"{config_id}-{version}of{len(names)}"
    try:
        with workspace.writing(folder) as aside:
            aside.mkdir()
            for name in names:
                write_file(tables[name].select(list(kind.tables[name])), aside / f"{name}.parquet")
    except OSError as error:
        # A version is the same whoever works it out, so the one that is there will do.
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise


def latest_bundles(
    workspace: Workspace, kind: BundleKind, config_ids: Collection[str] | None = None
) -> dict[str, StoredBundle]:
    """The highest intact version of each of these configurations, or else of all."""
    check = partial(check_file, seals=workspace.is_writable)
    return {
        bundle.config_id: bundle
        for bundle in stored_bundles(workspace, kind)
        if (config_ids is None or bundle.config_id in config_ids)
        and _each(workspace, kind, bundle, bundle.tables, check)
    }


def bundle_at(
    workspace: Workspace, kind: BundleKind, config_id: str, version: int
) -> StoredBundle | None:
    return next(
        (each for each in stored_bundles(workspace, kind) if each[:2] == (config_id, version)), None
    )


def read_bundle(
    workspace: Workspace, kind: BundleKind, bundle: StoredBundle, names: Collection[str]
) -> dict[str, pa.Table] | None:
    """Some of a bundle's tables, or None if it proves damaged."""

    def read(file: Path, required: Collection[str]) -> pa.Table:
        return filled_in(read_file(file, required), kind.tables[file.stem])

    return _each(workspace, kind, bundle, names, read)


def merge_bundles(workspace: Workspace, kind: BundleKind, played: Container[str]) -> None:
    """Removes the versions that an intact higher one supersedes, but for those `played`."""
    stored = stored_bundles(workspace, kind)
    counts = Counter(bundle.config_id for bundle in stored)
    latest = latest_bundles(workspace, kind, {key for key in counts if counts[key] > 1})
    for bundle in stored:
        is_old = bundle.version < latest.get(bundle.config_id, bundle).version
        if (
            is_old
            and f"{bundle.config_id}:{bundle.version}" not in played
            and bundle.folder.exists()
        ):
            _discard(workspace, bundle)


def prune_bundles(workspace: Workspace, kind: BundleKind, config_ids: Collection[str]) -> None:
    for bundle in stored_bundles(workspace, kind):
        if bundle.config_id in config_ids:
            _discard(workspace, bundle)


def _discard(workspace: Workspace, bundle: StoredBundle) -> None:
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
