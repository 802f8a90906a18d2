"""Makes the password of a server that Parlour starts, and keeps it where only its owner reads."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Password:
    text: str = field(repr=False)
    """As `parlour:SECRET`, which is how HTTP's basic scheme joins a user's name to it."""
    file: Path

    @property
    def whereabouts(self) -> str:
        """The words to follow the address of a page that asks for it."""
        return f" (its password is in {self.file})"


@contextmanager
def new_password(folder: Path) -> Iterator[Password]:
    """Gives a random password, in a new file that is deleted afterwards."""
    text = f"parlour:{secrets.token_hex(16)}"
    handle, name = tempfile.mkstemp(prefix="password-", dir=folder)
    try:
        with os.fdopen(handle, "w") as file:
            print(text, file=file)
        yield Password(text, Path(name))
    finally:
        with suppress(OSError):
            Path(name).unlink()
