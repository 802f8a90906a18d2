"""Reads who enters a tournament: strategies by name, and all that some folders hold."""

import io
import json
import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import chdir, redirect_stderr
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.base import BadInput, WorkFailed, digest, quoted, read_cached, sha256_of, storable
from parlour.base import write_cached
from parlour.games.contract import Ints
from parlour.tasks import code_stamp
from parlour.tasks.keys import Lineup, Roster, as_table, is_list, plain_name, seats_in
from parlour.tasks.players import Observer, guarded
from parlour.tasks.plugins import GameFile, Plugin
from parlour.tasks.programs import PROGRAM, is_program

_LEAST_TIME_TO_LOAD = 10.0
_SOURCES = {
    ".py", ".js", ".mjs", ".ts", ".c", ".cc", ".cpp", ".cs", ".rs", ".go", ".java", ".jar", ".kt",
    ".swift", ".hs", ".rb", ".pl", ".php", ".lua", ".sh", ".bat", ".ps1", ".r", ".jl", ".exe",
    ".ipynb", ".zip",
}  # fmt: skip
"""The endings of files that somebody may have handed in as a bot."""


class Entrants:
    """Reads the values of `strategy` and `against`, and notes each file that cannot enter."""

    def __init__(self, roster: Roster, time_limit: float) -> None:
        self._roster, self._time_limit = roster, max(time_limit, _LEAST_TIME_TO_LOAD)
        self.left_out: dict[str, str] = {}
        """For each file, the reason."""
        self.found: set[str] = set()
        """The entrants that were found in a folder or a file, and not named."""
        self._parts: set[str] = set()
        """The files that belong to some entrant, and so need not be one."""

    def lineups(self, given: Any, shared: Mapping[str, Any]) -> list[Lineup]:
        """Gives a lineup for each entrant. `shared` has the keys that begin with `strategy.`."""
        named = list(given) if is_list(given) else [given]
        named = [os.fspath(each) if isinstance(each, Path) else each for each in named]
        refuse_twice([each if isinstance(each, str) else repr(each) for each in named])
        with redirect_stderr(io.StringIO()):  # It reaches their logs when workers load them.
            entries = {
                repr(own): (own, own is not each) for each in named for own in self._in(each)
            }
            written = [own for own, _ in entries.values()]
            lineups = self._roster.lineups({"strategy": written, **shared}) if written else []
        if any(lineup.by_seat for lineup in lineups):
            raise BadInput("an entrant is one strategy, so it has no +. Name each by itself.")
        names = Counter(lineup.entrants[0].name for lineup in lineups)
        for place, (_, is_found) in enumerate(entries.values()):
            if is_found and names[lineups[place].entrants[0].name] > 1:
                lineups[place] = _named_with_its_folder(lineups[place])
            self.found.update([lineups[place].entrants[0].name] * is_found)
        self.left_out = {f: why for f, why in self.left_out.items() if f not in self._parts}
        return lineups

    def _in(self, written: Any) -> list[Any]:
        """Gives the entrants that one value stands for."""
        if isinstance(written, str) and plain_name(written) not in self._roster.strategies:
            path = self._path(written)
            if written.strip() and os.path.isdir(path):  # noqa: PTH112 (it may be no path)
                return self._in_folder(written)
            if os.path.isfile(path):  # noqa: PTH113
                return self._in_file(written)
            if written.endswith(("/", ".py")) and not written.startswith(PROGRAM):
                raise BadInput(f"there is no file or folder {quoted(written)}.")
        name = as_table(written).get("name") if len(seats_in(written)) == 1 else None
        file, colon, _ = str(name).strip().rpartition(".py:")
        is_plug_in = colon and self._path(f"{file}.py").is_file()
        return [] if is_plug_in and self._strategies_in(f"{file}.py") is None else [written]

    def _in_folder(self, folder: str) -> list[Any]:
        try:
            paths = sorted(p for p in self._path(folder).iterdir() if p.name[0] not in "._")
        except OSError as error:
            raise BadInput(f"cannot read the folder {quoted(folder)}: {error.strerror}.") from None
        entrants, earlier = [], len(self.left_out)
        for path in paths:
            file = str(Path(folder, path.name))
            if not path.is_dir():
                entrants += self._in_file(file)
            elif any(_ending(each) in _SOURCES or is_program(each) for each in path.glob("*")):
                self._leave_out(file, "it is a folder within the folder. Name it too.")
        if not entrants and len(self.left_out) == earlier:
            raise BadInput(f"the folder {quoted(folder)} holds no strategy and no program.")
        return entrants

    def _in_file(self, file: str) -> list[Any]:
        path, names, game = self._path(file), list[str](), self._roster.game
        own_file = isinstance(game, GameFile) and Path(game.plugin.folder, game.plugin.file)
        if path.resolve() == own_file:
            self._parts.add(str(Path(file)))
        if is_program(path):
            names = [f"{PROGRAM}{file}"]
        elif path.suffix == ".py":
            if (own := self._strategies_in(file)) == []:
                self._leave_out(file, "it defines no strategy. A program begins with a #! line.")
            names = [f"{file}:{name}" for name in own or ()]
        elif _ending(path) == ".py":
            self._leave_out(file, "a plug-in's name must end in .py.")
        elif _ending(path) in _SOURCES:
            self._leave_out(file, "it is no program. Compile it here, or begin it with a #! line.")
        entrants, reason = [], ""
        for name in names:
            try:
                plugin = self._roster.entrant({"name": name}).plugin
            except BadInput as error:
                reason = str(error)
            else:
                entrants.append({"name": name})
                parts = [*plugin.sources, *(each.file for each in plugin.data)] if plugin else []
                self._parts.update(str(Path(file).parent / Path(each).parts[0]) for each in parts)
        if names and not entrants:
            self._leave_out(file, reason)
        return entrants

    def _strategies_in(self, file: str) -> list[str] | None:
        """Gives the names of a plug-in's own strategies, or None if it does not load.

        It is loaded in a guarded process first, as its top level may crash or never end.
        """
        path = self._path(file).absolute()
        beside = map(sha256_of, sorted(path.parent.glob("*.py")))
        key = f"loads-{digest(code_stamp(), storable(str(path)), *beside)}"
        try:
            if known := read_cached(key):
                names: list[str] = json.loads(known)
            else:
                where, silent = (path, Path.cwd()), Observer.logging(())
                names = guarded(_load_here, where, self._time_limit, _blame, observer=silent)
                write_cached(key, json.dumps(names).encode())
            if names:  # Its data or its libraries may have changed since.
                self._roster.plugin(file)
        except (BadInput, WorkFailed) as error:
            self._leave_out(file, str(error).replace(str(path), path.name))
            return None
        return names

    def _leave_out(self, file: str, reason: str) -> None:
        self.left_out[storable(str(Path(file)))] = storable(reason)

    def _path(self, written: str) -> Path:
        return self._roster.folder / os.path.expanduser(written)  # noqa: PTH111 (never raises)


