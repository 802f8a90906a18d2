"""A game of The Game in progress, which takes the engine's steps one at a time."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, Literal, Self

import numpy as np

from parlour.games.compiler import Player, Seats
from parlour.games.contract import Event, GameState, Ints, yes_or_no
from parlour.games.the_game.rules import engine
from parlour.games.the_game.rules.cards import ALL_CARDS, DECK_SIZE, NO_CARDS, Cards
from parlour.games.the_game.rules.encoding import encoding_of
from parlour.games.the_game.rules.moves import END_TURN, PILES, card_of, gap, must_cover, pile_of
from parlour.games.the_game.rules.moves import play, playable, unseen
from parlour.games.the_game.rules.notation import all_signals, read_move, read_signals, spelt
from parlour.games.the_game.rules.notation import spelt_signals
from parlour.games.the_game.rules.options import TheGameRules
from parlour.games.the_game.rules.signals import CLAIM, allowed, signal
from parlour.games.the_game.rules.view import MOVE, SIGNAL, SILENCE, START, StartView, View

_SPELT = [{card: spelt(play(card, pile)) for card in ALL_CARDS} for pile in PILES]
_MOVES = {text: play(card, pile) for pile in PILES for card, text in _SPELT[pile].items()}
_with_signals = engine.listener(SIGNAL.ask)


class TheGameState(GameState):
    """The seats `start` or `pass`, and then play cards. A turn ends by itself when none fits."""

    encoding = staticmethod(encoding_of)

    def __init__(self, rules: TheGameRules, table: View, hands: list[Cards], deck: Ints) -> None:
        """Sets the game in seat 0's turn, of which `table` is the view."""
        self.rules, self.hands, self.deck = rules, hands, deck
        self.table, self.seat, self.mover, self._turns = table, 0, 0, 0
        self._offers: list[tuple[int, int]] = []
        """The seats that may yet be asked to start, each with the round of asking."""
        self._said: dict[int, int] = {}
        """The signals of each person who has not left them to a strategy."""
        self._heeded: Collection[int] = ()
        self._speakers: list[int] = []
        """Of the people whose partners signal, those who have yet to speak before this turn."""
        self._has_listened = False
        self._listed: list[str] = []
        """The cards' moves as they were last listed, which need no reading."""

    @classmethod
    def dealt(cls, rules: TheGameRules, key: int, game_index: int) -> Self:
        """Gives the beginning of the game that a table with this key plays under this number."""
        deck, hands = np.zeros(DECK_SIZE, np.int64), [NO_CARDS] * rules.players
        engine.deal(key, game_index, deck)
        engine.deal_hands(opening := engine.opening_view(rules), deck, hands)
        state = cls(rules, opening._replace(hand=hands[0]), hands, deck)
        if rules.players > 1:
            rounds = range(1, engine.START_ROUNDS + 1)
            state._offers = [(seat, number) for number in rounds for seat in range(rules.players)]
        held = (_secret("hand", seat, cards=list(hand)) for seat, hand in enumerate(hands))
        state.opening = [{"kind": "deal"}, *held, *(() if state._offers else state._begin_turn())]
        return state

    @property
    def question(self) -> Literal["start", "signal", "move"]:
        """What the mover is asked."""
        return "start" if self._offers else "signal" if self._speakers else "move"

    @property
    def movers_view(self) -> Any:
        """What the mover's strategy is shown: a `StartView`, or later a `View`."""
        if self._offers:
            return StartView(self.hands[self._offers[0][0]], self._offers[0][1])
        return self._seen_by(self._speakers[0]) if self._speakers else self.table

    @property
    def unplayed(self) -> int:
        return DECK_SIZE - len(self.table.played)

    def take_seats(self, players: Sequence[Player], people: Collection[int]) -> None:
        """Partners who never signal are taken not to listen, so nobody is asked to talk to them."""
        talkers = _talkers(players)
        self._said = dict.fromkeys(people, 0)
        self._heeded = [seat for seat in people if talkers - {seat}]

    def legal_moves(self) -> list[str]:
        if self.mover is None:
            return []
        if self.question != "move":
            return ["start", "pass"] if self._offers else [*all_signals(), "auto"]
        view = self.table
        self._listed = [_SPELT[pile][card] for pile in PILES for card in playable(view, pile)]
        return [*self._listed, *["end"] * (view.played_this_turn >= view.minimum)]

    def read(self, text: str) -> str:
        if self._offers:
            return text if text in ("start", "pass") else "start" if yes_or_no(text) else "pass"
        if self._speakers:
            return text if text == "auto" else spelt_signals(read_signals(text))
        return text if text in self._listed else spelt(read_move(self.table, text))

    def make_move(self, move: str) -> list[Event]:
        if self._offers:
            return self._offer(move == "start")
        if self._speakers:
            speaker = self._speakers.pop(0)
            if move == "auto":
                del self._said[speaker]
            else:
                self._said[speaker] = read_signals(move)
            return self._begin_turn()
        number = _MOVES.get(move, END_TURN)
        self._listed, self._has_listened = [], False
        if number == END_TURN:
            return self._end_turn()
        card, pile = card_of(number), pile_of(number)
        played = {"seat": self.seat, "card": card, "pile": pile, "gap": gap(self.table, card, pile)}
        self.table = engine.after_card(self.table, number)
        self.hands[self.seat] = self.table.hand
        for person in self._said:  # What was said of a pile was said of its old top.
            self._said[person] &= ~signal(pile, CLAIM)
        ending = [] if engine.can_play(self.table) else self._end_turn()
        return [{"kind": "card", **played}, *ending]

    def view(self, seat: int) -> dict[str, Any]:
        seat = self.check_seat(seat)
        view = self.table
        return {
            "seat": seat,
            "question": None if self.mover is None else self.question,
            "turn_of": None if self._offers else self.seat,
            "round": self._offers[0][1] if self._offers else None,
            "hand": list(self.hands[seat]),
            "tops": list(view.tops),
            "played": list(view.played),
            "played_this_turn": view.played_this_turn,
            "minimum": view.minimum,
            "deck_size": view.deck_size,
            "hand_sizes": list(map(len, self.hands)),
            "signals": self._signals(),
            "must_cover": self._due(),
        }

    def payoffs(self) -> list[float]:
        self.check_over()
        return [-self.unplayed] * len(self.hands)

    def result(self) -> Mapping[str, int]:
        return {"cards_left": self.unplayed}

    def redeal(self, seat: int, rng: Random) -> None:
        """Shuffles the unseen cards. What has been said stands, though it may no longer be true."""
        seat = self.check_seat(seat)
        could_play = engine.can_play(self.table)
        self._shuffle(seat, rng)
        while could_play and not engine.can_play(self.table):  # Or its turn would have ended.
            self._shuffle(seat, rng)

    def listen(self, seats: Seats) -> list[Event]:
        if self._has_listened or self.mover is None or self.question != "move":
            return []
        self.table, self._has_listened = self._heard(seats), True
        return [{"kind": "signals", "seat": self.seat, "signals": self._signals()}]

    def ask(self, seats: Seats) -> str:
        def offers(seat: int, view: StartView) -> bool:
            return seats.engine(engine.answer_on_start)(seats.answers(START), seat, view)

        if self._offers:
            return "start" if offers(self._offers[0][0], self.movers_view) else "pass"
        answer = seats.engine(engine.answer_in_play)
        if self._speakers:
            said = answer(seats.answers(SIGNAL), self._speakers[0], self.movers_view)
            return spelt_signals(allowed(said))
        if len(self.hands) == 1 and not self.history:  # The engine asks a lone player too.
            engine.starting_seat([partial(offers, 0)], self.hands, 1)
        view = self.table if self._has_listened else self._heard(seats)
        move = answer(seats.answers(MOVE), self.seat, view)
        return spelt(END_TURN if engine.ends_turn(view, self.seat, move) else move)

    def _shuffle(self, seat: int, rng: Random) -> None:
        hidden = list(unseen(self._seen_by(seat)))
        rng.shuffle(hidden)
        for other, hand in enumerate(self.hands):
            if other != seat:
                self.hands[other] = Cards(hidden.pop() for _ in hand)
        self.deck = np.array([0] * (DECK_SIZE - len(hidden)) + hidden, np.int64)
        self.table, self._listed = self.table._replace(hand=self.hands[self.seat]), []
        self.opening = ()

    def _heard(self, seats: Seats) -> View:
        """Gives the view of the seat at hand, with what the people and the strategies say."""
        ask, talkers = seats.engine(engine.answer_in_play), _talkers(seats.players)
        answers = seats.answers(SIGNAL) if talkers else ()

        def said_by(seat: int, view: View) -> int:
            is_asked = seat in talkers and seat not in self._said
            return ask(answers, seat, view) if is_asked else self._said.get(seat, 0)

        voices = [partial(said_by, seat) for seat in range(len(self.hands))]
        return _with_signals(self.table, voices, self.hands, self.seat)

    def _seen_by(self, seat: int) -> View:
        sizes: Any = (*map(len, self.hands[seat:] + self.hands[:seat]), *SILENCE)[: len(SILENCE)]
        return engine.seen(self.table, self.hands[seat], sizes, SILENCE)

    def _signals(self) -> list[str]:
        seats = range(len(self.hands))
        return [spelt_signals(self.table.signals[(n - self.seat) % len(seats)]) for n in seats]

    def _due(self) -> list[int]:
        return [pile for pile in PILES if must_cover(self.table, pile)]

    def _offer(self, starts: bool) -> list[Event]:
        seat, _ = self._offers.pop(0)
        if self._offers and not starts:
            self.mover = self._offers[0][0]
            return []
        self._offers, self.seat = [], seat if starts else 0
        self.table = self._seen_by(self.seat)
        offers: list[Event] = [{"kind": "offer", "seat": seat}] if starts else []
        return offers + self._call_for_signals()

    def _call_for_signals(self) -> list[Event]:
        people = (seat for seat in self._heeded if seat in self._said and seat != self.seat)
        self._speakers = [seat for seat in people if self.hands[seat]]
        return self._begin_turn()

    def _begin_turn(self) -> list[Event]:
        """Lets the next person speak, or if all have spoken lets the seat at hand play."""
        if self._speakers:
            self.mover = self._speakers[0]
            return []
        view, self.mover, self._turns = self.table, self.seat, self._turns + 1
        return [
            {"kind": "turn", "seat": self.seat, "number": self._turns, "deck_size": view.deck_size},
            _secret("table", self.seat, tops=list(view.tops), hand=list(view.hand)),
        ]

    def _end_turn(self) -> list[Event]:
        view, seat = self.table, self.seat
        if engine.ends_game(view):
            is_short = view.hand and view.played_this_turn < view.minimum
            return [self._end("minimum" if is_short else "fire")]
        self.table, self.seat = engine.next_turn(view, seat, self.hands, self.deck)
        drawn = list(self.hands[seat] - view.hand)
        draws = [_secret("draw", seat, cards=drawn)] if drawn else []
        if engine.can_play(self.table):
            return draws + self._call_for_signals()
        return [*draws, self._end("no_play" if self.table.hand else "empty_hand")]

    def _end(self, cause: str) -> Event:
        self.mover, view, left = None, self.table, self.unplayed
        hands, cause = list(map(list, self.hands)), cause if left else "won"
        where = {"tops": list(view.tops), "hands": hands, "deck_size": view.deck_size}
        why = {"cause": cause, "seat": self.seat, "minimum": view.minimum, "due": self._due()}
        return {"kind": "end", "cards_left": left, **where, **why}


def _talkers(players: Sequence[Player]) -> set[int]:
    return {seat for seat, player in enumerate(players) if player.strategy.rules.get(SIGNAL)}


def _secret(kind: str, seat: int, **facts: Any) -> Event:
    return {"kind": kind, "seen_by": seat, "seat": seat, **facts}
