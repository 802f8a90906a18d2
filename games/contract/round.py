"""One round of a solvable game, played move by move in plain Python."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from parlour.base import quoted
from parlour.games.contract.engine import IllegalMove
from parlour.games.contract.layout import CHOOSE, Deal, Layout, Move


@dataclass(frozen=True)
class Round:
    """A round so far. Its `player`, `infoset` and `actions` are those of the stored policies."""

    layout: Layout[Any]
    deal: Deal = ()
    """Where hands are chosen, those chosen so far."""
    history: tuple[Move[Any], ...] = ()

    @classmethod
    def dealt(cls, layout: Layout[Any], luck: Random) -> Round:
        """A new round: with hands drawn at random, or with none if the players choose them."""
        if layout.chosen:
            return cls(layout)
        while True:
            deal = tuple(
                luck.choices(range(len(hands)), layout.weights(player))[0]
                for player, hands in enumerate(layout.hands)
            )
            if layout.possible(deal):
                return cls(layout, deal)

    @property
    def over(self) -> bool:
        return self._position is None

    @property
    def player(self) -> int:
        return len(self.deal) if self._choosing else self.layout.mover(self._position)

    @property
    def infoset(self) -> str:
        if self._choosing:
            return CHOOSE
        moves = self.layout.separator.join(move.name for move in self.history)
        return f"{self.hand(self.player)}|{moves}"

    @property
    def actions(self) -> list[str]:
        if self._choosing:
            return list(self.layout.hands[self.player])
        return [] if self.over else [move.name for move in self.layout.moves(self._position)]

    @property
    def payoffs(self) -> list[float]:
        """What each player gets for the moves made."""
        paid = [move.stake.payoffs(self.deal) for move in self.history if move.stake]
        return [sum(each[player] for each in paid) for player in range(len(self.layout.hands))]

    def hand(self, player: int) -> str:
        return self.layout.hands[player][self.deal[player]]

    def after(self, action: str) -> Round:
        if action not in self.actions:
            allowed = ", ".join(self.actions) or "nothing, as the round is over"
            raise IllegalMove(f"played {quoted(action)}. Allowed: {allowed}")
        index = self.actions.index(action)
        if self._choosing:
            return replace(self, deal=(*self.deal, index))
        return replace(self, history=(*self.history, self.layout.moves(self._position)[index]))

    @property
    def _choosing(self) -> bool:
        return len(self.deal) < len(self.layout.hands)

    @property
    def _position(self) -> Any:
        return self.history[-1].then if self.history else self.layout.start
