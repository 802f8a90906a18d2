"""A game of Spoof in progress."""

from random import Random
from typing import Any, NamedTuple

from parlour.games.coin_game import engine
from parlour.games.coin_game.encoding import encoding_of
from parlour.games.coin_game.options import SpoofRules
from parlour.games.coin_game.phrasebook import read_number
from parlour.games.coin_game.view import GUESS, HIDE
from parlour.games.compiler import Seats
from parlour.games.contract import Event, GameState


class ShownRound(NamedTuple):
    """A round that is over. All three are in the order of guessing."""

    seats: tuple[int, ...]
    hands: tuple[int, ...]
    guesses: tuple[int, ...]

    def as_data(self) -> dict[str, list[int]]:
        return {name: list(values) for name, values in self._asdict().items()}


class SpoofState(GameState):
    """A move is a number. In a round all hide their coins in turn, and then all guess."""

    shared = ("rules", "_shown")
    rules: SpoofRules
    encoding = staticmethod(encoding_of)

    def __init__(self, rules: SpoofRules, key: int, game_index: int) -> None:
        self.rules, (self._setup, self._places) = rules, engine.set_up(rules, key)
        self._now = engine.begin_game(self._setup, self._places, game_index)
        self._shown: tuple[ShownRound, ...] = ()
        self.opening = [self._begin_round()]

    def legal_moves(self) -> list[str]:
        most = -1 if self.mover is None else self._most
        return [str(number) for number in range(most + 1) if number not in self._guesses]

    def read(self, text: str) -> str:
        return str(read_number(self._most, self._guesses, text))

    def make_move(self, move: str) -> list[Event]:
        seat, number = self.mover, int(move)
        if self._is_hiding:
            self._places.hands[len(self._hands)] = number
            self._hands.append(number)
            event = {"kind": "hide", "seat": seat, "hand": number, "seen_by": seat}
        else:
            self._places.guesses[len(self._guesses)] = number
            self._guesses.append(number)
            event = {"kind": "guess", "seat": seat, "total": number}
        self.mover = self._order[self._turn % self._now.left]
        return [event, *(self._end_round() if len(self._guesses) == self._now.left else ())]

    def view(self, seat: int) -> dict[str, Any]:
        seat = self.check_seat(seat)
        return {
            "seat": seat,
            "order": list(self._order),
            "hand": dict(zip(self._order, self._hands, strict=False)).get(seat),
            "guesses": list(self._guesses),
            "earlier_rounds": [each.as_data() for each in self._shown],
        }

    def payoffs(self) -> list[float]:
        self.check_over()
        return [-1 if seat in self._order else 0 for seat in range(self.rules.players)]

    def result(self) -> dict[str, int]:
        return {"loser": self._order[0], "rounds": self._now.round}

    def redeal(self, seat: int, rng: Random) -> None:
        """The other hands are drawn evenly, whatever has been guessed."""
        seat = self.check_seat(seat)
        self._setup = self._setup._replace(key=rng.getrandbits(63))
        self._now = engine.stage_at(self._setup, *self._now[:-1])
        for place, other in enumerate(self._order[: len(self._hands)]):
            if other != seat:
                self._places.hands[place] = self._hands[place] = rng.randint(0, self.rules.coins)
                self.history[place - self._turn] = other, str(self._hands[place])

    def ask(self, seats: Seats) -> str:
        answers = seats.answers(HIDE), seats.answers(GUESS)
        ask = seats.engine(engine.ask_for_move)
        return str(ask(self._setup, self._places, *answers, self._now, self._turn))

    def move_rows(self) -> list[dict[str, Any]]:
        rows = (
            {"seat": seat, "hand": hand, "guess": guess, "round": number, "place": place}
            | {"players_left": len(shown.seats), "total": sum(shown.hands)}
            for number, shown in enumerate(self._shown)
            for place, (seat, hand, guess) in enumerate(zip(*shown, strict=True))
        )
        return [{"turn": turn, **row} for turn, row in enumerate(rows)]

    @property
    def _is_hiding(self) -> bool:
        return len(self._hands) < self._now.left

    @property
    def _most(self) -> int:
        return self.rules.coins * (1 if self._is_hiding else self._now.left)

    @property
    def _turn(self) -> int:
        """How many moves this round has had."""
        return len(self._hands) + len(self._guesses)

    def _begin_round(self) -> Event:
        """Gives the event that opens the next round, or that ends the game."""
        self._order: list[int] = self._places.seats[: self._now.left].tolist()
        self._hands: list[int] = []
        self._guesses: list[int] = []
        self.mover = self._order[0] if self._now.left > 1 else None
        if self.mover is None:
            return {"kind": "end", **self.result()}
        return {"kind": "round", "number": self._now.round, "seats": list(self._order)}

    def _end_round(self) -> list[Event]:
        shown = ShownRound(tuple(self._order), tuple(self._hands), tuple(self._guesses))
        leaver, self._now = engine.end_round(self._setup, self._places, self._now)
        self._shown += (shown,)
        events: list[Event] = [{"kind": "hands", **shown.as_data()}]
        if leaver != engine.NOBODY:
            by_lot = sum(shown.hands) not in shown.guesses
            events.append({"kind": "safe", "seat": shown.seats[leaver], "by_lot": by_lot})
        return [*events, self._begin_round()]
