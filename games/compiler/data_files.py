"""Lets a plug-in name the files that it depends on."""

import sys
from pathlib import Path


def data_file(name: str | Path) -> Path:
    """Makes a file, or all files in a folder, part of the calling plug-in, and gives its path.

    Call it at the plug-in's top level, for whatever C code will open, which Parlour cannot see.
    The name is taken from the folder of the calling file.
    """
    path = Path(sys._getframe(1).f_globals.get("__file__", "")).parent / name
    for file in filter(Path.is_file, path.rglob("*")) if path.is_dir() else [path]:
        file.open("rb").close()  # Opening is what Parlour watches for.
    return path
