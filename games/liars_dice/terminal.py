"""Liar's Dice at the terminal."""

from collections.abc import Callable, Mapping
from typing import Any

from parlour.base import counted, spaced, spelled
from parlour.games.compiler import Question
from parlour.games.contract import Narrator, PlaySession, StandIn, Tone
from parlour.games.liars_dice.bots import calza_prize
from parlour.games.liars_dice.engine import die_face, set_up
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.phrasebook import ONES_IN_PERUDO, WINNER_SHEDS
from parlour.games.liars_dice.prompts import ask_guess, ask_move, palifico_in_words
from parlour.games.liars_dice.view import (
    CALZA,
    GUESS,
    MOVE,
    Bid,
    Duel,
    View,
    can_bid,
    is_legal,
    move_name,
)


class LiarsDiceNarrator(Narrator[LiarsDiceRules]):
    def __init__(self, sitting: PlaySession[LiarsDiceRules]) -> None:
        super().__init__(sitting)
        self._setup, _ = set_up(self.rules, sitting.key)
        self._person_is_out = False
        self._first_guesser = 0

    def stand_ins(self) -> Mapping[Question[Any, Any], StandIn]:
        return {MOVE: self._move, GUESS: self._guess}

    def begin(self) -> None:
        options = self.rules.model_dump(exclude={"players"}).items()
        self.record += [
            f"Players: {', '.join(self.sitting.names)}",
            f"Rules: {spaced(f'{key}={spelled(value)}' for key, value in options)}",
        ]
        if self.rules.wild_face:
            until = " until that face is bid" * self.rules.wild_until_bid
            self.screen.say(
                f"Every {self.rules.wild_face} is wild{until}, and counts for any face."
            )
        if self.rules.sheds == "winner":
            self.screen.say(WINNER_SHEDS)
        if self.rules.opens == "winner":
            self.screen.say("Whoever is right about a call opens the next round.")
        if self.rules.bidding == "perudo":
            self.screen.say(ONES_IN_PERUDO)
        if self.rules.calza:
            self.screen.say("A calza says that the last bid is exact, to regain a die or lose one.")

    def end(self, result: Mapping[str, int]) -> None:
        winner = result["winner"]
        text = f"\n{self.sitting.does(winner, 'win')} after {counted(result['rounds'], 'round')}."
        self.screen.say(text, "good" if winner == self.sitting.person else "heading")

    def _move(self, seat: int, view: View, usual: Callable[[View], Bid]) -> Bid:
        if self._person_is_out:
            return usual(view)
        if not view.last.quantity:
            self._open_round(view)
        is_person = seat == self.sitting.person
        bid = (
            ask_move(self.screen, view, self.rules, self.sitting.solves)
            if is_person
            else usual(view)
        )
        self.record.append(f"{self.sitting.names[seat]} {move_name(bid)}")
        if not bid.quantity and is_legal(view, bid):
            self._settle(view, is_calza=bid == CALZA)
        elif can_bid(view, bid) and not is_person:
            self.screen.say(f"  {self.sitting.does(seat, 'bid')} {move_name(bid)}.")
        if view.wild_until_bid and bid.face == view.wild and can_bid(view, bid):
            self.screen.say("  Nothing is wild for the rest of this round.", "aside")
        return bid

    def _open_round(self, view: View) -> None:
        self.screen.say(f"\nRound {view.round + 1}: {view.in_play} dice in play", "heading")
        if view.palifico:
            opens = self.sitting.does(view.seat, "open")
            self.screen.say(f"  {opens} with one die. {palifico_in_words(view)}")
        hands = self._hands(view)
        known = (seat for seat in hands if self.sitting.person in (None, seat))
        self.record.append("")
        self.record += (f"{self._has(seat)} {spaced(hands[seat])}" for seat in known)
        if self.sitting.person is None:
            self._show(hands)
            return
        others = (seat for seat in hands if seat != self.sitting.person)
        sizes = spaced(f"{self.sitting.names[seat]}:{len(hands[seat])}" for seat in others)
        self.screen.say(f"  Dice left: {sizes}", "aside")
        self.screen.say(f"  Your dice: {spaced(hands[self.sitting.person])}")

    def _settle(self, view: View, *, is_calza: bool) -> None:
        hands, (quantity, face) = self._hands(view), view.last
        deed = self.sitting.does(view.seat, "claim calza on" if is_calza else "call")
        self.screen.say(f"  {deed} {move_name(view.last)}.")
        if self.sitting.person is not None:
            self._show(hands)
        found = sum(die in (face, view.wild) for hand in hands.values() for die in hand)
        shown = f"  The table has {found}x{face}, so the bid is"
        if is_calza and found == quantity:
            self.record.append(self.sitting.does(view.seat, "win"))
            gain = "regain a die" if calza_prize(view) else "keep a full hand"
            tone: Tone = "good" if view.seat == self.sitting.person else "plain"
            self.screen.say(f"{shown} exact. {self.sitting.does(view.seat, gain)}.", tone)
            return
        loser = view.bidder if found < quantity and not is_calza else view.seat
        self.record.append(self.sitting.does(loser, "lose"))
        truth = "not exact" if is_calza else "false" if found < quantity else "true"
        if view.winner_sheds:
            sheds = self.sitting.does(view.seat + view.bidder - loser, "put a die away")
            self.screen.say(f"{shown} {truth}. {sheds}.", self._tone(loser))
            return
        out = len(hands[loser]) == 1
        loses = f"{self.sitting.does(loser, 'lose')} {'the last' if out else 'a'} die"
        self.screen.say(f"{shown} {truth}. {loses}.", self._tone(loser))
        if out and loser == self.sitting.person and len(hands) > 2:
            self._person_is_out = True
            self.screen.say("  You are out, and the others play on.", "aside")

    def _guess(self, seat: int, duel: Duel, usual: Callable[[Duel], int]) -> int:
        if self._person_is_out:
            return usual(duel)
        person = self.sitting.person
        if not duel.taken:
            self._first_guesser = seat
            self.screen.say(f"\nRound {duel.round + 1}: sudden death", "heading")
            if person is not None:
                self.screen.say(f"  Your die: {self._dice(duel.round, person, 1)[0]}")
        guess = ask_guess(self.screen, duel, usual) if seat == person else usual(duel)
        if seat != person:
            self.screen.say(f"  {self.sitting.does(seat, 'guess')} {guess}.")
        if duel.taken and guess != duel.taken and 2 <= guess <= 2 * duel.faces:
            self._settle_duel(duel.round, {self._first_guesser: duel.taken, seat: guess})
        return guess

    def _settle_duel(self, round_: int, guesses: Mapping[int, int]) -> None:
        hands = {seat: self._dice(round_, seat, 1) for seat in guesses}
        self._show(hands)
        total = sum(hand[0] for hand in hands.values())
        misses = {seat: abs(guess - total) for seat, guess in guesses.items()}
        if len(set(misses.values())) == 1:
            self.screen.say(f"  The sum is {total}: a tie, so the dice are rolled again.")
            return
        loser = max(misses, key=misses.__getitem__)
        loses = self.sitting.does(loser, "lose")
        self.screen.say(f"  The sum is {total}. {loses} the last die.", self._tone(loser))

    def _has(self, seat: int) -> str:
        return f"{self.sitting.names[seat]} {'have' if seat == self.sitting.person else 'has'}"

    def _hands(self, view: View) -> dict[int, list[int]]:
        sizes = enumerate(view.dice_left.tolist())
        return {seat: self._dice(view.round, seat, size) for seat, size in sizes if size}

    def _dice(self, round_: int, seat: int, count: int) -> list[int]:
        game = self.sitting.game_index
        return sorted(die_face(self._setup, game, round_, seat, die) for die in range(count))

    def _show(self, hands: Mapping[int, list[int]]) -> None:
        names = self.sitting.names
        for seat, hand in hands.items():
            self.screen.say(f"    {names[seat]:{max(map(len, names))}}  {spaced(hand)}")

    def _tone(self, loser: int) -> Tone:
        return "bad" if loser == self.sitting.person else "plain"
