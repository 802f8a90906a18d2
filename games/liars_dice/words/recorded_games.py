"""Plays the record of a real game on a state, and writes the record of a game that was played."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from random import Random
from typing import Any

from parlour.base import BadInput, counted, spaced, spelled
from parlour.games.contract import YOU, Decision, Event, RecordFormat, Words
from parlour.games.liars_dice.rules import CALL, Bid, DiceState, LiarsDiceRules, dice_of, is_legal
from parlour.games.liars_dice.rules import move_name, why_no_calza, why_not
from parlour.games.liars_dice.words.records import RecordedHand, RecordedRound, heading, names_in
from parlour.games.liars_dice.words.records import refusal, rounds_in


class DiceRecords(RecordFormat[LiarsDiceRules]):
    """A record leaves a sudden death out, as no move in it can be judged."""

    def stated(self, record: str) -> Mapping[str, Any]:
        line, text = heading(record, "rules") or (0, "")
        pairs = [word.partition("=") for word in re.findall(r"[^\s,;]+", text.lower())]
        if not all(value for _, _, value in pairs):
            raise refusal(line, "rules are written as key=value, such as dice=3 wild=ones")
        return {key: value for key, _, value in pairs} | {"players": len(names_in(record))}

    def decisions(self, rules: LiarsDiceRules, record: str) -> list[Decision]:
        names = names_in(record)
        rounds = rounds_in(record, names)
        found = list(_RecordedGame(rules, names).decisions(rounds)) if rounds else []
        # At a table, a person may be shown their dice in every round and yet never have bid.
        if not found and not (YOU in names and all(each.hands for each in rounds)):
            example = f"{names[0]} has 2 2 4 5 6"
            raise BadInput(f"nobody who moves has their dice given, as in: {example}")
        return found

    def written(self, rules: LiarsDiceRules, names: Sequence[str], events: Iterable[Event]) -> str:
        options, words = rules.model_dump(exclude={"players"}).items(), Words(rules, names, None)
        stated = spaced(f"{key}={spelled(value)}" for key, value in options)
        lines = [f"Players: {', '.join(names)}", f"Rules: {stated}"]
        for event in takewhile(lambda each: not each.get("is_sudden_death"), events):
            match event:
                case {"kind": "round"}:
                    lines.append("")
                case {"kind": "hand", "seat": seat, "dice": dice}:
                    verb = "have" if names[seat] == YOU else "has"
                    lines.append(f"{names[seat]} {verb} {spaced(dice)}")
                case {"kind": "bid", "seat": seat, "move": move}:
                    lines.append(f"{names[seat]} {move}")
                case {"kind": "call", "seat": seat, "move": move, "loser": loser}:
                    end = words.does(seat, "win") if loser is None else words.does(loser, "lose")
                    lines += [f"{names[seat]} {move}", end]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class _RecordedGame:
    rules: LiarsDiceRules
    names: Sequence[str]

    def decisions(self, rounds: Sequence[RecordedRound]) -> Iterator[Decision]:
        state = DiceState(self.rules)
        state.setup = state.setup._replace(sudden_death=False)
        state.begin_at([self.rules.dice] * self.rules.players, rounds[0].moves[0].seat)
        for number, recorded in enumerate(rounds, 1):
            for seat, hand in recorded.hands.items():
                state.set_hand(seat, self._checked_dice(state, seat, hand))
            for line, seat, move in recorded.moves:
                self._check(state, line, seat, move)
                if seat in recorded.hands:
                    where = {"line": line, "round": number, "player": self.names[seat]}
                    yield Decision(state.copy(), move_name(move), where)
                if move.quantity:
                    state.play(move_name(move))
            states = self._states_after(state, recorded)
            state = self._the_one_for(states, rounds[number]) if rounds[number:] else state

    def _checked_dice(self, state: DiceState, seat: int, hand: RecordedHand) -> list[int]:
        dice, held = hand.faces(self.rules.faces), state.arrays.dice_left[seat]
        if len(dice) != held:
            hint = f". If all began with {len(dice)}, give dice={len(dice)}" * (not state.history)
            has = f"{self.names[seat]} has {counted(held, 'die', 'dice')} here"
            raise refusal(hand.line, f"{has}, and not {len(dice)}{hint}")
        if not all(1 <= face <= self.rules.faces for face in dice):
            raise refusal(hand.line, f"the faces run from 1 to {self.rules.faces}")
        return dice

    def _check(self, state: DiceState, line: int, seat: int, move: Bid) -> None:
        if state.mover is None:
            raise refusal(line, "the game is over")
        if state.mover != seat:
            raise refusal(line, f"it is {self.names[state.mover]}'s turn")
        if not is_legal(view := state.movers_view(), move):
            bid = f"{self.names[seat]} bids {why_not(view, move)}"
            raise refusal(line, bid if move.quantity else why_no_calza(view, self.rules.calza))

    def _states_after(self, state: DiceState, recorded: RecordedRound) -> list[DiceState]:
        """Ends the round in each way that the known dice and the written outcome allow."""
        view, ends = state.movers_view(), dict[tuple[int, int], DiceState]()
        known = [die for seat in recorded.hands for die in state.hand(seat)]
        least = sum(die in (view.last.face, view.wild) for die in known)
        for matching in (view.last.quantity - least, 0, view.in_play):
            after = _with_hidden_dice(state, recorded, matching)
            [call, *_] = after.play(
                move_name(recorded.moves[-1].move if recorded.is_called else CALL)
            )
            ends.setdefault((call["winner"], call["loser"]), after)
        if outcome := recorded.outcome:
            ends = {
                pair: end for pair, end in ends.items() if pair[outcome.has_lost] == outcome.seat
            }
            if not ends:
                names, count = self.names, f"the known dice have {least}x{view.last.face}"
                what = f"{names[outcome.seat]} cannot {'lose' if outcome.has_lost else 'win'}"
                bid = f"{names[view.bidder]} bid {move_name(view.last)}"
                raise refusal(
                    outcome.line, f"{what}: {bid}, {names[view.seat]} answered, and {count}"
                )
        return list(ends.values())

    def _the_one_for(self, states: Sequence[DiceState], following: RecordedRound) -> DiceState:
        """Tells how a round ended, where that is left out, by the next one's opener and dice."""
        line, opener, _ = following.moves[0]
        fitting = [each for each in states if each.mover == opener] or states[:1]
        counts = [(seat, len(own.faces(self.rules.faces))) for seat, own in following.hands.items()]
        fitting = [
            each for each in fitting if all(each.arrays.dice_left[s] == n for s, n in counts)
        ] or fitting[:1]
        if fitting[1:]:
            remedy = f"Add a line such as: {self.names[opener]} loses"
            raise refusal(line, f"it is not clear who lost the round before. {remedy}")
        return fitting[0]


def _with_hidden_dice(state: DiceState, recorded: RecordedRound, matching: int) -> DiceState:
    """Draws the dice that were not written down, so that up to so many match the last bid."""
    state, view, luck = state.copy(), state.movers_view(), Random(0)
    others = [face for face in range(1, view.faces + 1) if face not in (view.last.face, view.wild)]
    faces = chain([view.last.face] * matching, luck.choices(others or [view.wild], k=view.in_play))
    for seat in sorted(set(range(state.rules.players)) - recorded.hands.keys()):
        state.set_hand(seat, list(islice(faces, dice_of(view, seat))))
    return state
