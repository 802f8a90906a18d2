"""An author's game in progress, with all that the rest of Parlour needs of a `GameState`."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Collection, Sequence
from copy import copy
from random import Random
from typing import TYPE_CHECKING, Any, Self

from parlour.base import BadInput
from parlour.games.agents import GameFault
from parlour.games.contract import Encoding, Event, GameState, Rules
from parlour.games.plain_games.copies import copied
from parlour.games.plain_games.reporting import metrics_of

if TYPE_CHECKING:
    from parlour.games.compiler import Player


class Seating:
    """What all the games have in common that are dealt under some rules, with the same opener."""

    def __init__(
        self, kind: Any, rules: Rules, shift: int, before_redeal: Callable[[], None] = lambda: None
    ) -> None:
        """The author's seat 0 is the table's seat `shift`. `before_redeal` may raise a refusal."""
        self.kind, self.rules, self.before_redeal = kind, rules, before_redeal
        count = rules.seat_count
        self.own_seats = [(seat - shift) % count for seat in range(count)]
        """The author's number for each of the table's seats."""
        self.table_seats: dict[int | None, int | None] = {None: None}
        self.table_seats.update((own, seat) for seat, own in enumerate(self.own_seats))
        self.has_copy = kind.copy is not GameState.copy or bool(kind.__slots__)
        self.plays_at_random = kind.play_at_random is not GameState.play_at_random
        self.has_redeal = kind.redeal is not GameState.redeal
        advice = ". For more seats, give its Options the field players"
        self.advice = "" if hasattr(rules, "players") else advice
        """What ends a complaint about the number of seats."""

    def deal(self, luck: Random, turns: list[tuple[int, str]]) -> Any:
        """Gives the author's object for a new game, with `turns` as its `history`."""
        own: Any = object.__new__(self.kind)
        own.rules, own.luck_of_game, own.history = self.rules, luck, turns
        own.__init__(self.rules, luck)
        return own

    def by_table_seat(self, given: Any) -> list[float]:
        """Checks the author's payoffs, and puts them in the order of the table's seats."""
        try:
            paid = [float(given[seat]) for seat in self.own_seats]
            if len(given) == len(paid) and math.hypot(*paid) < 1e12:
                return paid
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        raise GameFault(
            f"gives the payoffs {given!r:.60}, and not a number under 1e12 for each seat of "
            f"{len(self.own_seats)}{self.advice}"
        )


def seed_of(key: int, game_index: int) -> int:
    """Gives the seed of one game's luck."""
    return int(game_index) << 64 | key


