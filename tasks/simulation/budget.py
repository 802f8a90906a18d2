"""How many games of a configuration are wanted."""

from dataclasses import dataclass
from typing import Self

from parlour.tasks.players import TIME_LIMIT


@dataclass(frozen=True)
class GamesBudget:
    games: int | None = 10_000
    """None for no limit."""
    keep_games: int = 1_000_000
    precision: float | None = None
    time_limit: float = TIME_LIMIT
    """The seconds that a plug-in may take over one game."""
    is_logged: bool = False
    """Whether what plug-ins print goes to a log for each, and not to standard error."""

    @property
    def asked(self) -> int | None:
        return self.games

    @property
    def is_endless(self) -> bool:
        return self.games is None and self.precision is None

    def joined(self, other: Self) -> Self | None:
        if self.precision != other.precision:
            return None
        return type(self)(
            games=self.games and other.games and max(self.games, other.games),
            keep_games=max(self.keep_games, other.keep_games),
            precision=self.precision,
            time_limit=max(self.time_limit, other.time_limit),
            is_logged=self.is_logged or other.is_logged,
        )
