"""Shows lines of a game at the terminal, and asks for what a person types."""

from __future__ import annotations

import os
import sys
import textwrap
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from parlour.base import BadInput, plain, printable, wrapped

if TYPE_CHECKING:
    from parlour.games.contract import Tone

Answer = TypeVar("Answer")

_STYLES: dict[Tone, dict[str, Any]] = {
    "heading": {"bold": True},
    "good": {"fg": "green", "bold": True},
    "bad": {"fg": "red"},
    "aside": {"fg": "cyan"},
}


class Left(Exception):
    """The person has typed `quit`, or their input has ended."""


def show(text: str = "", tone: Tone = "plain") -> None:
    """Prints a line, wrapped to fit."""
    dull = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    style = None if dull else _STYLES.get(tone)
    for line in printable(text, sys.stdout).split("\n"):
        fitted = wrapped(line) if sys.stdout.isatty() else line
        typer.echo(typer.style(fitted, **style) if style and line else fitted)


def ask(
    prompt: str,
    read: Callable[[str], Answer],
    guide: str,
    commands: Mapping[str, Callable[[], str]] | None = None,
    *,
    keeps_case: bool = False,
) -> Answer:
    """Asks until `read` raises no `BadInput`. It gets the line stripped, by default in lower case.

    `help` shows the guide, `quit` leaves, and each command's name shows what it gives.
    """
    while True:
        line = _typed(f"{printable(prompt, sys.stdout)} > ").strip()
        text = line.lower()
        if text in ("quit", "q", "exit"):
            raise Left
        if text in ("help", "h", "?"):
            show(f"{guide}\nhelp shows this, and quit leaves.", "aside")
            continue
        try:
            if not commands or text not in commands:
                return read(line if keeps_case else text)
            show(textwrap.indent(commands[text](), "  "), "aside")
        except BadInput as mistake:
            show(f"  {mistake}", "bad")


def _typed(prompt: str) -> str:
    if sys.stdin is None:
        raise Left
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  Importing it gives `input` its editing keys.
    try:
        line = input(prompt)
    except UnicodeDecodeError:
        line = "\ufffd"
    except EOFError:
        typer.echo()
        raise Left from None
    if not sys.stdin.isatty():
        typer.echo(plain(line))  # So that a scripted game reads like a typed one.
    return line