def refuse_twice(names: Sequence[str]) -> None:
    for name in (name for name, times in Counter(names).items() if times > 1):
        raise BadInput(f"{name} is entered twice. To vary a strategy, write name(key=value).")


def _ending(file: Path) -> str:
    """Gives a file's suffix in small letters, from before any `.txt` that an editor has added."""
    return Path(file.name.lower().removesuffix(".txt")).suffix


def _named_with_its_folder(lineup: Lineup) -> Lineup:
    [entrant] = lineup.entrants
    kind = PROGRAM * entrant.name.startswith(PROGRAM)
    folder = Path(entrant.plugin.folder if entrant.plugin else "").name
    name = f"{kind}{folder}/{entrant.name.removeprefix(kind)}"
    return replace(lineup, entrants=[replace(entrant, name=name)])


def _blame(_game: int, what: str) -> WorkFailed:
    return WorkFailed(f"as it was loaded, it {what}.")


def _load_here(where: tuple[Path, Path], cursor: Ints) -> list[str]:
    """Gives one name for each strategy that a file makes itself, and leaves it unloaded."""
    import parlour.games.compiler  # noqa: F401 (Numba is loaded before the clock starts)

    path, working_folder = where
    cursor[0] = 0
    with chdir(working_folder):
        plugin = Plugin.read(path)
        strategies = plugin.strategies()
    loaded = [
        sys.modules.pop(name) for name in list(sys.modules) if name.startswith(plugin.package)
    ]
    helpers = (each for each in loaded if Path(each.__file__ or "").name != plugin.file)
    built_in = (
        each for name, each in list(sys.modules.items()) if name.startswith("parlour.games.")
    )
    imported = {id(item) for module in (*helpers, *built_in) for item in vars(module).values()}
    own = {id(each): name for name, each in strategies.items() if id(each) not in imported}
    return [name for name in own.values() if not name.startswith("_")]
