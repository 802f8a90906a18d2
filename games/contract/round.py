"""One round of a solvable game, played move by move in plain Python."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from random import Random
from typing import Any

from parlour.base import BadInput, quoted
from parlour.games.contract.engine import IllegalMove
from parlour.games.contract.layout import CHANCE, CHOOSE, Deal, Layout, Move
from parlour.games.contract.layout_checks import chances_of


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
        return cls(layout, () if layout.chosen else (0,) * len(layout.hands)).redealt(None, luck)

    def redealt(self, player: int | None, luck: Random) -> Round:
        """Gives the round with the other players' hands drawn again, as chance's moves allow."""
        layout = self.layout
        while True:
            deal = tuple(
                hand if n == player else luck.choices(range(len(hands)), layout.weights(n))[0]
                for n, (hand, hands) in enumerate(zip(self.deal, layout.hands, strict=False))
            )
            weight = (other := replace(self, deal=deal)).weight
            if weight >= 1 or (weight and luck.random() < weight):
                return other

    @property
    def is_choosing(self) -> bool:
        """Whether the mover is to pick a hand."""
        return len(self.deal) < len(self.layout.hands)

    @property
    def over(self) -> bool:
        return self._position is None

    @property
    def player(self) -> int:
        """The mover, or `CHANCE`."""
        return len(self.deal) if self.is_choosing else self.layout.mover(self._position)

    @property
    def infoset(self) -> str:
        if self.is_choosing:
            return CHOOSE
        moves = self.layout.separator.join(move.name for move in self.history)
        return f"{self.hand(self.player)}|{moves}"

    @property
    def actions(self) -> list[str]:
        return list(self.layout.hands[self.player] if self.is_choosing else self._moves)

    @property
    def hands(self) -> list[str]:
        """The names of the hands that are held, by player."""
        return [self.hand(player) for player in range(len(self.deal))]

    @property
    def chances(self) -> dict[str, float]:
        """Where it is chance's turn, those of its moves."""
        chances = chances_of(self.layout, self._position, self.deal)
        return dict(zip(self.actions, chances, strict=True))

    @property
    def picks(self) -> list[tuple[Round, str]]:
        """Each hand that has been chosen, with the round as it was before that."""
        chosen = enumerate(self.hands if self.layout.chosen else ())
        return [(Round(self.layout, self.deal[:player]), hand) for player, hand in chosen]

    @property
    def steps(self) -> list[tuple[Round, str]]:
        """Each move so far, with the round as it was before it."""
        return [
            (replace(self, history=self.history[:n]), m.name) for n, m in enumerate(self.history)
        ]

    @property
    def payoffs(self) -> list[float]:
        """What each player gets for the moves made."""
        paid = [move.stake.payoffs(self.deal) for move in self.history if move.stake]
        return [sum(each[player] for each in paid) for player in range(len(self.layout.hands))]

    @property
    def weight(self) -> float:
        """The deal's weight, times the chance of chance's moves with it."""
        weight = 1 if self.is_choosing else self.layout.deal_weight(self.deal)
        for at, move in self.steps:
            weight *= at.chances[move] if weight and at.player == CHANCE else 1
        return weight

    @property
    def with_any_other_hands(self) -> list[Round]:
        """The rounds that the mover cannot tell from this one, as far as the rules allow them."""
        possible = (
            [hand] if player == self.player else range(len(self.layout.hands[player]))
            for player, hand in enumerate(self.deal)
        )
        rounds = (replace(self, deal=deal) for deal in product(*possible))
        return [each for each in rounds if each.weight]

    def hand(self, player: int) -> str:
        return self.layout.hands[player][self.deal[player]]

    def after(self, action: str) -> Round:
        if action not in self.actions:
            allowed = ", ".join(self.actions) or "nothing, as the round is over"
            raise IllegalMove(f"played {quoted(action)}. Allowed: {allowed}")
        if self.is_choosing:
            return Round(self.layout, (*self.deal, self.actions.index(action)))
        return Round(self.layout, self.deal, (*self.history, self._moves[action]))

    @cached_property
    def _moves(self) -> dict[str, Move[Any]]:
        return {} if self.over else {move.name: move for move in self.layout.moves(self._position)}

    @property
    def _position(self) -> Any:
        return self.history[-1].then if self.history else self.layout.start


def round_at(layout: Layout[Any], infoset: str, player: int | None) -> Round:
    """A round in which the mover is at this infoset. The others' hands are arbitrary."""
    players = len(layout.hands)
    if infoset == CHOOSE and layout.chosen:
        if player is None or player not in range(players):
            raise BadInput(f'the infoset "{CHOOSE}" needs a player, from 0 to {players - 1}.')
        return Round(layout, (0,) * player)
    hand, bar, moves = str(infoset).partition("|")
    if not bar:
        raise BadInput(
            f'an infoset is a hand, a bar and the moves so far, such as "{layout.hands[0][0]}|", '
            f"got {quoted(infoset)}."
        )
    round_ = Round(layout, (0,) * players)
    try:
        for move in moves.split(layout.separator) if layout.separator and moves else moves:
            round_ = round_.after(move)
    except IllegalMove as error:
        raise BadInput(f"in {quoted(infoset)}, somebody {error}.") from None
    is_nobodys = round_.over or round_.player == CHANCE
    if is_nobodys or player not in (None, round_.player):
        whose = "nobody's" if is_nobodys else f"player {round_.player}'s"
        raise BadInput(f"after {quoted(moves)} it is {whose} turn.")
    hands = layout.hands[round_.player]
    if hand not in hands:
        raise BadInput(
            f"player {round_.player} cannot hold {quoted(hand)}. "
            f"The hands run from {hands[0]} to {hands[-1]}, each written in rising order."
        )
    deal = tuple(hands.index(hand) if seat == round_.player else 0 for seat in range(players))
    return Round(layout, deal, round_.history)
