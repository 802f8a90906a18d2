"""Reviews a game: each move is set beside the advice for the state in which it was made."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parlour.games.contract import Advising, Decision, PolicySource

_MOST_WORST = 3


@dataclass(frozen=True, kw_only=True)
class Review:
    moves: Sequence[Mapping[str, Any]]
    """A row for each move that could be judged, with its `move`, the `best` and the `loss`."""
    shown: Sequence[str]
    """The columns for a table that people read."""
    method: str
    worst: Sequence[str]
    """The costliest moves, in a sentence each."""

    @property
    def columns(self) -> dict[str, list[Any]]:
        """Its rows, by column."""
        names = self.moves[0] if self.moves else ("move", "best", "loss")
        return {name: [row[name] for row in self.moves] for name in names}


def reviewed(
    advising: Advising[Any], decisions: Iterable[Decision], solves: PolicySource
) -> Review:
    """Judges each decision that the game's advice can value."""
    rows = [
        {**where, **judged}
        for state, move, where in decisions
        if (judged := advising.judged(state, move, solves))
    ]
    costly = (row for row in rows if row["loss"] >= advising.slight_loss)
    worst = sorted(costly, key=lambda row: -row["loss"])[:_MOST_WORST]
    return Review(
        moves=rows,
        shown=[name for row in rows[:1] for name in row if name not in advising.unshown],
        method=advising.loss_method,
        worst=list(map(advising.mistake_in_words, worst)),
    )
