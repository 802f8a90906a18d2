"""Finds the data files of a plug-in: those that it reads as it loads, and those that it names."""

import ast
import os
import re
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

from parlour.base import BadInput, cache_folder, in_bytes, refuse_unless_utf8
from parlour.tasks.plugins.data_files import DataFile, keep_copy
from parlour.tasks.plugins.parsing import parsed

PACKAGE_PREFIX = "parlour_plugin_"
IMPORTING = "<frozen importlib"
"""How the file names of Python's own importer begin."""
_MOST_BYTES = 100 * 2**20
_TABLES = (
    ".npy", ".npz", ".pkl", ".pickle", ".h5", ".onnx", ".parquet", ".feather", ".arrow",
    ".ipc", ".orc", ".sqlite", ".sqlite3", ".db", ".duckdb",
)  # fmt: skip
"""A path with such an ending is data wherever the source names it, and will be no log."""
_TEXT_TABLES = (".csv", ".tsv", ".json", ".jsonl")
"""So is such a one, if the plug-in uses a library that would read it unseen."""
_UNSEEN_READERS = re.compile(r"\b(import|from) (pyarrow|duckdb|polars)\b")
_watching = threading.local()


@dataclass
class Opened:
    """What plug-ins' own code has opened, or has had a library open."""

    read: dict[Path, str] = field(default_factory=dict)
    """Each with the text by which it was opened."""
    written: set[Path] = field(default_factory=set)
    writable: dict[Path, int | None] = field(default_factory=dict)
    """Those that may only be read, such as SQLite's, with when each had last been changed."""

    @property
    def data(self) -> list[Path]:
        return [file for file in self.read if file not in self.written and _may_be_data(file)]


@contextmanager
def watching_files() -> Iterator[Opened]:
    """Notes the files that are opened in this thread."""
    _start_listening()
    outer, _watching.opened = getattr(_watching, "opened", None), Opened()
    try:
        yield _watching.opened
    finally:
        opened, _watching.opened = _watching.opened, outer
        opened.written.update(f for f, at in opened.writable.items() if _changed_at(f) != at)


def data_of(sources: Mapping[str, str], folder: Path, opened: Opened) -> tuple[DataFile, ...]:
    """Takes a copy of each."""
    texts = {
        node.value
        for source in sources.values()
        for node in ast.walk(parsed(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value
    }
    found = {
        file: opened.read[file] if opened.read[file] in texts else None for file in opened.data
    }
    homes = {(folder / path).parent for path, source in sources.items() if "__file__" in source}
    is_unseen = any(map(_UNSEEN_READERS.search, sources.values()))
    endings = (*_TABLES, *(_TEXT_TABLES if is_unseen else ()))
    for text in sorted(texts):
        beside = [] if text.startswith("/") else [absolute(home / text) for home in homes]
        beside = [file for file in beside if _may_be_data(file) and file not in opened.written]
        found = dict.fromkeys(beside) | found
        if not beside and text.endswith(endings) and _may_be_data(absolute(text)):
            found.setdefault(absolute(text), text)
    found = {file: text for file, text in found.items() if file not in opened.written}
    return copies_of(found, folder, next(iter(sources)))


def copies_of(found: Mapping[Path, str | None], folder: Path, owner: str) -> tuple[DataFile, ...]:
    """Takes a copy of each of a plug-in's files, which come with any text that opens them."""
    sizes = {file: file.stat().st_size for file in found}
    if sum(sizes.values()) > _MOST_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        raise BadInput(
            f"a plug-in's data files may hold 100 MB, and those of {owner} hold "
            f"{in_bytes(sum(sizes.values()))}. The largest is {largest}."
        )
    for file in found:
        refuse_unless_utf8("the plug-in's data file", file)
        if (log := Path(f"{file}-wal")).is_file() and log.stat().st_size:
            raise BadInput(
                f"the plug-in's data file {file} has changes that are still in {log.name}. Close "
                "the program that writes it, or run PRAGMA wal_checkpoint(TRUNCATE) on it."
            )
    return tuple(
        DataFile(os.path.relpath(file, folder), keep_copy(file.read_bytes()), sizes[file], text)
        for file, text in sorted(found.items())
    )


def absolute(path: str | Path) -> Path:
    """Without following links, so that it is still the path that the plug-in asks for."""
    return Path(os.path.normpath(Path.cwd() / path))


def database_file(name: str) -> Path:
    """The file that SQLite opens for a path or a URI."""
    return absolute(unquote(urlsplit(name).path) if name.startswith("file:") else name)


def _may_be_data(file: Path) -> bool:
    with suppress(OSError, ValueError):  # Most text is no path.
        is_code = file.suffix in (".py", ".pyc", ".pyi")
        return file.is_file() and not is_code and not any(map(file.is_relative_to, not_the_users()))
    return False


@cache
def not_the_users() -> list[Path]:
    """The folders in which no file is a plug-in's data."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [cache_folder(), *map(Path, [*libraries, "/dev", "/etc", "/proc", "/sys"])]


@cache
def _start_listening() -> None:
    sys.addaudithook(_listen)


def _listen(event: str, details: tuple[Any, ...]) -> None:
    if event not in ("open", "sqlite3.connect") or not getattr(_watching, "opened", None):
        return
    if isinstance(details[0], int) or not _is_for_a_plug_in(sys._getframe(1)):
        return
    opened, text = _watching.opened, os.fsdecode(details[0])
    is_database = event == "sqlite3.connect"
    if is_database or details[2] & (os.O_RDWR | os.O_CREAT) == os.O_RDWR:
        file = database_file(text) if is_database else absolute(text)
        opened.writable.setdefault(file, _changed_at(file))
        opened.read.setdefault(file, text)
    elif details[2] & (os.O_WRONLY | os.O_RDWR):
        opened.written.add(absolute(text))
    else:
        opened.read.setdefault(absolute(text), text)


def _changed_at(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.is_file() else None


def _is_for_a_plug_in(frame: FrameType | None) -> bool:
    """Whether a plug-in's code has led here, by other means than importing a library."""
    while frame and not frame.f_code.co_filename.startswith((PACKAGE_PREFIX, IMPORTING)):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith(PACKAGE_PREFIX)
