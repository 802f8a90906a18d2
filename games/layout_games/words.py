"""The words in which a round of a game with a layout is told, from the game's `Phrasebook`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from parlour.games.contract import Line, Prompt, Round, Rules, Solving, Tone, Words


class LayoutWords(Words[Rules]):
    def __init__(
        self, solving: Solving[Any], rules: Rules, names: Sequence[str], person: int | None
    ) -> None:
        super().__init__(rules, names, person)
        self._layout, self._phrases = solving.layout(rules), solving.phrasebook(rules)
        self._round = Round(self._layout, (0,) * len(names))
        """The moves that have been told. Its hands mean nothing."""

    def on_hand(self, seat: int, hand: str) -> Iterator[Line]:
        if seat == self.person and not self._layout.chosen:
            yield Line(f"  You hold {self._phrases.hand(hand)}.")

    def on_move(self, seat: int, action: str) -> Iterator[Line]:
        if self.tells_moves_of(seat):
            yield Line(f"  {self.does(seat, self._phrases.move(self._round, action))}.")
        self._round = self._round.after(action)

    def on_chance(self, action: str) -> Iterator[Line]:
        text = self._phrases.chance(self._round, action)
        self._round = self._round.after(action)
        yield Line(f"  {text[0].upper()}{text[1:]}.")

    def on_end(
        self, seats: Sequence[int], hands: Sequence[str], payoffs: Sequence[float]
    ) -> Iterator[Line]:
        """All three are in the order of play."""
        for seat, hand in zip(seats, hands, strict=True):
            yield Line(f"    {self.does(seat, 'show')} {self._phrases.hand(hand)}.")
        paid = dict(zip(seats, payoffs, strict=True))
        results = [
            f"{self.does(seat, 'win' if payoff > 0 else 'lose')} {round(abs(payoff), 2):g}."
            for seat, payoff in paid.items()
            if payoff > 0 or (payoff and seat == self.person)
        ]
        own = 0 if self.person is None else paid[self.person]
        tone: Tone = "good" if own > 0 else "bad" if own < 0 else "plain"
        outcome = self._phrases.outcome(self._holding(dict(enumerate(hands))))
        yield Line(f"  {' '.join(filter(None, [outcome, *results])) or 'Nobody wins.'}", tone)

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        player, hand = view["player"], view["hand"]
        at = Round(self._layout, (0,) * player) if hand is None else self._holding({player: hand})
        guide = f"{self._phrases.guide}\nhint shows how the policy plays your hand."
        return Prompt(self._phrases.prompt(at), guide)

    def _holding(self, held: Mapping[int, str]) -> Round:
        every = enumerate(self._layout.hands)
        deal = tuple(hands.index(held.get(player, hands[0])) for player, hands in every)
        return Round(self._layout, deal, self._round.history)
