"""Tells a game of Liar's Dice, and words what a person at the table is asked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from parlour.base import counted, spaced
from parlour.games.contract import Event, Line, Prompt, Tone, Words
from parlour.games.liars_dice.rules import ONES_IN_PERUDO, LiarsDiceRules, palifico_in_words
from parlour.games.liars_dice.words.phrasebook import how_to_bid

_WINNER_SHEDS = "Whoever is right about a call puts a die away, and the first with none wins."
_LOSER_SHEDS = "Whoever is wrong loses a die, and the last player with dice wins."
_GUIDE = """
  3 5    bid three fives
  call   say that the last bid is false
  hint   suggest a move, and show the odds"""
_CALZA_GUIDE = """
  calza  say that the last bid is exact: regain a die if it is, and else lose one"""
_DUEL_GUIDE = """\
Sudden death: each of you guesses the sum of the two dice, and the closer guess wins.
  7      guess 7
  hint   suggest a guess"""


class DiceWords(Words[LiarsDiceRules]):
    """Once the person is out, it tells only who wins."""

    _is_out = _is_sudden_death = False

    def tell(self, event: Event) -> Iterable[Line]:
        return () if self._is_out and event["kind"] != "end" else super().tell(event)

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        if view["is_sudden_death"]:
            return Prompt("The sum?", _DUEL_GUIDE)
        rules, others = self.rules, "call, or calza" if "calza" in moves else "or call"
        question = f"Raise {view['moves'][-1][1]}, {others}?" if view["moves"] else "Your bid?"
        usual = how_to_bid(perudo=rules.bidding == "perudo")
        order = palifico_in_words(rules.palifico_switch) if view["is_palifico"] else usual
        aim = _WINNER_SHEDS if rules.sheds == "winner" else _LOSER_SHEDS
        return Prompt(question, f"{order} {aim}{_GUIDE}{_CALZA_GUIDE * rules.calza}")

    def on_start(self) -> Iterable[Line]:
        rules, until = self.rules, " until that face is bid" * self.rules.wild_until_bid
        is_told = {
            f"Every {rules.wild_face} is wild{until}, and counts for any face.": rules.wild_face,
            _WINNER_SHEDS: rules.sheds == "winner",
            "Whoever is right about a call opens the next round.": rules.opens == "winner",
            ONES_IN_PERUDO: rules.bidding == "perudo",
            "A calza says that the last bid is exact, to regain a die or lose one.": rules.calza,
            "It may still be claimed once two players are left.": rules.calza_for_two,
        }
        return map(Line, filter(is_told.get, is_told))

    def on_round(
        self,
        number: int,
        dice_left: list[int],
        opener: int,
        is_palifico: bool,
        is_sudden_death: bool,
    ) -> Iterator[Line]:
        self._is_sudden_death, what = is_sudden_death, f"{sum(dice_left)} dice in play"
        yield Line(
            f"\nRound {number + 1}: {'sudden death' if is_sudden_death else what}", "heading"
        )
        if is_palifico:
            rule = palifico_in_words(self.rules.palifico_switch)
            yield Line(f"  {self.does(opener, 'open')} with one die. {rule}")
        if self.person is not None and not is_sudden_death:
            others = (seat for seat, dice in enumerate(dice_left) if dice and seat != self.person)
            sizes = spaced(f"{self.names[seat]}:{dice_left[seat]}" for seat in others)
            yield Line(f"  Dice left: {sizes}", "aside")

    def on_hand(self, seat: int, dice: list[int]) -> Iterator[Line]:
        if seat == self.person:
            yield Line(f"  Your {'die' if self._is_sudden_death else 'dice'}: {spaced(dice)}")
        elif not self._is_sudden_death:
            yield from self._shown([[]] * seat + [dice])

    def on_bid(self, seat: int, move: str, ends_wild: bool) -> Iterator[Line]:
        if self.tells_moves_of(seat):
            yield Line(f"  {self.does(seat, 'bid')} {move}.")
        if ends_wild:
            yield Line("  Nothing is wild for the rest of this round.", "aside")

    def on_call(
        self,
        seat: int,
        move: str,
        bid: str,
        found: int,
        hands: list[list[int]],
        winner: int,
        loser: int | None,
    ) -> Iterator[Line]:
        yield Line(f"  {self.does(seat, 'claim calza on' if move == 'calza' else 'call')} {bid}.")
        yield from () if self.person is None else self._shown(hands)
        count = f"  The table has {found}x{bid.partition('x')[2]}, so the bid is"
        if loser is None:
            gain = "regain a die" if len(hands[seat]) < self.rules.dice else "keep a full hand"
            yield Line(f"{count} exact. {self.does(seat, gain)}.", self._tone(seat, "good"))
            return
        truth = "not exact" if move == "calza" else "true" if loser == seat else "false"
        is_out = self.rules.sheds == "loser" and len(hands[loser]) == 1
        loses = self.does(loser, f"lose {'the last' if is_out else 'a'} die")
        deed = self.does(winner, "put a die away") if self.rules.sheds == "winner" else loses
        yield Line(f"{count} {truth}. {deed}.", self._tone(loser, "bad"))
        if is_out and loser == self.person and sum(map(bool, hands)) > 2:
            self._is_out = True
            yield Line("  You are out, and the others play on.", "aside")

    def on_guess(self, seat: int, move: str) -> Iterable[Line]:
        return [Line(f"  {self.does(seat, 'guess')} {move}.")] * self.tells_moves_of(seat)

    def on_sum(
        self, total: int, opener: int, hands: list[list[int]], loser: int | None, **_: Any
    ) -> Iterator[Line]:
        yield from list(self._shown(hands))[:: -1 if any(hands[:opener]) else 1]
        if loser is None:
            yield Line(f"  The sum is {total}: a tie, so the dice are rolled again.")
        else:
            loses = self.does(loser, "lose the last die")
            yield Line(f"  The sum is {total}. {loses}.", self._tone(loser, "bad"))

    def on_end(self, winner: int, rounds: int) -> Iterator[Line]:
        text = f"\n{self.does(winner, 'win')} after {counted(rounds, 'round')}."
        yield Line(text, "good" if winner == self.person else "heading")

    def _shown(self, hands: list[list[int]]) -> Iterable[Line]:
        width, named = max(map(len, self.names)), zip(self.names, hands, strict=False)
        return (Line(f"    {name:{width}}  {spaced(hand)}") for name, hand in named if hand)

    def _tone(self, seat: int, of_the_person: Tone) -> Tone:
        return of_the_person if seat == self.person else "plain"
