"""Keeps the table's games in the workspace, each in a file with a version number."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field

from parlour.base import BadInput, WorkFailed, write_whole
from parlour.warehouse import Workspace
from parlour.web.core import NotFound

MOST_KEPT = 500
Kind: TypeAlias = Literal["play", "real", "review", "practice"]
Action: TypeAlias = dict[str, str]
"""What a person has asked for in a game, as the fields of a form."""


class KeptGame(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    kind: Kind
    game: str
    saved: dict[str, Any]
    """What its session is made from."""
    version: int = 0
    """How many actions it has been sent."""
    pending: Action | None = None
    """The latest action, until it has been carried out."""
    refusal: str = ""
    """Why the latest action changed nothing."""
    status: str = "Not begun"
    is_spare: bool = False
    """Whether it may be deleted to make room for a new game."""
    changed: datetime = Field(default_factory=lambda: datetime.now().astimezone())


class KeptGames:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, workspace.root / "table-games"

    def all(self) -> list[KeptGame]:
        """Gives every game that can be read, the latest first."""
        found = []
        for file in self._folder.glob("*.json"):
            with suppress(BadInput):
                found.append(self.read(file.stem))
        return sorted(found, key=lambda each: each.changed.timestamp(), reverse=True)

    def read(self, id_: str) -> KeptGame:
        try:
            kept = KeptGame.model_validate_json(self._file(id_).read_bytes())
        except FileNotFoundError:
            raise NotFound("No such game is kept. It may have been deleted.") from None
        except (OSError, ValueError):
            raise BadInput(f"{self._folder.name}/{id_}.json cannot be read.") from None
        return kept.model_copy(update={"id": id_})

    def add(self, new: KeptGame) -> None:
        """Keeps a new game, unless one has its id already, as when a form is sent twice."""
        with self._locked():
            if self._file(new.id).exists():
                return
            if len(list(self._folder.glob("*.json"))) >= MOST_KEPT:
                if not (spare := [each for each in self.all() if each.is_spare]):
                    raise BadInput(f"The table keeps at most {MOST_KEPT} games. Delete one first.")
                self._file(spare[-1].id).unlink()
            self._write(new)

    def send(self, id_: str, version: str, action: Action) -> bool:
        """Notes an action for a game, unless that has moved on from this version."""
        with self._locked():
            kept = self.read(id_)
            if str(kept.version) != version or kept.pending is not None:
                return False
            sent = {"version": kept.version + 1, "pending": action, "refusal": ""}
            self._write(kept.model_copy(update=sent | {"changed": datetime.now().astimezone()}))
            return True

    def replace(self, old: KeptGame, new: KeptGame) -> None:
        """Writes what has become of a game, unless it has been changed or deleted meanwhile."""
        with self._locked(), suppress(NotFound):
            if self.read(old.id) == old:
                self._write(new)

    def delete(self, id_: str) -> None:
        with self._locked():
            self._file(id_).unlink(missing_ok=True)

    def _file(self, id_: str) -> Path:
        if not re.fullmatch("[0-9a-f]{16}", id_):
            raise NotFound("No such game is kept.")
        return self._folder / f"{id_}.json"

    def _write(self, kept: KeptGame) -> None:
        write_whole(self._file(kept.id), kept.model_dump_json().encode())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keeps out other threads, and any other server of the same workspace."""
        try:
            if not self._folder.exists():
                self._workspace.create()
                self._folder.mkdir(exist_ok=True)
            with FileLock(self._folder / "lock"):
                yield
        except OSError as error:
            raise WorkFailed(f"The game could not be saved: {error.strerror}.") from None
