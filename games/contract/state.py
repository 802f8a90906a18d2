"""A game in progress, which is played one move at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from parlour.base import BadInput
from parlour.games.contract.encoding import Encoding

if TYPE_CHECKING:
    from parlour.games.compiler import Player, Seats

Event: TypeAlias = dict[str, Any]
"""Something that has happened, as plain data with a `kind`. If it has `seen_by`, it is that seat's
secret."""


class GameState(ABC):
    """A game in progress. Chance needs no move, so some seat is to move until the game is over.

    A game in plain Python writes `Options`, `__init__(rules, rng)`, `legal_moves`, `apply`, `view`,
    `payoffs` and, if it hides something, `redeal`. One with an engine writes `make_move` in place
    of `apply`, and also `redeal`, `ask` and `result`.
    """

    rules: Any
    mover: int | None
    """The seat to move, or None once the game is over."""
    opening: Sequence[Event] = ()
    """What happened before the first move, such as the deal."""
    game = ""
    """The game's name, which Parlour fills in, as it does the next."""
    dealt_by: tuple[int, int] | None = None
    """The seed and the game's number, unless it was made from a position."""
    shared: ClassVar[tuple[str, ...]] = ("rules",)
    """The attributes that never change, and that copies may therefore share."""
    move_columns: ClassVar[tuple[str, ...]] = ("turn", "seat")
    """The keys of `move_rows`, for a game that can be over before any move."""
    luck_of_game: Random
    """In a game in plain Python, the generator that it was dealt with, which `apply` gets too."""

    def __new__(cls, *given: Any, **named: Any) -> Self:
        state = super().__new__(cls)
        if cls.apply is not GameState.apply and len(both := [*given, *named.values()]) == 2:
            state.rules, state.luck_of_game = sorted(both, key=lambda one: isinstance(one, Random))
        return state

    @cached_property
    def history(self) -> list[tuple[int, str]]:
        """The seat and the move of each turn so far."""
        return []

    @abstractmethod
    def legal_moves(self) -> list[str]:
        """Gives the mover's moves, spelt as advice spells them. There are none at the end."""

    def play(self, move: str) -> list[Event]:
        """Makes a move, which may be spelt as people type it, and gives what happened.

        An illegal move raises `BadInput`, which says why, and changes nothing.
        """
        if (seat := self.mover) is None:
            raise BadInput("The game is over.")
        move = self.spelt_as_legal(move)
        events = self.make_move(move)
        self.history.append((seat, move))
        return events

    def spelt_as_legal(self, move: str) -> str:
        """Gives the legal move that is meant. Case counts only where it tells two moves apart."""
        if type(self).read is GameState.read:
            moves = self.legal_moves()
            for typed in (typed for typed in (move, str(move).strip()) if typed in moves):
                return moves[moves.index(typed)]
        return self.read(str(move).strip().lower())

    def read(self, text: str) -> str:
        """Gives the legal move that some stripped, lower-case text means, or raises `BadInput`."""
        moves = self.legal_moves()
        meant = list(dict.fromkeys(move for move in moves if str(move).strip().lower() == text))
        if len(meant) != 1:
            raise BadInput(f"Type one of: {', '.join(map(str, meant or moves))}.")
        return meant[0]

    def make_move(self, move: str) -> list[Event]:
        """Makes a legal move and any moves of chance, sets `mover`, and gives what happened."""
        made = {"kind": "move", "seat": self.mover, "move": move}
        self.apply(move, self.luck_of_game)
        return [made]

    def apply(self, move: str, rng: Random) -> None:
        """Makes a legal move of a game in plain Python, with any luck from `rng`. Sets `mover`."""
        raise NotImplementedError

    @abstractmethod
    def view(self, seat: int) -> dict[str, Any]:
        """Gives all that a seat can know, as data that `json.dumps` takes."""

    @abstractmethod
    def payoffs(self) -> list[float]:
        """Gives each seat's result of a game that is over. More is better."""

    def copy(self) -> Self:
        """Gives a state that can be played on without changing this one."""
        return deepcopy(self, {id(own): own for own in map(vars(self).get, self.shared)})

    def redeal(self, seat: int, rng: Random) -> None:
        """Draws again all that a seat cannot know, future luck included.

        In plain Python an author draws only what the state hides. Parlour sees to future luck.
        """
        self.luck_of_game.seed(rng.getrandbits(128))

    def redealt(self, seat: int, rng: Random) -> GameState:
        """Gives a redealt copy, for a search. It may go on drawing its luck from `rng`."""
        new = self.copy()
        new.redeal(seat, rng)
        return new

    def play_at_random(self, rng: Random, most: int) -> int:
        """Makes random moves while there are any, up to so many, and gives their number.

        A search does this with a copy, so a quicker way need keep only `mover` and `payoffs` right.
        """
        history, random = self.history, rng.random
        for made in range(most):
            if (seat := self.mover) is None or not (moves := self.legal_moves()):
                return made
            self.make_move(move := moves[int(random() * len(moves))])
            history.append((seat, move))
        return most

    def ask(self, seats: Seats) -> str:
        """Gives the move of the mover's strategy, as the engine would get it.

        It changes nothing but that strategy's memory. An illegal answer raises `IllegalMove`.
        """
        raise NotImplementedError

    def result(self) -> Mapping[str, int]:
        """Gives the stored metrics that say how a finished game ended, such as its `winner`."""
        raise NotImplementedError

    def as_dealt(self, game: str, seed: int, game_index: int) -> GameState:
        """Notes how it was dealt, and gives it in the form in which users get it."""
        self.game, self.dealt_by = game, (seed, game_index)
        return self

    def seat_in_view(self, seat: int) -> int:
        """Gives the number by which the data in views knows a seat."""
        return seat

    def take_seats(self, players: Sequence[Player], people: Collection[int]) -> None:  # noqa: B027
        """Is told who sits where before the first move, for a game that asks more of people."""

    def listen(self, seats: Seats) -> list[Event]:
        """Gathers what strategies say before a move, in a game with signals. That is no move.

        Views then have it, and `ask` does not gather it again. A second call gives nothing.
        """
        return []

    def encoding(self, rules: Any) -> Encoding | None:
        """Gives the way in which moves and views become numbers, in a game that has environments.

        It must hold for every state under these rules, so write it as a static method.
        """
        return None

    def move_rows(self) -> list[dict[str, Any]]:
        """Gives a finished game's rows for `parlour.moves`. Each has `turn` and `seat` first."""
        return [
            {"turn": turn, "seat": seat, "move": move}
            for turn, (seat, move) in enumerate(self.history)
        ]

    @property
    def seat_count(self) -> int:
        return int(self.rules.seat_count)

    def check_seat(self, seat: int) -> int:
        """Gives a seat as Python's own `int`, or raises `BadInput` if the game has no such seat."""
        if seat not in range(self.seat_count):
            raise BadInput(f"the seats run from 0 to {self.seat_count - 1}, got {seat!r}.")
        return int(seat)

    def check_over(self) -> None:
        """Raises `BadInput` unless the game is over."""
        if self.mover is not None:
            raise BadInput("the game is not over, so it has no payoffs yet.")
