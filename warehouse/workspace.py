"""The workspace folder: its format version, its lock, and how files get into it whole."""

import json
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from parlour.base import BadInput, Location, refuse_unless_utf8, sync, tell

FORMAT = 1
_ABANDONED_AFTER = 3600
_OWN_NAMES = (
    "data", "format.json", "logs", "partial", "prefect", "report.html", "runs", "schedules",
    "set-aside", "table-games", "warehouse.duckdb", "warehouse.duckdb.wal", "workspace.lock",
)  # fmt: skip


class Workspace:
    def __init__(self, root: Path, warn: Callable[[str], None]) -> None:
        self.root = root.expanduser().absolute()
        refuse_unless_utf8("the workspace", self.root)
        self._warn = warn
        self._warned: set[str] = set()
        self.results = self.root / "data"
        self.runs = self.root / "runs"
        self.snapshot = self.root / "warehouse.duckdb"
        self.report = self.root / "report.html"
        self._format = self.root / "format.json"
        self._partial = self.root / "partial"
        self._lock = FileLock(self.root / "workspace.lock")
        self._check_format()

    def warn(self, text: str) -> None:
        """Tells the user of something, once however often it is noticed."""
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)

    def check_output(self, output: Path) -> None:
        """Refuses a place that cannot be written to, or where Parlour keeps files of its own."""
        if output.is_dir():
            raise BadInput(f"cannot write to {output}: it is a folder.")
        if any(_is_own(output, root) for root in [self.root, *_workspaces_above(output)]):
            raise _kept_by_the_workspace(output)
        if not output.parent.is_dir():
            raise BadInput(f"cannot write to {output}: there is no folder {output.parent}.")

    @property
    def exists(self) -> bool:
        return self._format.exists()

    @property
    def is_writable(self) -> bool:
        return os.access(self.root, os.W_OK)

    def create(self) -> None:
        """Makes the workspace if need be, and proves that it can be written to."""
        theirs = [folder for folder in (self.results, self.runs) if folder.exists()]
        if theirs and not self.exists:
            raise BadInput(
                f"{self.root} has a folder {theirs[0].name}/ but no format.json, so it is not a "
                "Parlour workspace. Choose another with --workspace or PARLOUR_WORKSPACE."
            )
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.root).close()
            if not self.exists:
                with self.writing(self._format) as file:
                    file.write_text(json.dumps({"format": FORMAT}) + "\n")
        except OSError as error:
            raise BadInput(
                f"cannot write to the workspace {self.root}: {error.strerror}. "
                "Choose another with --workspace or PARLOUR_WORKSPACE."
            ) from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Takes the lock to merge, remove or publish, and to read files that those could take away.

        Adding a file needs no lock. The system releases it if its holder dies.
        """
        if not (self.exists and self.is_writable):
            yield
            return
        with self._lock:
            yield

    @contextmanager
    def writing(self, destination: Path) -> Iterator[Path]:
        """Gives a path for a new file or folder, which is then synced and renamed into place."""
        partial = self.partial_path()
        try:
            yield partial
            for path in [*partial.glob("*"), partial] if partial.is_dir() else [partial]:
                sync(path)
            made = [folder for folder in destination.parents if not folder.exists()]
            destination.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(destination)
            for name in (destination, *made):
                sync(name.parent)
        finally:
            remove(partial)

    def partial_path(self) -> Path:
        self._partial.mkdir(exist_ok=True)
        return self._partial / f"{uuid.uuid4().hex}.partial"

    def clear_abandoned(self) -> None:
        """Removes what killed writers left half written."""
        for path in self._partial.glob("*.partial"):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > _ABANDONED_AFTER:
                    remove(path)

    def set_aside(self, path: Path, why: str) -> None:
        name = path.relative_to(self.root)
        if not self.is_writable:
            self.warn(f"{name} {why}, and is left out.")
            return
        aside = self.root / "set-aside" / "-".join(name.parts)
        aside.parent.mkdir(exist_ok=True)
        remove(aside)
        path.replace(aside)
        self.warn(f"{name} {why}. It has been moved to {aside.parent}.")

    def _check_format(self) -> None:
        try:
            if self.root.exists() and not self.root.is_dir():
                raise NotADirectoryError
            version = (
                int(json.loads(self._format.read_bytes())["format"]) if self.exists else FORMAT
            )
        except NotADirectoryError:
            raise BadInput(f"the workspace {self.root} is a file, not a folder.") from None
        except OSError as error:
            raise BadInput(f"cannot read the workspace {self.root}: {error.strerror}.") from None
        except BadInput:  # The command's output is this very file.
            raise _kept_by_the_workspace(self._format) from None
        except (ValueError, LookupError, TypeError):
            raise BadInput(f'{self._format} is damaged. It should read {{"format": 1}}.') from None
        if version > FORMAT:
            raise BadInput(
                f"the workspace {self.root} has format {version}, and this Parlour knows formats "
                f"up to {FORMAT}. Upgrade Parlour to open it."
            )


class OtherWorkspace(Workspace):
    """One that is read and never changed, not even by a lock. Any fault in it is a refusal."""

    def __init__(self, root: Path) -> None:
        super().__init__(root, self._refuse)
        if not self.exists:
            lacking = "has no format.json" if self.root.is_dir() else "does not exist"
            raise BadInput(f"{self.root} {lacking}, so it is not a Parlour workspace.")

    @property
    def is_writable(self) -> bool:
        return False

    def set_aside(self, path: Path, why: str) -> None:
        self._refuse(
            f"Its file {path.relative_to(self.root)} cannot be read as it was written. Copy it "
            "again, or run the same sweep in that workspace, which repairs it."
        )

    def _refuse(self, why: str) -> None:
        raise BadInput(f"the workspace {self.root} is damaged, so nothing was merged. {why}")


def _kept_by_the_workspace(output: Path) -> BadInput:
    return BadInput(f"cannot write to {output}: the workspace keeps its own files there.")


def _workspaces_above(file: Path) -> Iterator[Path]:
    """The workspaces that a file lies in, such as one that is being merged."""
    for folder in file.resolve().parents:
        if (folder / "format.json").is_file() and (folder / "workspace.lock").is_file():
            yield folder


def _is_own(file: Path, root: Path) -> bool:
    """Whether a file is, or would be, among a workspace's own, under this name or another."""
    own = [(root / name).resolve() for name in _OWN_NAMES]
    if any(map(file.resolve().is_relative_to, own)):
        return True
    if file.is_file() and file.stat().st_nlink > 1:
        own += [inner for each in own for inner in each.rglob("*")]
    names = [each for each in (file, *file.resolve().parents) if each.exists()]
    return any(each.exists() and any(map(each.samefile, names)) for each in own)


def workspace_at(given: Location | None, warn: Callable[[str], None] | None = None) -> Workspace:
    """The one that is given, else that of `PARLOUR_WORKSPACE`, else `./results`."""
    root = Path(given or os.environ.get("PARLOUR_WORKSPACE") or "results")
    return Workspace(root, warn or (lambda text: tell(f"Warning: {text}")))


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
