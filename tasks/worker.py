"""The one function that workers are sent, and the proof that they run the coordinator's code."""

import inspect
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from parlour import games
from parlour.base import digest
from parlour.games.contract import all_games
from parlour.tasks.job import Work


class OtherCode(Exception):
    """The worker's code is not the coordinator's."""


def perform(work: Work, stamp: str) -> Any:
    if stamp != code_stamp():
        raise OtherCode
    return work.function(*work.arguments)


@cache
def code_stamp() -> str:
    """Stands for all the code that decides a result. Dask compares neither Numba nor Parlour."""
    folders = {Path(__file__).parent, Path(inspect.getfile(games)).parent}
    parts = (part for game in all_games().values() for part in (game.simulation, game.solving))
    others = {Path(inspect.getfile(type(part))) for part in parts if part}
    files = {file for folder in folders for file in folder.rglob("*.py")}
    files.update(near for file in others - files for near in _package_of(file))
    return digest(version("numba"), *sorted(digest(file.read_bytes()) for file in files))


def _package_of(file: Path) -> list[Path]:
    return list(file.parent.rglob("*.py")) if file.with_name("__init__.py").exists() else [file]
