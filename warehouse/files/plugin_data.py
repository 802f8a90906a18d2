"""The contents of plug-ins' data files, each stored once under its SHA-256."""

import re
import shutil
from pathlib import Path

from parlour.base import BadInput, sha256_of
from parlour.warehouse import CONFIGS, PLUGIN_FILES, Workspace
from parlour.warehouse.files.parquet import intact
from parlour.warehouse.files.records import read_records


def add_plugin_data(workspace: Workspace, sha256: str, source: Path) -> None:
    """Stores a content, unless it is there and whole."""
    if sha256_of(_file(workspace, sha256)) != sha256:
        with workspace.writing(_file(workspace, sha256)) as partial:
            shutil.copyfile(source, partial)


def read_plugin_data(workspace: Workspace, sha256: str) -> bytes:
    file = _file(workspace, sha256)
    if not file.is_file():
        raise BadInput(f"a data file of the plug-in is missing from the workspace: {file}.")
    return file.read_bytes()


def plugin_data_files(workspace: Workspace) -> list[Path]:
    files = _file(workspace, "any").parent.glob("*")
    return [file for file in files if re.fullmatch("[0-9a-f]{64}", file.name)]


def plugin_data_lacking(workspace: Workspace, other: Workspace) -> list[Path]:
    """The other workspace's intact contents that this one has not."""

    def check(file: Path) -> None:
        if sha256_of(file) != file.name:
            raise ValueError("its content has changed")

    lacking = [
        each for each in plugin_data_files(other) if not _file(workspace, each.name).exists()
    ]
    return list(intact(other, lacking, check))


def prune_plugin_data(workspace: Workspace) -> None:
    """Removes the contents that no configuration needs. Hold the workspace's lock."""
    by_configuration = read_records(workspace, CONFIGS)["plugin_ids"].to_pylist()
    seated = {each for ids in by_configuration for each in ids or ()}
    files = read_records(workspace, PLUGIN_FILES).to_pylist()
    needed = {row["sha256"] for row in files if row["plugin_id"] in seated}
    for file in plugin_data_files(workspace):
        if file.name not in needed:
            file.unlink()


def _file(workspace: Workspace, sha256: str) -> Path:
    return workspace.results / "plugin_data" / sha256
