"""The part of the game contract that the solver reads."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic

from parlour.base import ordinal
from parlour.games.contract.layout import Layout
from parlour.games.contract.logit_model import LogitModel
from parlour.games.contract.options import RulesT
from parlour.games.contract.phrasebook import Phrasebook
from parlour.games.contract.reporting import Chart, Printout, SqlView

SLIP = 1e-15
"""The chance that is allowed a move which a policy never makes, so that beliefs exist after it."""


@dataclass(frozen=True, kw_only=True)
class Size:
    """How large a game's tree is."""

    turns: int
    """Sequences of public moves after which someone has to move."""
    infosets: int
    actions: int
    """Summed over the infosets: the rows of a policy."""
    beliefs: int
    """The length of the longest list of beliefs."""


class Solving(ABC, Generic[RulesT]):
    """How a game is laid out for the solver."""

    revision: int
    """Raised whenever a solve of this game gives other results."""
    rules: type[RulesT]
    always_named: tuple[str, ...] = ("players",)
    """The rules that a label gives even when they are at their defaults."""
    views: tuple[tuple[str, SqlView], ...] = ()
    """Queries over `solve_summary`, each with the name that follows `<game>_` in its view's."""
    printouts: tuple[Printout, ...] = ()
    """Their `shown` has rows of `solve_summary`."""
    charts: tuple[Chart, ...] = ()

    @abstractmethod
    def size(self, rules: RulesT) -> Size:
        """Counts the tree without building it, so that a game too large is refused at once."""

    @abstractmethod
    def layout(self, rules: RulesT) -> Layout[Any]:
        """The game under these rules."""

    @abstractmethod
    def is_duel(self, rules: RulesT) -> bool:
        """Whether there are two players and one wins what the other loses, so CFR must converge."""

    def can_grow(self, rules: RulesT) -> bool:
        """Whether it is a duel with dealt, independent hands, whose layout has a `default_move`."""
        return False

    def why_no_shortcut(self, rules: RulesT) -> str | None:
        """None if the game has a `shortcut` under these rules. Else it completes "logit ..."."""
        return "needs a game whose moves follow from the chances of its hands, as coin_game's do"

    def shortcut(self, rules: RulesT) -> LogitModel:
        raise NotImplementedError

    def outlook(self, values: Sequence[float], bounds: tuple[float, float] | None) -> str:
        """What a solve means, in a clause. In a duel, `bounds` are proved for player 0's value."""
        if bounds:
            low, high = math.floor(1e4 * bounds[0]) / 1e4, math.ceil(1e4 * bounds[1]) / 1e4
            return (
                f"with best play the first player is proved to get {low:.4f} to {high:.4f} a round"
            )
        best, worst = max(values), min(values)
        if best - worst < 0.001:
            return f"every player gets {best:.3f} a round"
        first, last = (ordinal(list(values).index(each) + 1) for each in (best, worst))
        return f"the {first} to play gets most, {best:.3f} a round, and the {last} {worst:.3f}"

    def phrasebook(self, rules: RulesT) -> Phrasebook:
        """The words for playing against the solved policy. Without any, its own names are used."""
        return Phrasebook()
