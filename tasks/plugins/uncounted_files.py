"""Refuses a plug-in that reads a file which is no part of its identity.

A change to such a file would not count as an edit, so the results of the old file would come back.
"""

import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.metadata import packages_distributions
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from parlour.base import BadInput, sha256_of
from parlour.tasks.plugins.data_files import DataFile, copies_folder
from parlour.tasks.plugins.finding_data import IMPORTING, PACKAGE_PREFIX, absolute, database_file
from parlour.tasks.plugins.finding_data import not_the_users

_SYSTEM = (
    "/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64",
    "/usr/share", "/usr/local/bin", "/usr/local/lib", "/usr/local/share", "/System",
    *(f"{sys.prefix}/{folder}" for folder in ("bin", "lib", "share")),
)  # fmt: skip
_DATA = (
    "{where} reads {file} while it plays, so a change to that file would not count as an edit. "
    "Read it at the top level, or name it there with data_file, from parlour.games."
)
_CODE = (
    "{where} loads {file}, which is neither part of the plug-in nor installed, so a change to it "
    "would not count as an edit. Put it beside the plug-in, and name it in an import statement. "
    "Name any file that is not Python with data_file."
)
_is_loading = ContextVar("is_loading", default=False)
_data_by_package: dict[str, Sequence[DataFile]] = {}


class UncountedFile(BadInput):
    """A plug-in has tried to read a file that is neither its own nor a library's."""


@contextmanager
def loading(package: str, data: Sequence[DataFile]) -> Iterator[None]:
    """Marks the running of a plug-in's top level, and notes the data that it may read later."""
    _data_by_package[package], earlier = data, _is_loading.set(True)
    try:
        yield
    finally:
        _is_loading.reset(earlier)


class FileWatch:
    """Stops every such reading in this process, from now on."""

    def __init__(self) -> None:
        self.refusal: UncountedFile | None = None
        """The first, which the plug-in may have caught."""
        self._made: set[Path] = set()
        self._import_path = [absolute(folder) for folder in sys.path]
        sys.addaudithook(self._listen)

    def _listen(self, event: str, details: tuple[Any, ...]) -> None:
        if event not in ("open", "sqlite3.connect", "subprocess.Popen", "ctypes.dlopen"):
            return
        callers = [
            (f.f_code.co_filename, line) for f, line in traceback.walk_stack(sys._getframe(1))
        ]
        names = [name for name, _ in callers]
        depth = next((n for n, name in enumerate(names) if name.startswith(PACKAGE_PREFIX)), None)
        if depth is None or __file__ in names:  # Judging a file opens files too.
            return
        package, _, source = names[depth].partition("/")
        is_import = any(name.startswith(IMPORTING) for name in names[:depth])
        for file in map(_source_of, self._read_by(event, details)):
            is_code = event == "open" and file.suffix == ".py" and file.is_file()
            is_in_play = not is_import and not _is_loading.get()
            if (is_code or is_in_play) and not self._may_read(file, package):
                where = f"{source}, line {callers[depth][1]}"
                text = (_CODE if is_code else _DATA).format(where=where, file=_shown(file, package))
                self.refusal = self.refusal or UncountedFile(text)
                raise self.refusal

    def _read_by(self, event: str, details: tuple[Any, ...]) -> list[Path]:
        if event == "subprocess.Popen":
            named = (Path(details[2] or "", os.fsdecode(each)) for each in details[1])
            return [absolute(p) for p in named if os.path.isfile(p)]  # noqa: PTH113 (may be no path)
        if details[0] is None or isinstance(details[0], int):
            return []
        text = os.fsdecode(details[0])
        if event == "ctypes.dlopen":
            return [absolute(text)] if "/" in text else []
        if event == "sqlite3.connect":
            is_in_memory = not text or ":memory:" in text or "mode=memory" in text
            return [] if is_in_memory else [database_file(text)]
        if details[2] & (os.O_TRUNC | os.O_EXCL):
            self._made.add(absolute(text))
        return [] if details[2] & (os.O_WRONLY | os.O_APPEND) else [absolute(text)]

    def _may_read(self, file: Path, package: str) -> bool:
        if file in self._made or file.is_dir():
            return True
        if file.is_relative_to(copies_folder()):
            return file.exists()
        own = [d.sha256 for d in _data_by_package[package] if Path(d.file).name == file.name]
        return (bool(own) and sha256_of(file) in own) or self._is_installed(file)

    def _is_installed(self, file: Path) -> bool:
        """Whether it is Python's, the system's, or a library's, wherever that was installed."""
        if any(map(file.is_relative_to, [*not_the_users(), *map(Path, _SYSTEM)])):
            return True
        for root in filter(file.is_relative_to, self._import_path):
            inner = file.parents[: len(file.relative_to(root).parts) - 1]
            if any(root.glob("*.dist-info")) or any((f / "__init__.py").exists() for f in inner):
                return True
        return any(name == "parlour" or name in _distributed() for name in _packages_with(file))


def _packages_with(file: Path) -> Iterator[str]:
    """The top-level names of the loaded modules that hold a file, as an editable library does."""
    for name, module in list(sys.modules.items()):
        if spec := getattr(module, "__spec__", None):
            places = spec.submodule_search_locations or filter(None, [spec.origin])
            if any(str(file) == each or str(file).startswith(f"{each}/") for each in places):
                yield name.partition(".")[0]


_distributed = cache(packages_distributions)


def _source_of(file: Path) -> Path:
    """The module that a file of cached bytecode stands for. Any other file stands for itself."""
    with suppress(ValueError):
        return Path(source_from_cache(str(file)))
    return file


def _shown(file: Path, package: str) -> str:
    """The path as the plug-in's author knows it, and not that of a copy."""
    return file.name if package.removeprefix(PACKAGE_PREFIX) in str(file) else str(file)
