"""Users' strategy files, which travel to workers and into the warehouse as text."""

from __future__ import annotations

import ast
import builtins
import linecache
import sys
import threading
import tokenize
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path, PurePosixPath
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from parlour.base import BadInput, digest, quoted, refuse_unless_utf8, unknown

if TYPE_CHECKING:
    from parlour.games.compiler import Strategy

_loading = threading.RLock()


@dataclass(frozen=True)
class Plugin:
    sources: Mapping[str, str]
    """By path from `folder`: the file that was named, and then the local files that it imports."""
    folder: str = field(default="", compare=False)

    @classmethod
    def read(cls, file: Path) -> Plugin:
        refuse_unless_utf8("the plug-in", file)
        refuse_unless_utf8("the plug-in's folder", file.parent.resolve())
        sources: dict[str, str] = {}
        _gather(file.parent, file.name, sources)
        return cls(sources, str(file.parent.resolve()))

    @property
    def file(self) -> str:
        return next(iter(self.sources))

    @cached_property
    def plugin_id(self) -> str:
        return digest(self.file, *(digest(*source) for source in sorted(self.sources.items())))

    def strategies(self) -> Mapping[str, Strategy]:
        """Runs the file, once in a process, and gives the strategies that it names."""
        from parlour.games.compiler import Strategy

        try:
            with _loading:
                module = _Importer(self).module(self.file.removesuffix(".py"))
        except (Exception, SystemExit) as error:
            where = self.line_of(error) or self.file
            raise BadInput(f"{where} failed to load. {type(error).__name__}: {error}") from None
        return {name: item for name, item in vars(module).items() if isinstance(item, Strategy)}

    def strategy(self, name: str) -> Strategy:
        strategies = self.strategies()
        if name not in strategies:
            raise unknown(f"strategy in {self.file}", name, strategies)
        return strategies[name]

    @property
    def package(self) -> str:
        """A name of its own for each version, so that old and new can play in one process."""
        return f"parlour_plugin_{self.plugin_id}"

    def constants(self) -> str:
        """Stands for the loaded files' plain values, which Numba builds into compiled code.

        They may have come from a data file or the environment, and not from the source.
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


def _frozen(value: object) -> object:
    import numpy as np

    if isinstance(value, tuple):
        return [_frozen(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return (value.dtype, value.shape, digest(value.tobytes()))
    return value if isinstance(value, int | float | complex | str | bytes) else None


def _gather(folder: Path, path: str, sources: dict[str, str]) -> None:
    file = folder / path
    try:
        with tokenize.open(file) as text:
            sources[path] = text.read()
        tree = ast.parse(sources[path])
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


class _Importer:
    """Runs a plug-in's files from their text, and serves their imports of each other."""

    def __init__(self, plugin: Plugin) -> None:
        self.plugin = plugin

    def module(self, path: str) -> ModuleType:
        """The module at a path such as `tools/gaps`. The empty path is the plug-in's folder."""
        name = ".".join(filter(None, [self.plugin.package, *path.split("/")]))
        if name in sys.modules:
            return sys.modules[name]
        above, _, last = path.rpartition("/")
        parent = self.module(above) if path else None
        if name in sys.modules:  # Its package has just imported it.
            return sys.modules[name]
        is_package = f"{path}.py" not in self.plugin.sources
        module = sys.modules[name] = ModuleType(name)
        module.__spec__ = ModuleSpec(name, None, is_package=is_package)
        module.__package__ = module.__spec__.parent
        try:
            self._run(module, f"{path}/__init__.py" if is_package else f"{path}.py")
        except BaseException:
            del sys.modules[name]
            raise
        if parent and not hasattr(parent, last):
            setattr(parent, last, module)
        return module

    def _run(self, module: ModuleType, file: str) -> None:
        from numba.extending import is_jitted

        from parlour.games.compiler import compiled

        source = self.plugin.sources.get(file, "")
        module.__file__ = filename = f"{self.plugin.package}/{file}"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        with redirect_stdout(sys.stderr):  # What a plug-in prints is no result.
            exec(compile(source, filename, "exec", dont_inherit=True), vars(module))
        for name, item in list(vars(module).items()):
            # What the author gave to Numba is taken back, so that its indices are checked.
            if is_jitted(item) and item.py_func.__module__ == module.__name__:
                item = vars(module)[name] = item.py_func
            if isinstance(item, FunctionType) and item.__module__ == module.__name__:
                compiled(item)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        absolute = resolve_name("." * level + name, globals["__package__"]) if level else name
        path = absolute.removeprefix(self.plugin.package).strip(".").replace(".", "/")
        if path and not self._holds(path):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = self.module(path)
        for inner in (f"{path}/{item}".lstrip("/") for item in fromlist or ()):
            if self._holds(inner):
                self.module(inner)
        return module if fromlist else self.module(path.partition("/")[0])

    def _holds(self, path: str) -> bool:
        sources = self.plugin.sources
        return f"{path}.py" in sources or any(file.startswith(f"{path}/") for file in sources)
