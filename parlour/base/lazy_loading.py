"""Loads a package's names on first use, where loading them all would slow a command's start."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import lazy_loader


def lazy_exports(package: str, file: str) -> Any:
    """Gives `__getattr__`, `__dir__` and `__all__` for the names in the `.pyi` beside a file.

    `lazy_loader.attach_stub` would parse that, which before Python 3.11.8 is unsafe among threads.
    """
    names, stub = defaultdict(list), Path(file).with_suffix(".pyi").read_text(encoding="utf-8")
    for module, name in re.findall(r"^from \.(\w+) import (\w+) as", stub, re.MULTILINE):
        names[module].append(name)
    return lazy_loader.attach(package, submod_attrs=names)
