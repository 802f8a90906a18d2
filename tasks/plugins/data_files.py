"""A plug-in's data files, and the copies of them from which it is always run.

A machine keeps each content once, in its cache. A version of a plug-in gets a folder of links to
those, in which its `__file__` then lies. Every copy is executable, since a file's identity is its
content alone, and the plug-in may run it as a program.
"""

import hashlib
import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from stat import S_IXUSR
from typing import NamedTuple

from parlour.base import BadInput, cache_folder, sha256_of

_UNUSED_FOR = 7 * 86400
"""The seconds after which a copy is removed."""


class DataFile(NamedTuple):
    file: str
    """Its path from the plug-in's folder."""
    sha256: str
    size: int
    opened_as: str | None
    """The text in the source by which it is opened, if that is not a name beside `__file__`."""

    @property
    def key(self) -> str:
        """What it is kept under, on a worker."""
        return f"data-{self.sha256}"

    @property
    def copy(self) -> Path:
        return _copy_of(self.sha256)

    def fetch_unless_copied(self, fetch: Callable[[], bytes]) -> None:
        if sha256_of(self.copy) != self.sha256 and keep_copy(fetch()) != self.sha256:
            raise BadInput(f"the stored copy of the plug-in's {self.file} is damaged.")
        _make_ready(self.copy)


def keep_copy(content: bytes) -> str:
    """Gives the content's SHA-256, by which the copy is found."""
    sha256 = hashlib.sha256(content).hexdigest()
    copy = _copy_of(sha256)
    _mark_as_used(copy.parent)
    if sha256_of(copy) != sha256:
        _remove_unused()
        partial = copy.with_name(uuid.uuid4().hex)
        partial.write_bytes(content)
        partial.replace(copy)
    _make_ready(copy)
    return sha256


def folder_with(plugin_id: str, data: Sequence[DataFile], *, links: bool = True) -> Path:
    """A folder from which each file's path leads to its copy, even one that starts with `..`.

    A program gets files in place of `links`, since interpreters look for modules beside the target.
    """
    root = copies_folder() / plugin_id
    _mark_as_used(root)
    folder = root.joinpath(
        *["in"] * max(PurePosixPath(each.file).parts.count("..") for each in data)
    )
    folder.mkdir(parents=True, exist_ok=True)
    for each in data:
        link = Path(os.path.normpath(folder / each.file))
        if not link.is_relative_to(root):
            raise BadInput(f"the record of the plug-in's {each.file} is damaged.")
        link.parent.mkdir(parents=True, exist_ok=True)
        if links:
            with suppress(FileExistsError):
                link.symlink_to(each.copy)
        elif sha256_of(link) != each.sha256:
            shutil.copy(each.copy, partial := link.with_name(uuid.uuid4().hex))
            partial.replace(link)
    return folder


def copies_folder() -> Path:
    return cache_folder() / "plugin-data"


def _copy_of(sha256: str) -> Path:
    if not re.fullmatch("[0-9a-f]{64}", sha256):
        raise BadInput("the record of a plug-in's data file is damaged.")
    return copies_folder() / sha256 / "content"


def _make_ready(copy: Path) -> None:
    _mark_as_used(copy.parent)
    if not (mode := copy.stat().st_mode) & S_IXUSR:
        copy.chmod(mode | (mode & 0o444) >> 2)  # Whoever may read it may run it.


def _mark_as_used(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)


def _remove_unused() -> None:
    for folder in copies_folder().iterdir():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_FOR:
                shutil.rmtree(folder)
