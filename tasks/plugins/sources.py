"""Users' files of strategies and games, which travel to workers and into the warehouse."""

from __future__ import annotations

import ast
import sys
import threading
import tokenize
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING, Any

from parlour.base import BadInput, digest, quoted, refuse_unless_utf8, sha256_of, unknown
from parlour.tasks.plugins.data_files import DataFile, folder_with
from parlour.tasks.plugins.finding_data import PACKAGE_PREFIX, Opened, data_of, watching_files
from parlour.tasks.plugins.importer import Importer
from parlour.tasks.plugins.parsing import parsed
from parlour.tasks.plugins.uncounted_files import loading

if TYPE_CHECKING:
    from parlour.games.compiler import Strategy

_loading = threading.RLock()
_without_data: dict[str, Opened] = {}
"""By id, the plug-ins that needed no data and so stay loaded, with what they opened."""


@dataclass(frozen=True)
class Plugin:
    sources: Mapping[str, str]
    """By path from `folder`: the file that was named, and then the local files that it imports."""
    folder: str = field(default="", compare=False)
    data: tuple[DataFile, ...] = ()
    """This machine must have a copy of each before the plug-in is run."""

    @classmethod
    def read(cls, file: Path) -> Plugin:
        """Reads the sources, and runs them where they lie to see which files they read."""
        refuse_unless_utf8("the plug-in", file)
        refuse_unless_utf8("the plug-in's folder", file.parent.resolve())
        sources: dict[str, str] = {}
        _gather(file.parent, file.name, sources)
        bare = cls(sources, str(file.parent.resolve()))
        with _loading:
            if (opened := _without_data.pop(bare.plugin_id, None)) is None:
                bare._unload()
                with watching_files() as opened:
                    bare._load(Path(bare.folder), {})
            if data := data_of(sources, Path(bare.folder), opened):
                bare._unload()
            else:
                _without_data[bare.plugin_id] = opened
        return replace(bare, data=data)

    @property
    def file(self) -> str:
        return next(iter(self.sources))

    @cached_property
    def plugin_id(self) -> str:
        files = [*sorted(self.sources.items()), *sorted(each[:2] for each in self.data)]
        return digest(self.file, *(digest(*each) for each in files))

    def names(self) -> Mapping[str, Any]:
        """Runs the file, once in a process, and gives all that it names."""
        return vars(self._load_with_data() if self.data else self._load(Path(self.package), {}))

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.compiler import Strategy

        return {name: item for name, item in self.names().items() if isinstance(item, Strategy)}

    def strategy(self, name: str) -> Strategy:
        strategies = self.strategies()
        if name not in strategies:
            raise unknown(f"strategy in {self.file}", name, strategies)
        return strategies[name]

    @property
    def package(self) -> str:
        """A name of its own for each version, so that old and new can play in one process."""
        return PACKAGE_PREFIX + self.plugin_id

    def constants(self) -> str:
        """Stands for the loaded files' plain values, which Numba builds into compiled code.

        They may have come from the environment, and not from the source or its data.
        """
        modules = sorted(name for name in list(sys.modules) if name.startswith(self.package))
        values = (item for name in modules for item in vars(sys.modules[name]).values())
        return digest(*map(_frozen, values))

    def line_of(self, error: BaseException) -> str | None:
        """The plug-in's innermost line in a traceback, as `file.py, line 7`."""
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename.startswith(self.package):
                return f"{frame.filename.partition('/')[2]}, line {frame.lineno}"
        return None

    def _load_with_data(self) -> ModuleType:
        folder = folder_with(self.plugin_id, self.data)
        paths = {each.opened_as: str(folder / each.file) for each in self.data if each.opened_as}
        with watching_files() as opened:
            module = self._load(folder, paths)
        # A path that is worked out as the file runs cannot be led to the copy, so it is checked.
        for file in opened.data:
            if sha256_of(file) not in [each.sha256 for each in self.data]:
                self._unload()
                raise BadInput(
                    f"{self.file} reads {file}, which is not as it was when this version was "
                    "stored. Find it from __file__, so that the stored copy is read."
                )
        return module

    def _load(self, folder: Path, paths: Mapping[str, str]) -> ModuleType:
        importer = Importer(self.package, self.sources, folder, paths)
        try:
            with _loading, loading(self.package, self.data):
                return importer.module(self.file.removesuffix(".py"))
        except (Exception, SystemExit) as error:
            where = self.line_of(error) or self.file
            raise BadInput(f"{where} failed to load. {type(error).__name__}: {error}") from None

    def _unload(self) -> None:
        for name in [name for name in list(sys.modules) if name.startswith(self.package)]:
            del sys.modules[name]


def _frozen(value: object) -> object:
    import numpy as np

    from parlour.games.compiler import array_digest

    if isinstance(value, tuple):
        return [_frozen(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return array_digest(value)
    return value if isinstance(value, int | float | complex | str | bytes) else None


def _gather(folder: Path, path: str, sources: dict[str, str]) -> None:
    file = folder / path
    try:
        with tokenize.open(file) as text:
            sources[path] = text.read()
        tree = parsed(sources[path])
    except OSError as error:
        raise BadInput(f"cannot read the plug-in {quoted(str(file))}: {error.strerror}.") from None
    except SyntaxError as error:
        raise BadInput(f"{file}, line {error.lineno or 1}: {error.msg}.") from None
    except ValueError as error:
        raise BadInput(f"{file} is not Python source in UTF-8: {error}.") from None
    for module in _imported(tree, PurePosixPath(path).parent.parts):
        for candidate in (f"{module}/__init__.py", f"{module}.py"):
            if candidate not in sources and (folder / candidate).is_file():
                _gather(folder, candidate, sources)


def _imported(tree: ast.AST, package: Sequence[str]) -> Iterator[str]:
    """Every module that the code may import, and each package above it, as a path."""
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        base: list[str] = []
        if isinstance(node, ast.ImportFrom):
            base += package[: len(package) + 1 - node.level] if node.level else []
            base += node.module.split(".") if node.module else []
        for alias in node.names:
            parts = [*base, *alias.name.split(".")]
            if parts[0] != "parlour" and parts[0] not in sys.stdlib_module_names:
                yield from ("/".join(parts[: end + 1]) for end in range(len(parts)))
