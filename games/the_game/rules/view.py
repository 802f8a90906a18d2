"""What a player sees, the three questions that the engine asks, and the ruleset that answers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import parlour.games.the_game.rules.cards_compiled  # noqa: F401
from parlour.games.compiler import Question, Strategy
from parlour.games.the_game.rules.cards import Cards

Tops = tuple[int, int, int, int]
BySeat = tuple[int, int, int, int, int]
"""A number for each seat, by distance: one's own, the next player's, and on. Then zeros."""
FIRST_TOPS = (1, 1, 100, 100)
SILENCE = (0, 0, 0, 0, 0)


class StartView(NamedTuple):
    """What a player sees when asked "will you start?"."""

    hand: Cards
    round: int
    """The round of asking, 1 or 2."""


class View(NamedTuple):
    """What a player sees before each card."""

    hand: Cards
    tops: Tops
    """Piles 0 and 1 rise from 1. Piles 2 and 3 fall from 100."""
    played: Cards
    """Every card on the piles."""
    played_this_turn: int
    minimum: int
    """How many cards this turn must play."""
    deck_size: int
    players: int
    hand_sizes: BySeat
    signals: BySeat
    """What the others say. Signal rules hear nothing, and nobody hears themselves."""
    on_fire: bool = False
    """Whether the rule `on_fire` is in force."""
    burning: int = 0
    """A bit for each pile whose top is on fire, which `is_burning` reads."""
    due: int = 0
    """A bit for each of those that must be covered in this turn, which `must_cover` reads."""
    empty_hand_ends_game: bool = False
    """Whether the option `empty_hand` is `ends_game`."""


START = Question("start", StartView, bool, combine="union")
MOVE = Question("move", View, int)
SIGNAL = Question("signal", View, int, combine="union")


class Ruleset(Strategy):
    """A way of playing The Game.

    `start` says whether to go first; without it, the player never offers. The `moves` are tried in
    order before every card, until one does not `PASS`. All the `signals` are sent together.
    """

    def __init__(
        self,
        *,
        start: Callable[..., Any] | None = None,
        moves: Sequence[Callable[..., Any]],
        signals: Sequence[Callable[..., Any]] = (),
        about: str = "",
    ) -> None:
        super().__init__(
            {START: [start] if start else [], MOVE: moves, SIGNAL: signals}, about=about
        )
