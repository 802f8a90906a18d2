"""Works out the key under which compiled code is cached, from the files that it can be made of.

Numba builds into a kernel the functions, constants and types that it reaches, and notices a change
only in the kernel's own file. A module reaches nothing but by importing it. So the key covers that
module's file, the files that it imports, and so on. Of the names that a package's `__init__` only
hands on, as `name as name`, those count that are asked for.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from parlour.base import digest

# Parsing every file would slow each start, and before Python 3.11.8 is unsafe among threads.
_IMPORT = re.compile(
    r"(?:from(?!\w)([\w. \t]*?)\bimport|import)\b[ \t]*"
    r"(?=(\((?:#.*\n|[^)#])*\)|[\w.,* \t]*))"
)
_LISTED = re.compile(r"^from \.(\w+) import ((?:(\w+) as \3(?:, )?)+)\n", re.MULTILINE)


class _Source(NamedTuple):
    """What a dotted name adds to a key, and the names that it leads to."""

    content: str
    onward: Sequence[str]


def source_key(modules: Collection[str], imported: Iterable[str] = ()) -> str:
    """Returns a hash of the sources of some modules and imported names, and of all they import.

    An installed library, other than Parlour and the modules' own, counts as a whole.
    """
    own = {"parlour", *(name.partition(".")[0] for name in modules)}
    found, waiting = dict[str, str](), [*modules, *imported]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if name in found or package in sys.stdlib_module_names:
            continue
        if package not in own and (installed := _installed(package)):
            found[package] = installed
        else:
            found[name], onward = _source_of(name)
            waiting += onward
    return digest(*map(":".join, sorted(found.items())))


def modules_of(*functions: Callable[..., Any]) -> set[str]:
    """Returns the modules that define some functions, and the functions that those close over."""
    found = list(functions)
    for function in found:
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The cell is not filled yet.
                if isinstance(inner := cell.cell_contents, FunctionType) and inner not in found:
                    found.append(inner)
    return {function.__module__ for function in found}


def names_imported(text: str, package: str = "") -> Iterator[str]:
    """Yields the full dotted name of all that a source imports, and perhaps what only seems so."""
    # A backslash joins two lines, unless it ends a comment.
    readings = {text, text.replace("\\\n", " ")}
    for start, listed in (found for each in readings for found in _IMPORT.findall(each)):
        start = "".join(start.split())
        if dots := len(start) - len(start.lstrip(".")):
            start = f"{package.rsplit('.', dots - 1)[0]}.{start[dots:]}"
        for item in re.sub(r"#.*|[()]", " ", listed).split(","):
            if words := item.split():
                yield ".".join(filter(None, f"{start}.{words[0]}".split(".")))


@cache
def _source_of(name: str) -> _Source:
    """Each file is read once, so a later edit cannot label the code that was loaded before it."""
    parent, _, last = name.rpartition(".")
    outer = parent.rpartition(".")[0] if last == "__init__" else parent
    run_first = [f"{outer}.__init__"] if outer else []
    if defined := _names_listed(parent).get(last):
        return _Source(defined, [defined, *run_first])
    file, folders = _location(name)
    if folders:
        return _Source("", [f"{name}.__init__", *_names_listed(name).values()])
    if file is None:  # It is a name inside a module, or `*`.
        return _Source("", [parent] if parent and last != "__init__" else run_first)
    text = _LISTED.sub("", _text_of(file)) if last == "__init__" else _text_of(file)
    content = hashlib.sha256(text.encode()).hexdigest()
    return _Source(content, [*names_imported(text, parent), *run_first])


@cache
def _names_listed(package: str) -> Mapping[str, str]:
    """The names that a package's `__init__` lists, each with its full name where it is defined."""
    folders = _location(package)[1]
    files = [Path(folder, f"__init__.{end}") for folder in folders for end in ("py", "pyi")]
    listed = _LISTED.findall("\n".join(map(_text_of, files)))
    pairs = ((module, name) for module, names, _ in listed for name in names.split()[::3])
    return {name: f"{package}.{module}.{name}" for module, name in pairs}


@cache
def _location(name: str) -> tuple[Path | None, Sequence[str]]:
    """A module's file, and for a package its folders. It imports nothing."""
    parent = name.rpartition(".")[0]
    file, folders = None, None
    if module := sys.modules.get(name):
        file, folders = vars(module).get("__file__"), vars(module).get("__path__")
    elif name and (not parent or _location(parent)[1]):
        within = list(_location(parent)[1]) or None
        specs = (finder.find_spec(name, within) for finder in sys.meta_path)
        with suppress(KeyError):  # A namespace package inside one that is not loaded.
            if spec := next(filter(None, specs), None):
                file, folders = spec.origin, spec.submodule_search_locations
    return Path(file) if file else None, list(folders or ())


@cache
def _installed(package: str) -> str | None:
    """Stands for a library: by its installer's hashes, which machines share, or else by its age."""
    file, folders = _location(package)
    place = file or Path(*folders[:1])
    if {"site-packages", "dist-packages"}.isdisjoint(place.parts):
        return None
    records = "".join(each.read_text("RECORD") or "" for each in distributions(name=package))
    # Scripts and the installer's own notes differ between machines.
    hashes = re.findall(r"^(?!\.\./|.*\.dist-info/).*,sha256=.*", records, re.MULTILINE)
    return digest(_text_of(place), *sorted(hashes)) if hashes else str(int(place.stat().st_mtime))


def _text_of(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="backslashreplace")
    except OSError:
        return ""
