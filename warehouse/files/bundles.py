"""Bundles: folders of tables that appear all at once, and supersede their lower versions."""

import errno
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import pyarrow as pa

from parlour.warehouse import Workspace, remove
from parlour.warehouse.files import parquet

_NAME = re.compile(r"(?P<config_id>[0-9a-f]+)-(?P<version>\d+)of(?P<tables>\d+)")


def kinds(workspace: Workspace) -> set[str]:
    folders = workspace.results.glob("*/*/")
    return {folder.parent.name for folder in folders if _NAME.fullmatch(folder.name)}


def add(
    workspace: Workspace, kind: str, config_id: str, version: int, tables: Mapping[str, pa.Table]
) -> None:
    folder = workspace.results / kind / f"{config_id}-{version}of{len(tables)}"
    try:
        with workspace.writing(folder) as partial:
            partial.mkdir()
            for name, table in tables.items():
                parquet.write(table, partial / f"{name}.parquet")
    except OSError as error:
        # A version is the same whoever works it out, so the one that is there will do.
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise


def latest(workspace: Workspace, kind: str) -> dict[str, tuple[int, Path]]:
    """For each configuration, its highest intact version and that version's folder."""
    folders = _folders(workspace, kind)
    sound = parquet.intact(workspace, list(folders), lambda f: _each(f, parquet.footer))
    return {folders[folder][0]: (folders[folder][1], folder) for folder in sound}


def read(workspace: Workspace, folder: Path) -> dict[str, pa.Table] | None:
    """A bundle's tables, or None if it proves damaged."""
    return parquet.intact(workspace, [folder], lambda f: _each(f, parquet.read)).get(folder)


def tidy(workspace: Workspace, kind: str) -> None:
    versions = {config_id: v for config_id, (v, _) in latest(workspace, kind).items()}
    for folder, (config_id, version) in _folders(workspace, kind).items():
        if version < versions.get(config_id, 0):
            _discard(workspace, folder)


def drop(workspace: Workspace, kind: str, config_ids: Collection[str]) -> None:
    for folder, (config_id, _) in _folders(workspace, kind).items():
        if config_id in config_ids:
            _discard(workspace, folder)


def _discard(workspace: Workspace, folder: Path) -> None:
    """Renames it first, so that a crash cannot leave half a bundle."""
    remove(folder.rename(workspace.partial_path()))


def _folders(workspace: Workspace, kind: str) -> dict[Path, tuple[str, int]]:
    """Lowest version first."""
    names = ((path, _NAME.fullmatch(path.name)) for path in (workspace.results / kind).glob("*/"))
    found = {path: (name["config_id"], int(name["version"])) for path, name in names if name}
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _each(folder: Path, reader: Callable[[Path], pa.Table]) -> dict[str, pa.Table]:
    tables = {file.stem: reader(file) for file in folder.glob("*.parquet")}
    if not folder.name.endswith(f"of{len(tables)}"):
        raise ValueError("a table is missing")
    return tables
