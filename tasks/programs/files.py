"""Reads a program and the files that travel with it, as a plug-in whose data they are."""

import os
import re
import shlex
import tokenize
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from parlour.base import BadInput, quoted, refuse_unless_utf8
from parlour.tasks.plugins import Plugin, absolute, copies_of
from parlour.tasks.programs.process import SHEBANG

PROGRAM = "program:"
"""How a strategy's name begins if it is a program."""
_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NOT_TO_RUN = (".so", ".o", ".dylib", ".class")
_MOST_SEARCHED = 10 * 2**20


def is_program(file: Path) -> bool:
    """Tells by its content, as an archive or an email may have lost the right to run it."""
    if not os.path.isfile(file):  # noqa: PTH113 (it may be no path)
        return False
    with suppress(OSError), file.open("rb") as stream:
        start = stream.read(2**16)
        if file.suffix == ".py" and re.search(rb"(?m)^(from|import) parlour\.games", start):
            return False
        return bool(SHEBANG.match(start)) or (
            start.startswith(_MACHINE_CODE) and file.suffix not in _NOT_TO_RUN
        )
    return False


def split_command(text: str, folder: Path) -> tuple[Path, list[str]]:
    """Gives a program's path and any arguments after it. A path that exists may have spaces."""
    try:
        is_path = os.path.lexists(folder / os.path.expanduser(text.strip()))  # noqa: PTH111
        path, *arguments = [text.strip()] if is_path and text.strip() else shlex.split(text)
    except ValueError:
        example = f"{PROGRAM}bot.js --depth 3"
        raise BadInput(f'a program is written "{example}", got {quoted(PROGRAM + text)}.') from None
    return folder / os.path.expanduser(path), arguments  # noqa: PTH111 (it never raises)


def read_program(file: Path, files: Sequence[str], arguments: str) -> Plugin:
    """Takes a copy of it, of `files`, and of the files beside it that it or its arguments name."""
    refuse_unless_utf8("the program's folder", folder := file.parent.resolve())
    if not file.is_file():
        raise BadInput(f"there is no program {quoted(str(file))}. Give the path of its file.")
    try:
        with (main := folder / file.name).open("rb") as stream:
            start = stream.read(8)
        if not (SHEBANG.match(start) or start.startswith(_MACHINE_CODE)):
            raise BadInput(
                f"{file} is no program. Compile it, or begin it with a line that names its "
                "interpreter, such as #!/usr/bin/env node."
            )
        found = {main, *(each for name in files for each in _files_at(folder, name))}
        found |= _named_by([main], arguments, folder)
        data = copies_of(dict.fromkeys(found), folder, file.name)
    except OSError as error:
        path = quoted(str(error.filename or file))
        raise BadInput(f"cannot read the program's file {path}: {error.strerror}.") from None
    return Plugin({file.name: _text_of(main)}, str(folder), data)


def _files_at(folder: Path, name: str) -> Iterator[Path]:
    if not (path := absolute(folder / name)).exists():
        raise BadInput(f"files names {quoted(name)}, and there is no such file in {folder}.")
    inner = (each for each in path.rglob("*") if "__pycache__" not in each.parts)
    return filter(Path.is_file, inner if path.is_dir() else [path])


def _named_by(files: list[Path], arguments: str, folder: Path) -> set[Path]:
    """Gives the files in a folder that are named by the arguments, by these, or by each other."""
    beside, found = set(filter(Path.is_file, folder.iterdir())), set(files)
    for file in files:
        is_small = file.stat().st_size <= _MOST_SEARCHED
        text = os.fsencode(arguments) + b"\n" + (file.read_bytes() if is_small else b"")
        named = {each for each in beside - found if _is_named(each, text, file.suffix)}
        found |= named
        files += named
    return found


def _is_named(file: Path, text: bytes, suffix: str) -> bool:
    """Tells whether a text has a file's name, or imports it as a module of its own language."""
    if os.fsencode(file.stem) not in text:
        return False
    name, stem = (re.escape(os.fsencode(each)) for each in (file.name, file.stem))
    forms = [rb"(?<![\w.-])%b" % name] * bool(file.suffix) + [rb"\./%b" % name]
    forms += [rb"(import |from |\./)%b" % stem] * (suffix in ("", file.suffix))
    return any(re.search(form + rb"(?![\w-]|\.\w)", text) for form in forms)


def _text_of(file: Path) -> str:
    """Gives a script's text as the warehouse reads it to see whether it has been edited."""
    with suppress(SyntaxError, ValueError), tokenize.open(file) as text:
        return text.read()
    return ""
