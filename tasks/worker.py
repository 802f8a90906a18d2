"""The one function that workers are sent, and the proof that they run the coordinator's code."""

import inspect
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from parlour import games
from parlour.base import digest
from parlour.games.contract import all_games
from parlour.tasks.cpu_time import cpu_time
from parlour.tasks.job import Work


class OtherCode(Exception):
    """The worker's code is not the coordinator's."""


class Performed(NamedTuple):
    result: Any
    cpu_seconds: float


def perform(work: Work, stamp: str) -> Performed:
    if stamp != code_stamp():
        raise OtherCode
    began = cpu_time()
    return Performed(work.function(*work.arguments), cpu_time() - began)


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
