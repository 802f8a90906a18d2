"""A game of Liar's Dice in progress, which takes the engine's steps as plain Python."""

from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import cache
from random import Random
from typing import Any, Self

import numpy as np

from parlour.base import BadInput
from parlour.games.compiler import Seats
from parlour.games.contract import Event, GameState, numbers_in
from parlour.games.liars_dice.rules.encoding import encoding_of
from parlour.games.liars_dice.rules.engine import Ending, GameArrays, Moment, Stage, begin_game
from parlour.games.liars_dice.rules.engine import begin_round, can_guess, end_round, ending_of
from parlour.games.liars_dice.rules.engine import ending_of_duel, found_at, guess_of_seat, in_game
from parlour.games.liars_dice.rules.engine import is_duel, make_move, move_of_seat, set_up
from parlour.games.liars_dice.rules.engine import stage_with, sum_of, view_with, wild_at
from parlour.games.liars_dice.rules.illegal_moves import MOST_ROUNDS, refuse_endless_game
from parlour.games.liars_dice.rules.illegal_moves import why_no_calza
from parlour.games.liars_dice.rules.options import LiarsDiceRules
from parlour.games.liars_dice.rules.past_rounds import HEADING, NOBODY, read_round
from parlour.games.liars_dice.rules.refusals import why_refused
from parlour.games.liars_dice.rules.typed_moves import read_move, with_digits
from parlour.games.liars_dice.rules.view import CALL, CALZA, GUESS, MOVE, Bid, EarlierRound, View
from parlour.games.liars_dice.rules.view import dice_in, earlier_bid, is_legal, lowest_quantity
from parlour.games.liars_dice.rules.view import move_name, move_named, wild_after

_ViewedRound = tuple[list[list[int]], list[tuple[int, str]], int | None]
"""A finished round's hands, moves and loser."""


