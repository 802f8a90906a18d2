"""Reads the text of any file that a user has written: a sweep, a record or a table."""

import math
import re
from pathlib import Path

from parlour.base.addresses import without_secrets
from parlour.base.errors import BadInput
from parlour.base.outputs import check_input

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_users_text(file: Path, most_bytes: int | None = None) -> str:
    """Gives a file's text. One that is past `most_bytes` is refused, and read no further."""
    check_input(file)  # That refusal is of the output, and is worded so.
    try:
        with file.open("rb") as opened:
            data = opened.read(most_bytes and most_bytes + 1)
        if most_bytes and len(data) > most_bytes:
            raise BadInput(f"it is larger than the limit of {most_bytes:,} bytes.")
        return decoded(data)
    except (OSError, BadInput) as error:
        why = f"{error.strerror}." if isinstance(error, OSError) else error
        raise BadInput(f"cannot read {Path(without_secrets(str(file))).name}: {why}") from None


def decoded(data: bytes) -> str:
    """Gives the text of some bytes, with every line ending in a line feed."""
    from charset_normalizer import from_bytes

    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not found:
        raise BadInput("it is not text in a known encoding. Save it as UTF-8.")
    best = max(found, key=lambda each: _likelihood(each.encoding, str(each)))
    return re.sub(r"\r\n?", "\n", str(best))


def _likelihood(encoding: str, text: str) -> tuple[bool, ...]:
    """Comes before the library's own ranking, which is by how much a reading looks like prose."""
    return "\0" not in text[:2], encoding == "utf_8", text[:1].isascii()
