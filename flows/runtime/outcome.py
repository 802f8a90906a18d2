"""How a run ended."""

from collections.abc import Sequence
from dataclasses import dataclass

from parlour.base import Sheet


@dataclass(frozen=True)
class Outcome:
    config_ids: Sequence[str]
    sheets: Sequence[Sheet]
    error: str | None
    """Names the configurations that failed. The others have finished."""
