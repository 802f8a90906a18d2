"""Spoof at the terminal."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from parlour.base import counted
from parlour.games.coin_game.advice import advice_on_guessing, advice_on_hiding
from parlour.games.coin_game.engine import ROUNDS_BEFORE_LOTS, place_by_lot, set_up
from parlour.games.coin_game.options import SpoofRules
from parlour.games.coin_game.phrasebook import (
    ROUND,
    TYPING,
    prompt_for,
    read_number,
    total_in_words,
)
from parlour.games.coin_game.view import GUESS, HIDE, Hiding, View, is_free
from parlour.games.compiler import Question
from parlour.games.contract import Narrator, PlaySession, StandIn, Tone

_GUIDE = f"""{ROUND} Whoever is right is safe and drops out. The last one left loses.
{TYPING}
  hint   suggest a move"""


class SpoofNarrator(Narrator[SpoofRules]):
    def __init__(self, sitting: PlaySession[SpoofRules]) -> None:
        super().__init__(sitting)
        self._hands: dict[int, int] = {}
        """By seat, in the order of guessing."""
        self._misses = 0

    def stand_ins(self) -> Mapping[Question[Any, Any], StandIn]:
        return {HIDE: self._hide, GUESS: self._guess}

    def end(self, result: Mapping[str, int]) -> None:
        loser, rounds = result["loser"], counted(result["rounds"], "round")
        text = f"\n{self.sitting.does(loser, 'buy')} the drinks, after {rounds}."
        self.screen.say(text, "bad" if loser == self.sitting.person else "heading")

    def _hide(self, seat: int, hiding: Hiding, usual: Callable[[Hiding], int]) -> int:
        if not hiding.place:
            self._hands = {}
            heading = f"\nRound {hiding.round + 1}: {hiding.players_left} players left"
            self.screen.say(f"{heading}. {self.sitting.does(seat, 'guess')} first.", "heading")
        if seat == self.sitting.person:
            prompt = prompt_for(hiding.coins, is_hiding=True)
            table = hiding.players_left, hiding.coins, hiding.place, self.sitting.solves
            read = partial(read_number, hiding.coins, ())
            self._hands[seat] = self.screen.ask(
                prompt, read, _GUIDE, hint=lambda: advice_on_hiding(*table).sentence
            )
        else:
            self._hands[seat] = usual(hiding)
        return self._hands[seat]

    def _guess(self, seat: int, view: View, usual: Callable[[View], int]) -> int:
        most, guesses = view.players_left * view.coins, view.guesses.tolist()
        if seat == self.sitting.person:
            guess = self.screen.ask(
                prompt_for(most, is_hiding=False),
                partial(read_number, most, guesses),
                _GUIDE,
                hint=lambda: advice_on_guessing(view, self.sitting.solves).sentence,
            )
        else:
            guess = usual(view)
            self.screen.say(f"  {self.sitting.does(seat, 'guess')} {guess}.")
        if len(guesses) + 1 == view.players_left and is_free(view, guess):
            self._show_hands([*guesses, guess], view.round)
        return guess

    def _show_hands(self, guesses: list[int], round_: int) -> None:
        seats, total = list(self._hands), sum(self._hands.values())
        shown = (f"{self.sitting.names[seat]} {hand}" for seat, hand in self._hands.items())
        self.screen.say(f"  Hands: {', '.join(shown)}. {total_in_words(total, guesses)}")
        self._misses = 0 if total in guesses else (self._misses + 1) % ROUNDS_BEFORE_LOTS
        if self._misses:
            return
        setup, _ = set_up(self.rules, self.sitting.key)
        by_lot = place_by_lot(setup, self.sitting.game_index, round_, len(seats))
        safe = seats[guesses.index(total) if total in guesses else by_lot]
        how = "" if total in guesses else f", by lot after {ROUNDS_BEFORE_LOTS} misses"
        tone: Tone = "good" if safe == self.sitting.person else "plain"
        self.screen.say(f"  {self.sitting.does(safe, 'drop')} out, safe{how}.", tone)
