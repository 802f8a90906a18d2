"""The part of the game contract that the solver reads."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, Generic

from parlour.base import BadInput, ordinal
from parlour.games.contract.layout import CHANCE, Layout, Size
from parlour.games.contract.layout_checks import refuse_unless_zero_sum, turns_of
from parlour.games.contract.logit_model import LogitModel
from parlour.games.contract.options import RulesT
from parlour.games.contract.phrasebook import Phrasebook
from parlour.games.contract.reporting import Chart, Printout, SqlView

_MOST_COUNTED, _MOST_DEALS = 200_000, 1_000_000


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

    def size(self, rules: RulesT) -> Size:
        """Counts the tree, so that a game too large is refused before it is built.

        A game of more than 200,000 positions must work this out for itself.
        """
        return _counted(self, rules)

    @abstractmethod
    def layout(self, rules: RulesT) -> Layout[Any]:
        """The game under these rules."""

    @abstractmethod
    def is_duel(self, rules: RulesT) -> bool:
        """Whether there are two players and one wins what the other loses, so CFR must converge."""

    def can_grow(self, rules: RulesT) -> bool:
        """Whether it is a duel with dealt, independent hands, whose layout has a `default_move`."""
        return False

    def why_no_logit_model(self, rules: RulesT) -> str | None:
        """None if the game has a `logit_model` under these rules. Else it completes "logit ..."."""
        return "needs a game whose moves follow from the chances of its hands, as coin_game's do"

    def logit_model(self, rules: RulesT) -> LogitModel:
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


@lru_cache(maxsize=1024)
def _counted(solving: Solving[RulesT], rules: RulesT) -> Size:
    layout = solving.layout(rules)
    turns, hands = turns_of(layout, _MOST_COUNTED), [len(each) for each in layout.hands]
    if math.prod(hands) > _MOST_DEALS and not layout.by_total:
        raise BadInput(f"the game has {math.prod(hands):,} deals, and may have {_MOST_DEALS:,}.")
    if solving.is_duel(rules):
        refuse_unless_zero_sum(layout, turns)
    below: dict[Hashable, Sequence[int]] = {None: (0, 0, 0)}
    for position, (mover, moves) in turns.items():
        held = 0 if mover == CHANCE else hands[mover]
        parts = [(1, held, held * len(moves)), *(below[move.then] for move in moves)]
        below[position] = [sum(each) for each in zip(*parts, strict=True)]
    count, infosets, actions = below[layout.start]
    return Size(
        turns=count,
        infosets=infosets + layout.chosen * len(hands),
        actions=actions + layout.chosen * sum(hands),
        beliefs=sum(hands) - len(hands) + 1 if layout.by_total else max(hands),
    )