class DiceState(GameState):
    """Its arrays are Python's own, which plain Python reads far faster than NumPy's."""

    game = "liars_dice"
    encoding = staticmethod(encoding_of)
    rules: LiarsDiceRules
    moment: Moment
    _legal: list[str] | None
    """The mover's moves, once they have been listed."""
    _bidding: View | None
    """The mover's view, once it has been made. Its hand is not read, as that may be set anew."""
    _viewed: tuple[int, tuple[_ViewedRound, ...]] = 0, ()
    """How much of the array `past` has been read for a view, and the rounds that were in it."""

    def __init__(self, rules: LiarsDiceRules, key: int = 0, game_index: int = 0) -> None:
        self.rules, (self.setup, arrays) = rules, set_up(rules, key)
        self.arrays = _converted(arrays._replace(past=arrays.past[:0]), lambda own: array("q", own))
        stage = begin_game(self.setup, self.arrays, game_index)
        self.opening = [{"kind": "start"}, *self._begin_round(game_index, stage)]

    def begin_at(self, dice_left: Sequence[int], opener: int, is_palifico: bool = False) -> None:
        """Begins this round afresh, with so many dice in the seats. The earlier rounds stay."""
        for seat, dice in enumerate(dice_left):
            self.arrays.dice_left[seat] = dice
        now, stage = self.moment.stage, stage_with(dice_left, opener, is_palifico)
        stage = stage._replace(round=now.round, past=now.past, fallen=now.fallen | stage.fallen)
        self.opening = self._begin_round(0, stage)

    def after(self, ending: Ending, shown: Collection[int]) -> Self:
        """Gives a copy in which a real game's round has ended so, with only these seats' dice seen.

        The others go into the past with the face 0, so that nothing is learnt from made-up dice.
        """
        other = self.copy()
        for seat, dice in enumerate(self.arrays.dice_left):
            if seat not in shown:
                other.set_hand(seat, [0] * dice)
        other._end_round({}, ending)
        return other

    def hand(self, seat: int) -> list[int]:
        stretch = self.setup.faces + 1
        return list(dice_in(*self.arrays.shown[seat * stretch : (seat + 1) * stretch]))

    def set_hand(self, seat: int, dice: Sequence[int]) -> None:
        """Turns a seat's dice to these faces."""
        for change, hand in ((-1, self.hand(seat)), (1, dice)):
            for face in hand:
                for row in (seat, self.setup.players):
                    self.arrays.shown[row * (self.setup.faces + 1) + face] += change

    @property
    def is_duel(self) -> bool:
        return is_duel(self.setup, self.moment.stage)

    def movers_view(self) -> View:
        """Gives what a strategy would see of a round of bidding, but with no luck in it."""
        return view_with(self.setup, self.arrays, self.moment, 0, 0)

    def legal_moves(self) -> list[str]:
        if self._legal is None:
            self._legal = [] if self.mover is None else self._moves()
        return self._legal.copy()

    def read(self, text: str) -> str:
        if self.moment.stage.round == MOST_ROUNDS:
            raise BadInput(f"A game cannot go past {MOST_ROUNDS:,} rounds.")
        if text in (legal := self.legal_moves()):
            return text
        if self.is_duel:
            expected = f"Type one sum from 2 to {2 * self.setup.faces}."
            guess, *more = numbers_in(with_digits(text), expected)
            is_taken = not more and 0 < guess == self.moment.last.quantity
            move, why = "" if more else str(guess), f"{guess} is taken." if is_taken else expected
            if move not in legal:
                raise BadInput(why)
        elif (move := read_move(text, move_name(self.moment.last))) not in legal:
            if move == "call":
                raise BadInput("There is no bid to call yet: you open.")
            if move == "calza":
                raise BadInput(f"Not now: {why_no_calza(self.movers_view(), self.rules.calza)}.")
            raise BadInput(why_refused(self.movers_view(), move_named(move)))
        return move

    def make_move(self, move: str) -> list[Event]:
        setup, arrays, moment, made = self.setup, self.arrays, self.moment, move_named(move)
        event: Event = {"kind": "bid", "seat": moment.seat, "move": move}
        if not made.quantity:
            found = found_at(setup, arrays, moment)
            event |= {"kind": "call", "bid": move_name(moment.last), "found": found}
            return self._end_round(event, ending_of(moment, made, found))
        wild = wild_at(setup, arrays, moment.stage, moment.turn)
        self._go_to(after := make_move(arrays, moment, made))
        if made.face:
            event["ends_wild"] = wild != wild_at(setup, arrays, after.stage, after.turn)
            return [event]
        event["kind"] = "guess"
        if after.turn < 2:
            return [event]
        shown = {"kind": "sum", "total": sum_of(setup, arrays, setup.players), "opener": after.seat}
        return [event, *self._end_round(shown, ending_of_duel(setup, arrays, after))]

    def view(self, seat: int) -> dict[str, Any]:
        seat = self.check_seat(seat)
        stage, seen = self.moment.stage, self._bidding_so_far()
        return {
            "seat": seat,
            "mover": self.mover,
            "round": stage.round,
            "hand": [] if self.mover is None else self.hand(seat),
            "dice_left": list(self.arrays.dice_left),
            "wild": seen.wild,
            "is_palifico": stage.palifico,
            "is_sudden_death": self.is_duel,
            "moves": [[each, move_name(move)] for each, move in _bids_of(seen)],
            "earlier_rounds": [
                {"hands": list(map(list, hands)), "moves": list(map(list, moves)), "loser": loser}
                for hands, moves, loser in self._viewed_rounds()
            ],
        }

    def payoffs(self) -> list[float]:
        self.check_over()
        return [float(seat == self.moment.stage.opener) for seat in range(self.setup.players)]

    def result(self) -> dict[str, int]:
        return {"winner": self.moment.stage.opener, "rounds": self.moment.stage.round}

    def copy(self) -> Self:
        other = copy(self)
        other.arrays, other.history = _converted(self.arrays, copy), self.history.copy()
        return other

    def redeal(self, seat: int, rng: Random) -> None:
        seat = self.check_seat(seat)
        own, self.moment = self.hand(seat), in_game(0, self.moment)
        self.setup = self.setup._replace(key=rng.getrandbits(63))
        begin_round(self.setup, self.arrays, 0, self.moment.stage)
        self.set_hand(seat, own)
        self.opening = ()

    def ask(self, seats: Seats) -> str:
        refuse_endless_game(self.moment.stage.round)
        table = self.setup, _converted(self.arrays, lambda own: np.array(own, np.int64))
        if self.is_duel:
            return move_name(seats.engine(guess_of_seat)(*table, seats.answers(GUESS), self.moment))
        return move_name(seats.engine(move_of_seat)(*table, seats.answers(MOVE), self.moment))

    def move_rows(self) -> list[dict[str, Any]]:
        """A call and a calza have the quantity and the face of the bid that they answer."""
        rows: list[dict[str, Any]] = []
        for number, (ended, hands, moves) in enumerate(self._earlier_rounds()):
            every = [die for hand in hands for die in hand]
            for turn, (seat, move) in enumerate(moves):
                meant, both = min(turn, len(ended.bids) - 1), (hands[seat], every)
                (quantity, face), wild = moves[meant][1], wild_after(ended, meant)
                held, found = (sum(die in (face, wild) for die in dice) for dice in both)
                if not move.quantity:
                    action, is_right = move_name(move), ended.loser != seat
                elif face:
                    action, is_right = "bid", found >= quantity
                else:
                    action, is_right = "guess", ended.loser not in (seat, NOBODY)
                    held, found = map(sum, both)
                rows.append({
                    "turn": len(rows), "seat": seat, "action": action, "quantity": quantity,
                    "face": face or None, "round": number, "hand": hands[seat],
                    "in_play": len(every), "held": held, "on_table": found, "is_right": is_right,
                    "is_palifico": ended.palifico, "seat_dice": len(hands[seat]),
                    "dice_left": list(map(len, hands)),
                })  # fmt: skip
        return rows

    def _moves(self) -> list[str]:
        if self.is_duel:
            sums = range(2 * self.setup.faces + 1)
            return [str(guess) for guess in sums if can_guess(self.setup, self.moment, guess)]
        view, moves = self._bidding_so_far(), list[str]()
        for face in range(1, view.faces + 1):
            moves += _bids_on(face, lowest_quantity(view, view.last, face), view.in_play)
        return moves + ["call"] * is_legal(view, CALL) + ["calza"] * is_legal(view, CALZA)

    def _bidding_so_far(self) -> View:
        if self._bidding is None:
            self._bidding = self.movers_view()
        return self._bidding

    def _go_to(self, moment: Moment) -> None:
        self.moment, self.mover = moment, moment.seat if moment.stage.seated > 1 else None
        self._legal = self._bidding = None

    def _begin_round(self, game: int, stage: Stage) -> list[Event]:
        self._go_to(begin_round(self.setup, self.arrays, game, stage))
        if self.mover is None:
            return [{"kind": "end", **self.result()}]
        dice_left = list(self.arrays.dice_left)
        begun = {"kind": "round", "number": stage.round, "dice_left": dice_left}
        begun |= {
            "opener": stage.opener,
            "is_palifico": stage.palifico,
            "is_sudden_death": self.is_duel,
        }
        return [begun] + [
            {"kind": "hand", "seen_by": seat, "seat": seat, "dice": self.hand(seat)}
            for seat, dice in enumerate(dice_left)
            if dice
        ]

    def _end_round(self, event: Event, ending: Ending) -> list[Event]:
        setup, arrays, stage = self.setup, self.arrays, self.moment.stage
        event["hands"] = list(map(self.hand, range(setup.players)))
        is_unwon = ending.winner == ending.loser or ending.caller == ending.loser == NOBODY
        event["winner"] = None if is_unwon else ending.winner
        event["loser"] = None if ending.loser == NOBODY else ending.loser
        room = HEADING + setup.players * (setup.faces + 1) + ending.bids
        arrays.past.frombytes(bytes(room * arrays.past.itemsize))  # type: ignore[attr-defined]
        following = end_round(setup, arrays, stage, ending)
        return [event, *self._begin_round(self.moment.game, following)]

    def _viewed_rounds(self) -> tuple[_ViewedRound, ...]:
        """Gives the finished rounds. Each is read only once, as every later view has it again."""
        (start, rounds), stage = self._viewed, self.moment.stage
        if len(rounds) < stage.round:
            for ended, hands, moves in self._earlier_rounds(len(rounds), start):
                named = [(seat, move_name(move)) for seat, move in moves]
                rounds += ((hands, named, None if ended.loser == NOBODY else ended.loser),)
            self._viewed = stage.past, rounds
        return rounds

    def _earlier_rounds(
        self, first: int = 0, start: int = 0
    ) -> Iterator[tuple[EarlierRound, list[list[int]], list[tuple[int, Bid]]]]:
        """Gives each finished round, with every seat's dice, and each move with its seat."""
        players = self.setup.players
        for _ in range(first, self.moment.stage.round):
            ended, start = read_round(self.arrays.past, start, players, self.setup.faces)
            call = [(ended.caller, CALZA if ended.calza else CALL)] * (ended.caller != NOBODY)
            hands = ended.shown.reshape(players, -1).tolist()
            yield ended, [list(dice_in(*hand)) for hand in hands], _bids_of(ended) + call


@cache
def _bids_on(face: int, least: int, most: int) -> list[str]:
    return [move_name(Bid(quantity, face)) for quantity in range(least, most + 1)]


def _bids_of(round_: View | EarlierRound) -> list[tuple[int, Bid]]:
    return [earlier_bid(round_, number) for number in range(len(round_.bids))]


def _converted(arrays: GameArrays, convert: Callable[[Any], Any]) -> GameArrays:
    """Converts those of the arrays that the steps of a game write to."""
    written = ("dice_left", "shown", "bids", "past")
    return arrays._replace(**{name: convert(getattr(arrays, name)) for name in written})
