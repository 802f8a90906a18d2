"""Runs a plug-in's files from their text."""

from __future__ import annotations

import ast
import builtins
import linecache
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from parlour.tasks.plugins.parsing import parsed


class Importer:
    """Runs a plug-in's files from their text, and serves their imports of each other."""

    def __init__(
        self, package: str, sources: Mapping[str, str], folder: Path, paths: Mapping[str, str]
    ) -> None:
        """`__file__` will lie in `folder`, and text that is among `paths` is replaced."""
        self._package, self._sources, self._folder, self._paths = package, sources, folder, paths

    def module(self, path: str) -> ModuleType:
        """The module at a path such as `tools/gaps`. The empty path is the plug-in's folder."""
        name = ".".join(filter(None, [self._package, *path.split("/")]))
        if name in sys.modules:
            return sys.modules[name]
        above, _, last = path.rpartition("/")
        parent = self.module(above) if path else None
        if name in sys.modules:  # Its package has just imported it.
            return sys.modules[name]
        is_package = f"{path}.py" not in self._sources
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

        source = self._sources.get(file, "")
        module.__file__, filename = str(self._folder / file.lstrip("/")), f"{self._package}/{file}"
        tree = parsed(source, filename)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = self._paths.get(node.value, node.value)
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        with redirect_stdout(sys.stderr):  # What a plug-in prints is no result.
            exec(compile(tree, filename, "exec", dont_inherit=True), vars(module))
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
        path = absolute.removeprefix(self._package).strip(".").replace(".", "/")
        if path and not self._holds(path):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = self.module(path)
        for inner in (f"{path}/{item}".lstrip("/") for item in fromlist or ()):
            if self._holds(inner):
                self.module(inner)
        return module if fromlist else self.module(path.partition("/")[0])

    def _holds(self, path: str) -> bool:
        sources = self._sources
        return f"{path}.py" in sources or any(file.startswith(f"{path}/") for file in sources)
