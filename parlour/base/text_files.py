"""Reads a text file that a user has written."""

from pathlib import Path

from parlour.base.addresses import without_secrets
from parlour.base.errors import BadInput


def read_users_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        name = Path(without_secrets(str(file))).name
        raise BadInput(f"cannot read {name}: {error.strerror}.") from None
    except UnicodeError:
        raise BadInput(f"{file.name} is not UTF-8 text. Save it with that encoding.") from None
