"""Goes through a record's rounds by the rules, and gives each view in which the dice are known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from parlour.base import counted
from parlour.games.liars_dice.given_position import view_for
from parlour.games.liars_dice.illegal_moves import why_no_calza, why_not
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.records import Noted, Said, Shown, refusal
from parlour.games.liars_dice.view import CALL, CALZA, Bid, View, can_bid, move_name, seat_after


class Decision(NamedTuple):
    round: int
    said: Said
    view: View


@dataclass(frozen=True)
class _Start:
    """How a round begins."""

    dice_left: tuple[int, ...]
    opener: int | None = None
    is_palifico: bool = False
    fallen: frozenset[int] = frozenset()
    """The seats that have been down to one die."""


@dataclass(frozen=True)
class RecordedGame:
    rules: LiarsDiceRules
    names: Sequence[str]

    def decisions(self, rounds: Sequence[Noted]) -> Iterator[Decision]:
        start = _Start((self.rules.dice,) * self.rules.players)
        for number, (noted, following) in enumerate(
            zip(rounds, [*rounds[1:], None], strict=True), 1
        ):
            hands = {seat: self._hand(start, seat, shown) for seat, shown in noted.hands.items()}
            bids: list[tuple[int, Bid]] = []
            for said in noted.moves:
                view = self._view(start, said.seat, hands.get(said.seat, []), bids)
                self._check(start, said, view)
                if said.seat in hands:
                    yield Decision(number, said, view)
                bids += [(said.seat, said.move)] * bool(said.move.quantity)
            starts = self._starts_after(start, noted, hands, bids)
            start = self._the_one_for(starts, following) if following else start

    def _view(
        self, start: _Start, seat: int, hand: Sequence[int], bids: Sequence[tuple[int, Bid]]
    ) -> View:
        return view_for(self.rules, seat, hand, start.dice_left, start.is_palifico, bids)

    def _dice_in(self, shown: Shown) -> list[int]:
        return list(
            map(int, re.findall("[0-9]" if self.rules.faces < 10 else "[0-9]+", shown.dice))
        )

    def _hand(self, start: _Start, seat: int, shown: Shown) -> list[int]:
        dice, held = self._dice_in(shown), start.dice_left[seat]
        if len(dice) != held:
            hint = f". If all began with {len(dice)}, give dice={len(dice)}" * (
                start.opener is None
            )
            has = f"{self.names[seat]} has {counted(held, 'die', 'dice')} here"
            raise refusal(shown.line, f"{has}, and not {len(dice)}{hint}")
        if not all(1 <= face <= self.rules.faces for face in dice):
            raise refusal(shown.line, f"the faces run from 1 to {self.rules.faces}")
        return dice

    def _check(self, start: _Start, said: Said, view: View) -> None:
        due = seat_after(view.dice_left, view.bidder) if len(view.bids) else start.opener
        if np.count_nonzero(start.dice_left) < 2 or (self._sheds and 0 in start.dice_left):
            raise refusal(said.line, "the game is over")
        if due not in (None, said.seat):
            assert due is not None
            raise refusal(said.line, f"it is {self.names[due]}'s turn")
        if said.move.quantity and not can_bid(view, said.move):
            raise refusal(said.line, f"{self.names[said.seat]} bids {why_not(view, said.move)}")
        if said.move == CALZA and not view.calza:
            why = why_no_calza(
                is_in_force=self.rules.calza, is_opening=False, palifico=view.palifico
            )
            raise refusal(said.line, why)

    def _starts_after(
        self, start: _Start, noted: Noted, hands: dict[int, list[int]], bids: list[tuple[int, Bid]]
    ) -> list[_Start]:
        """Those that the known dice and the written outcome allow."""
        (bidder, last), view = bids[-1], self._view(start, 0, [], bids)
        caller = seat_after(view.dice_left, bidder)
        least = sum(die in (last.face, view.wild) for hand in hands.values() for die in hand)
        most = least + view.in_play - sum(map(len, hands.values()))
        ending = noted.moves[-1].move if noted.is_called else CALL
        results: list[tuple[int | None, int | None]] = []
        if ending == CALZA:
            is_exact, is_off = least <= last.quantity <= most, not least == last.quantity == most
            results += [(caller, None)] * is_exact
            results += [(None, caller)] * is_off
        else:
            is_true, is_false = most >= last.quantity, least < last.quantity
            results += [(bidder, caller)] * is_true + [(caller, bidder)] * is_false
        if outcome := noted.outcome:
            results = [each for each in results if each[outcome.has_lost] == outcome.seat]
            if not results:
                what = f"{self.names[outcome.seat]} cannot {'lose' if outcome.has_lost else 'win'}"
                facts = f"{self.names[bidder]} bid {move_name(last)}, {self.names[caller]} answered"
                raise refusal(
                    outcome.line, f"{what}: {facts}, and the known dice have {least}x{last.face}"
                )
        return [self._after(start, winner, loser) for winner, loser in results]

    def _after(self, start: _Start, winner: int | None, loser: int | None) -> _Start:
        """A calza has only one of the two."""
        dice, [first, *_] = list(start.dice_left), [n for n in (loser, winner) if n is not None]
        changed = winner if self._sheds and winner is not None else first
        dice[changed] = min(dice[changed] + (1 if loser is None else -1), self.rules.dice)
        opener = winner if self.rules.opens == "winner" and winner is not None else first
        opener = opener if dice[opener] else int(seat_after(np.array(dice), opener))
        after = _Start(tuple(dice), opener, False, start.fallen)
        if loser is None or dice[changed] != 1 or changed in start.fallen:
            return after
        after = replace(after, fallen=start.fallen | {changed})
        is_palifico = self.rules.palifico and np.count_nonzero(dice) > 2
        return replace(after, opener=changed, is_palifico=True) if is_palifico else after

    def _the_one_for(self, starts: Sequence[_Start], noted: Noted) -> _Start:
        """Where a round's end is left out, the next one's opener and dice tell how it went."""
        first = noted.moves[0]
        fitting = [each for each in starts if each.opener == first.seat] or starts[:1]
        counts = {seat: len(self._dice_in(shown)) for seat, shown in noted.hands.items()}
        fitting = [
            s for s in fitting if all(s.dice_left[n] == c for n, c in counts.items())
        ] or fitting[:1]
        if fitting[1:]:
            example = f"{self.names[first.seat]} loses"
            raise refusal(
                first.line,
                f"it is not clear who lost the round before. Add a line such as: {example}",
            )
        return fitting[0]

    @property
    def _sheds(self) -> bool:
        return self.rules.sheds == "winner"
