"""What keeps a process's start short: names that load on first use, and few garbage collections."""

import gc
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import lazy_loader

_VERY_MANY = 200_000


def lazy_exports(package: str, file: str) -> Any:
    """Gives `__getattr__`, `__dir__` and `__all__` for the names in the `.pyi` beside a file.

    `lazy_loader.attach_stub` would parse that, which before Python 3.11.8 is unsafe among threads.
    """
    names = defaultdict[str, list[str]](list)
    stub = Path(file).with_suffix(".pyi").read_text(encoding="utf-8")
    for module, listed in re.findall(r"^from \.(\w+) import (.*)", stub, re.MULTILINE):
        names[module] += re.findall(r"(\w+) as ", listed)
    return lazy_loader.attach(package, submod_attrs=names)


def collect_less_often() -> None:
    """Makes the garbage collector run rarely, in a process that is ours alone.

    Importing and compiling make many objects that last, and collecting finds none of them.
    """
    gc.set_threshold(50_000, 5, 5)


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pauses the garbage collector while very many objects are made that will all last."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _VERY_MANY:  # They join the oldest generation, unexamined.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
