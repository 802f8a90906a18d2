"""What the warehouse is told by its callers: the kinds of result, and the views over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Source:
    """Result files as SQL sees them: `_stored.<name>()`, which has no rows until there are some."""

    name: str
    kind: str
    """The folder under `data/`."""
    columns: Mapping[str, str]
    """Each with its SQL type."""
    form: Literal["records", "games", "bundle"] = "records"
    table: str = ""
    """Which of a bundle's tables."""
    copied: bool = True
    """Whether the snapshot holds the rows itself. If not, it reads the files when asked."""


@dataclass(frozen=True, kw_only=True)
class View:
    """A view, or with `arguments` a table macro.

    A column that `columns` leaves out has the comment that an earlier view gave its name.
    """

    name: str
    comment: str
    sql: str
    columns: Mapping[str, str] = field(default_factory=dict)
    arguments: str | None = None


@dataclass(frozen=True, kw_only=True)
class Catalog:
    sources: Sequence[Source]
    views: Sequence[View]
    revisions: Mapping[tuple[str, str], int]
    """The revision of today's code, by kind of configuration and game."""