class PlainState(GameState):
    """Holds the author's object, so that no name of theirs can get in the way of Parlour's.

    The seats take turns at being the author's seat 0. Views keep the author's numbers.
    """

    own: Any
    """The author's object."""
    _players: Sequence[Player] = ()
    """Those in the seats, if it is played at a table."""
    _people: Collection[int] = ()
    seed = 0
    """That of its luck, if it is a game of a sweep."""
    move_columns = ("turn", "seat", "move", "view")

    def __init__(self, seating: Seating, luck: Random) -> None:
        self.seating, self.rules, self.luck = seating, seating.rules, luck
        self.history, self._turns = [], list[tuple[int, str]]()
        self.own = seating.deal(luck, self._turns)
        self._find_mover()

    def legal_moves(self) -> list[str]:
        return [] if self.mover is None else [*(self.own.legal_moves() or ())]

    def make_move(self, move: str) -> list[Event]:
        own = self.own
        turn = own.mover, move
        own.apply(move, self.luck)
        self._turns.append(turn)
        try:
            self.mover = self.seating.table_seats[own.mover]
        except (KeyError, TypeError):
            self._find_mover()
        return []

    def play(self, move: str) -> list[Event]:
        """In a game that hides things, a move is the mover's secret unless a view then shows it."""
        if (seat := self.mover) is None:
            raise BadInput("The game is over.")
        move = self.spelt_as_legal(move)
        made: Event = {"kind": "move", "seat": seat, "move": move}
        if self._players:
            made["view"] = self.view(seat)
        others = [person for person in self._people if person != seat]
        named_before = [self._times_named(move, person) for person in others]
        self.make_move(move)
        self.history.append((seat, move))
        is_open = not self.seating.has_redeal
        events = [made | {"seen_by": seat} if "view" in made or not is_open else made]
        for person, before in zip(others, named_before, strict=True):
            shown = move if is_open or self._times_named(move, person) > before else None
            events.append({"kind": "move", "seat": seat, "move": shown, "seen_by": person})
        if self.mover is None:
            events += [{"kind": "view", "view": self.view(n), "seen_by": n} for n in self._people]
            events.append({"kind": "end", "payoffs": self.payoffs()})
        return events

    def view(self, seat: int) -> dict[str, Any]:
        seen: dict[str, Any] = copied(self.own.view(self.seat_in_view(seat)), {})
        return seen

    def seat_in_view(self, seat: int) -> int:
        own_seats = self.seating.own_seats
        return own_seats[seat if seat in range(len(own_seats)) else self.check_seat(seat)]

    def encoding(self, rules: Rules) -> Encoding | None:
        given: Encoding | None = self.own.encoding(rules)
        return given

    def payoffs(self) -> list[float]:
        if self.mover is not None:
            self.check_over()
        return self.seating.by_table_seat(self.own.payoffs())

    def copy(self) -> Self:
        new: Self = self.with_luck(copy(self.luck), type(self))
        return new

    def redeal(self, seat: int, rng: Random) -> None:
        self.seating.before_redeal()
        self._redeal_own(seat, rng)
        self.luck.seed(rng.getrandbits(128))

    def redealt(self, seat: int, rng: Random) -> GameState:
        self.seating.before_redeal()
        new: PlainState = self.with_luck(rng, PlainState)
        new._redeal_own(seat, rng)
        return new

    def play_at_random(self, rng: Random, most: int) -> int:
        if not self.seating.plays_at_random:
            return super().play_at_random(rng, most)
        made: int = self.own.play_at_random(rng, most)
        self._find_mover()
        return made

    def with_luck(self, luck: Random, kind: type[Any] | None = None) -> Any:
        """Gives a copy that draws from another generator, even where the author has kept theirs."""
        old, turns = self.own, self._turns.copy()
        if self.seating.has_copy:
            own = old.copy()
            for name, value in vars(old).items():
                if value is self._turns or value is self.luck:
                    setattr(own, name, luck if value is self.luck else turns)
        else:
            own = object.__new__(type(old))
            made = {id(old): own, id(self.luck): luck, id(self._turns): turns}
            made[id(self.rules)] = self.rules
            own.__dict__ = copied(vars(old), made)
        new = object.__new__(kind or PlainState)
        vars(new).update(vars(self), own=own, luck=luck, _turns=turns, history=self.history.copy())
        return new

    def as_dealt(self, game: str, seed: int, game_index: int) -> GameState:
        self.game, self.dealt_by, self.__class__ = game, (seed, game_index), _OpenState
        return self

    def take_seats(self, players: Sequence[Player], people: Collection[int]) -> None:
        self._players, self._people = players, people

    def result(self) -> dict[str, int]:
        names = [each.name for each in self._players] or list(map(str, range(self.seat_count)))
        return metrics_of(names, self.payoffs(), len(self.history))

    def move_rows(self) -> list[dict[str, Any]]:
        """Each row has the mover's view as JSON, for which the game is played again."""
        again, rows = PlainState(self.seating, Random(self.seed)), super().move_rows()
        for row in rows:
            row["view"] = json.dumps(again.view(row["seat"]), default=repr)
            again.make_move(row["move"])
        return rows

    def _redeal_own(self, seat: int, rng: Random) -> None:
        own_seat = self.seat_in_view(seat)
        if self.seating.has_redeal and self.mover is not None:
            self.own.redeal(own_seat, rng)

    def _find_mover(self) -> None:
        mover: Any = getattr(self.own, "mover", "not set")
        try:
            self.mover = self.seating.table_seats[mover]
        except (KeyError, TypeError):
            raise GameFault(
                f"has the mover {mover!r:.40}, which must be None at the end and else a seat from "
                f"0 to {self.seat_count - 1}{self.seating.advice}"
            ) from None

    def _times_named(self, move: str, seat: int) -> int:
        return json.dumps(self.view(seat), default=repr).count(json.dumps(move))


class _OpenState(PlainState):
    """Also reads and sets the author's own attributes. That is too slow for sweeps and searches."""

    def __getattr__(self, name: str) -> Any:
        if name == "own" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.own, name)

    def __setattr__(self, name: str, value: Any) -> None:
        is_authors = name not in vars(self) and not hasattr(PlainState, name)
        if is_authors and hasattr(self.own, name):
            setattr(self.own, name, value)
            return
        if name == "mover" and value != self.seating.table_seats.get(self.own.mover):
            self.own.mover = None if value is None else self.seat_in_view(value)
        super().__setattr__(name, value)
