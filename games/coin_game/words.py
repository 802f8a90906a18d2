"""The words in which a game of Spoof is told, and a person is asked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from parlour.base import counted
from parlour.games.coin_game.options import ROUNDS_BEFORE_LOTS, SpoofRules
from parlour.games.coin_game.phrasebook import ROUND, TYPING, prompt_for, total_in_words
from parlour.games.contract import Line, Prompt, Words

_GUIDE = f"""{ROUND} Whoever is right is safe and drops out. The last one left loses.
{TYPING}
  hint   suggest a move"""


class SpoofWords(Words[SpoofRules]):
    def on_round(self, number: int, seats: Sequence[int]) -> Iterator[Line]:
        heading = f"\nRound {number + 1}: {len(seats)} players left"
        yield Line(f"{heading}. {self.does(seats[0], 'guess')} first.", "heading")

    def on_hide(self, seat: int, hand: int) -> Iterator[Line]:
        yield from ()

    def on_guess(self, seat: int, total: int) -> Iterator[Line]:
        if self.tells_moves_of(seat):
            yield Line(f"  {self.does(seat, 'guess')} {total}.")

    def on_hands(
        self, seats: Sequence[int], hands: Sequence[int], guesses: Sequence[int]
    ) -> Iterator[Line]:
        shown = (f"{self.names[seat]} {hand}" for seat, hand in zip(seats, hands, strict=True))
        yield Line(f"  Hands: {', '.join(shown)}. {total_in_words(sum(hands), guesses)}")

    def on_safe(self, seat: int, by_lot: bool) -> Iterator[Line]:
        how = f", by lot after {ROUNDS_BEFORE_LOTS} misses" if by_lot else ""
        text = f"  {self.does(seat, 'drop')} out, safe{how}."
        yield Line(text, "good" if seat == self.person else "plain")

    def on_end(self, loser: int, rounds: int) -> Iterator[Line]:
        text = f"\n{self.does(loser, 'buy')} the drinks, after {counted(rounds, 'round')}."
        yield Line(text, "bad" if loser == self.person else "heading")

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        is_hiding = view["hand"] is None
        most = self.rules.coins * (1 if is_hiding else len(view["order"]))
        return Prompt(prompt_for(most, is_hiding=is_hiding), _GUIDE)
