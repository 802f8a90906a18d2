"""The search of `searcher` as the coach makes it: on one position, with more play-outs."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from parlour.games.compiler import Seats, compiling_ahead
from parlour.games.contract import Ints, PolicySource, SolvedPolicy
from parlour.games.liars_dice.bots import bid_chance, exact_chance, match_chance
from parlour.games.liars_dice.learning import choice_for
from parlour.games.liars_dice.rivals import MEMORY_SIZE, Knowledge, KnownBot, Reading, net_policy
from parlour.games.liars_dice.rivals import no_known_bot, read_hands
from parlour.games.liars_dice.rules import CALZA, MOVE, Bid, DiceState, View, dice_in, dice_of
from parlour.games.liars_dice.rules import earlier_bid, earlier_round, move_name, next_seat
from parlour.games.liars_dice.rules import revealed
from parlour.games.liars_dice.search.play_outs import chance_by_reading, in_dice, play_out
from parlour.games.liars_dice.search.searcher import knowledge_of, searched_mix
from parlour.games.liars_dice.solving import DuelRules, is_quick_to_solve, policy_tables_of
from parlour.games.liars_dice.solving import round_of_two

_PLAY_OUTS = 5000
_ASKED = 40_000
"""How often a known bot is asked about each bid, over all hands."""
_INTERPRETED = 30
"""An interpreted bot is asked so many times less, as it is far slower."""
_NO_TABLES = np.zeros(0, np.int32)
_ROUNDING_ERROR = 1e-14
_TELLING = 0.15
"""Bids that move the expected count of a face by less than this say little of it."""


class Outlook(NamedTuple):
    value: float
    """The dice that the player can expect to gain on an average rival."""
    called: float
    """The chance that the next player calls the bid."""
    lost: float
    """The chance that the player is the one who is wrong as the round ends."""


class CoachsSearch:
    """It goes by the mover's view alone, and gives the same whenever that is the same."""

    duel: DuelRules | None = None
    """The rules of the round, if two are left and it could be solved."""
    solved: SolvedPolicy | None = None
    is_net_fit = True

    def __init__(self, view: View, knowledge: Knowledge, known: KnownBot, seats: Seats) -> None:
        self.view, self._knowledge, self._known, self._seats = view, knowledge, known, seats
        # With no round to study, the outer steps are quick enough in Python, and slow to compile.
        is_plain = seats.interpreted or not (view.round or len(known.movers))
        self._outer = Seats(seats.players, interpreted=is_plain).engine
        self.reading = self._outer(read_hands)(view, knowledge, known)

    @classmethod
    def of(cls, state: DiceState, solves: PolicySource) -> Self:
        """Searches against rivals who are learnt from the state's earlier rounds."""
        view, solved = _view_to_search(state), None
        dice = [dice_of(view, seat) for seat in (view.seat, next_seat(view))]
        opener, other = dice[::-1] if len(view.bids) % 2 else dice
        if duel := round_of_two(state.rules, opener, other) if sum(dice) == view.in_play else None:
            solved = (solves.made_if_possible if is_quick_to_solve(duel) else solves.stored)(duel)
        tables = policy_tables_of({duel: solved.trees}) if duel and solved else _NO_TABLES
        player, is_fit = solves.trained(state.rules, may_train=not solved)
        knowledge = knowledge_of(player.weights, tables, np.zeros(MEMORY_SIZE))
        with compiling_ahead(compile_play_outs := partial(_compile_play_outs, view, knowledge)):
            search = cls(view, knowledge, no_known_bot(), Seats([player]))
            compile_play_outs()  # Waits for the other process, if there is one.
        search.duel, search.solved, search.is_net_fit = duel, solved, is_fit
        return search

    @classmethod
    def against(cls, state: DiceState, seats: Seats, cursor: Ints) -> Self:
        """Searches against the bot that has all the seats but the mover's, which has the net."""
        view = state.movers_view()
        asked = _ASKED // _INTERPRETED if seats.interpreted else _ASKED
        known = KnownBot(seats.answers(MOVE), seats.memory(), asked, cursor)
        weights = seats.players[view.seat].weights
        return cls(view, knowledge_of(weights, _NO_TABLES, np.zeros(MEMORY_SIZE)), known, seats)

    def among_strangers(self) -> Self:
        """Gives the search of the same position, with nothing learnt from earlier rounds."""
        knowledge = self._knowledge._replace(memory=np.zeros(MEMORY_SIZE))
        return type(self)(self.view._replace(round=0), knowledge, self._known, self._seats)

    @cached_property
    def mix(self) -> dict[Bid, float]:
        """The moves to play with their chances, the likeliest first."""
        given = self.view, self._knowledge, self.reading
        moves, chances = self._outer(searched_mix)(*given, _PLAY_OUTS, 0)
        mix = {Bid(*move): p for move, p in zip(moves.tolist(), chances.tolist(), strict=True)}
        return dict(sorted(mix.items(), key=lambda each: -each[1]))

    @property
    def basis(self) -> str:
        return "solve" if self.reading.is_on_solve else "learned"

    def outlooks(self, moves: Sequence[Bid], deals: int, first: int = 0) -> dict[Bid, Outlook]:
        """Values moves on other deals than chose the mix, where it has no luck on its side."""
        deals = max(2, deals // _INTERPRETED) if self._seats.interpreted else deals
        table = self.view, self._knowledge, self._known, self.reading
        rows, span = np.array(moves, np.int64).reshape(-1, 2), (first, first + deals)
        means = self._seats.engine(play_out)(*table, rows, 1, span) / deals
        return {
            move: Outlook(in_dice(self.view, value), called, lost)
            for move, (value, called, lost) in zip(moves, means.tolist(), strict=True)
        }

    def chances(self, move: Bid) -> tuple[float, float]:
        """Gives the chance of what a move is about: by the hand alone, and given the bids.

        That is that the bid is true, or for a call the last bid, or for a calza that it is exact.
        """
        chance_of = exact_chance if move == CALZA else bid_chance
        plain = chance_of(self.view, move if move.quantity else self.view.last)
        return plain, chance_by_reading(self.view, self.reading, move)

    def odds_in_words(self, move: Bid) -> str:
        """Gives the `chances` in a sentence."""
        bid, exact = move if move.quantity else self.view.last, " to be exact" * (move == CALZA)
        plain, read = map(in_percent, self.chances(move))
        given = f", and {read} given the bids" * bool(self.view.last.quantity)
        return f"{move_name(bid)} is {plain} likely{exact} by the hand alone{given}."

    def what_the_bids_tell(self, face: int) -> str:
        """Says what the rivals' bids suggest of their matches for a face, if they have bid."""
        view = self.view
        if all(earlier_bid(view, turn)[0] == view.seat for turn in range(len(view.bids))):
            return ""
        read = float(self.reading.at_least[face, 1:].sum())
        usual = (view.in_play - dice_of(view, view.seat)) * match_chance(view, face)
        if abs(read - usual) < _TELLING:
            return f"The bids say little about {face}s."
        wilds = ", wild dice included" * (0 != view.wild != face)
        return (
            f"The bids point to {'more' if read > usual else 'fewer'} {face}s than usual in the "
            f"other hands: about {read:.1f} in place of {usual:.1f}{wilds}."
        )


def _compile_play_outs(view: View, knowledge: Knowledge) -> None:
    """Compiles what the search needs last, for while another process compiles the reading."""
    net_policy(view, knowledge.weights, choice_for(view.faces))
    hands, chances, table = np.zeros((0, 0, 0), np.int64), np.zeros((0, 0, 0)), np.zeros((0, 0))
    unread, no_moves = (
        Reading(hands, chances, table, table, table, False),
        np.zeros((0, 2), np.int64),
    )
    play_out(view, knowledge, no_known_bot(), unread, no_moves, 0, (0, 0))


def in_percent(chance: float, *, is_estimate: bool = False) -> str:
    """Spells a chance, and as 0% or 100% only if it is certain."""
    doubt = min(chance, 1 - chance)
    if doubt > 0.005 or (doubt < _ROUNDING_ERROR and not is_estimate):
        return f"{chance:.0%}"
    return "under 1%" if chance < 0.5 else "over 99%"


def _view_to_search(state: DiceState) -> View:
    """Gives the mover's view. Until a rival's dice have been seen, it is that of a typed position.

    The search's luck goes by seat and round, and advice must not change with those alone.
    """
    view, players = state.movers_view(), state.rules.players
    rivals = [(view.seat + step) % players for step in range(1, players)]
    ended = (earlier_round(view, number) for number in range(view.round))
    if any(revealed(each, seat)[1:].any() for each in ended for seat in rivals):
        return view
    dice = [held for seat in (view.seat, *rivals) if (held := dice_of(view, seat))]
    typed = DiceState(state.rules)
    typed.begin_at(dice + [0] * (players - len(dice)), -len(view.bids) % len(dice), view.palifico)
    typed.set_hand(0, dice_in(*view.hand.tolist()))
    for turn in range(len(view.bids)):
        typed.play(move_name(earlier_bid(view, turn)[1]))
    return typed.movers_view()
