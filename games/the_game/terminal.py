"""The Game at the terminal."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from parlour.base import counted, spaced
from parlour.games.compiler import Question
from parlour.games.contract import Narrator, PlaySession, StandIn
from parlour.games.the_game import prompts
from parlour.games.the_game.cards import DECK_SIZE, Cards, only
from parlour.games.the_game.engine import FIRST_TOPS, deal
from parlour.games.the_game.fire import FIRE_CARDS, must_cover
from parlour.games.the_game.moves import PILES, card_of, move_in_words, pile_of
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.signals import CLAIM, signal
from parlour.games.the_game.view import MOVE, SIGNAL, START, StartView, View

_EXCELLENT = 10


class TheGameNarrator(Narrator[TheGameRules]):
    """Tells a game of The Game.

    The engine asks nothing of a player who cannot play, so the cards are followed here too.
    """

    def __init__(self, sitting: PlaySession[TheGameRules]) -> None:
        super().__init__(sitting)
        deck = np.zeros(DECK_SIZE, np.int64)
        deal(sitting.key, sitting.game_index, deck)
        self._deck: list[int] = deck.tolist()
        self._hands = [self._draw(self.rules.hand_size) for _ in sitting.players]
        self._tops = list(FIRST_TOPS)
        self._seat: int | None = None
        """Who has the turn, or had it last."""
        self._turns = self._played = self._minimum = 0
        self._due: set[int] = set()
        """The piles that this turn has yet to cover."""
        self._heard: dict[int, int] = {}
        self._said: int | None = 0
        """The person's signals. None once they have left them to the adviser."""

    def stand_ins(self) -> Mapping[Question[Any, Any], StandIn]:
        return {START: self._start, MOVE: self._move, SIGNAL: self._signal}

    def begin(self) -> None:
        if self.rules.on_fire:
            cards = spaced(FIRE_CARDS)
            self.screen.say(f"{cards} are on fire: cover each by the end of the next turn.")
        if self.sitting.person is None or self.rules.players > 1:
            self.screen.say("\nThe deal", "heading")
            self._show_hands(everyones=self.sitting.person is None)

    def end(self, result: Mapping[str, int]) -> None:
        left = result["cards_left"]
        if not left:
            self.screen.say("\nEvery card is played: the game is won!", "good")
            return
        why = self._why_over()
        self.screen.say(f"\nThe end, with {len(self._deck)} in the deck", "heading")
        self.screen.say(
            f"  Piles: {prompts.piles_in_words(self._tops, on_fire=self.rules.on_fire)}"
        )
        self._show_hands(everyones=True)
        self.screen.say(f"  {why}", "bad")
        if left < _EXCELLENT:
            self.screen.say(f"\n{counted(left, 'card')} left: an excellent result.", "good")
        else:
            self.screen.say(f"\n{left} cards left. Under {_EXCELLENT} is excellent.")

    def _start(self, seat: int, view: StartView, usual: Callable[[StartView], bool]) -> bool:
        if self.rules.players == 1:
            return usual(view)
        if seat == self.sitting.person:
            return prompts.ask_start(self.screen, view, usual)
        if offers := usual(view):
            self.screen.say(f"  {self.sitting.does(seat, 'offer')} to start.")
        return offers

    def _signal(self, seat: int, view: View, usual: Callable[[View], int]) -> int:
        if seat != self.sitting.person or self._said is None:
            return usual(view)
        # Partners who never signal are taken not to listen.
        partners = (player for n, player in enumerate(self.sitting.players) if n != seat)
        if not view.played_this_turn and any(each.strategy.rules[SIGNAL] for each in partners):
            self._finish_turn()
            self._show_table(view)
            self._said = prompts.ask_signals(self.screen, view, usual)
        return usual(view) if self._said is None else self._said

    def _move(self, seat: int, view: View, usual: Callable[[View], int]) -> int:
        person = self.sitting.person
        if not view.played_this_turn:
            self._begin_turn(seat, view)
        if seat == person or (person is None and not view.played_this_turn):
            self._show_table(view)
        if person in (seat, None):
            self._show_signals(seat, view)
        move = prompts.ask_move(self.screen, view, self.rules) if seat == person else usual(view)
        if prompts.is_legal(view, move):
            card, pile = card_of(move), pile_of(move)
            words = move_in_words(view, move)
            self.screen.say(f"  {self.sitting.does(seat, 'play')} {words}.")
            self._hands[seat] -= only(card)
            self._tops[pile] = card
            self._due.discard(pile)
            self._played += 1
            if self._said:  # What was said of a pile was said of its old top.
                self._said &= ~signal(pile, CLAIM)
        return move

    def _begin_turn(self, seat: int, view: View) -> None:
        self._finish_turn()
        self._seat, self._minimum, self._turns = seat, view.minimum, self._turns + 1
        self._heard, self._due = {}, {pile for pile in PILES if must_cover(view, pile)}
        name = self.sitting.names[seat]
        self.screen.say(f"\nTurn {self._turns}: {name}, {view.deck_size} in the deck", "heading")

    def _finish_turn(self) -> None:
        drawn, self._played = self._draw(self._played), 0
        if drawn and self._seat is not None:
            self._hands[self._seat] |= drawn
            if self.sitting.person in (self._seat, None):
                self.screen.say(f"  {self.sitting.does(self._seat, 'draw')} {spaced(drawn)}.")

    def _why_over(self) -> str:
        seat, names = self._seat or 0, self.sitting.names
        if self._hands[seat] and self._played < self._minimum:
            return f"{names[seat]} cannot play the minimum of {self._minimum}."
        if self._due:
            left = prompts.tops_in_words(self._tops, self._due)
            return f"{self.sitting.does(seat, 'leave')} {left} on fire, which ends the game."
        self._finish_turn()
        later = [(seat + step + 1) % len(names) for step in range(len(names))]
        if self.rules.empty_hand == "ends_game" and not self._hands[later[0]]:
            return f"{names[later[0]]} cannot play from an empty hand, which ends the game."
        return f"{names[next(seat for seat in later if self._hands[seat])]} cannot play."

    def _draw(self, count: int) -> Cards:
        drawn, self._deck = self._deck[:count], self._deck[count:]
        return Cards(drawn)

    def _show_hands(self, *, everyones: bool) -> None:
        for seat, hand in enumerate(self._hands):
            if everyones or seat == self.sitting.person:
                self.screen.say(f"  {self.sitting.does(seat, 'hold')} {spaced(hand) or 'nothing'}.")

    def _show_table(self, view: View) -> None:
        self.screen.say(f"  Piles: {prompts.piles_in_words(view.tops, on_fire=view.on_fire)}")
        self.screen.say(f"  Hand:  {spaced(view.hand)}")

    def _show_signals(self, seat: int, view: View) -> None:
        """Shows the signals that have changed in this turn."""
        for distance in range(1, view.players):
            other, said = (seat + distance) % view.players, view.signals[distance]
            if said != self._heard.get(other, 0):
                words = prompts.signals_in_words(said) or "nothing now"
                self.screen.say(f"  {self.sitting.does(other, 'signal')}: {words}.", "aside")
            self._heard[other] = said
