"""Advice on a position of a game with a layout, from its solve."""

from collections.abc import Mapping, Sequence
from math import prod
from types import MappingProxyType
from typing import Any

from parlour.base import BadInput, quoted
from parlour.games.contract import (
    CHANCE,
    SLIP,
    Advice,
    Advising,
    Phrasebook,
    PolicySource,
    Position,
    Round,
    Rules,
    SolvedPolicy,
    Solving,
)


class LayoutAdvising(Advising[Any]):
    keys: Mapping[str, str] = MappingProxyType(
        {"hand": "What you hold.", "moves": "The moves so far, with whatever chance has turned up."}
    )

    def __init__(
        self, solving: Solving[Any], noun: str = "hand", example: str = "hand=..."
    ) -> None:
        """`noun` is what the game calls a hand."""
        self._solving, self._noun = solving, noun
        self.rules, self.example = solving.rules, example

    def hand_in(self, position: Position, hands: Sequence[str]) -> int:
        named, text = [name.lower() for name in hands], position.text("hand")
        if text not in named:
            some = ", ".join(hands if len(hands) < 15 else [*hands[:3], "...", hands[-1]])
            raise BadInput(f"hand is one of {some}, got {quoted(text)}.")
        return named.index(text)

    def advise(self, rules: Rules, position: Position, solves: PolicySource) -> Advice:
        layout, words = self._solving.layout(rules), self._solving.phrasebook(rules)
        position.require("hand")
        so_far = _round_after(Round(layout, (0,) * len(layout.hands)), position, words)
        player, following = so_far.player, (so_far.player + 1) % len(layout.hands)
        hand = self.hand_in(position, layout.hands[player])
        deal = tuple(hand * (seat == player) for seat in range(len(layout.hands)))
        rounds = Round(layout, deal, so_far.history).with_any_other_hands
        if not rounds:
            held = words.hand(layout.hands[player][hand])
            raise BadInput(f"nobody can hold {held} after {words.history(so_far)}.")
        solved = solves.made(rules)
        assert solved
        reach = [_others_reach(each, solved) for each in rounds]
        beliefs = [(each, own / sum(reach)) for each, own in zip(rounds, reach, strict=True)]
        holds = {
            name: 100.0 * sum(belief for r, belief in beliefs if r.hand(following) == name)
            for name in layout.hands[following]
        }
        mix = solved.chances(rounds[0])
        values = {a: sum(b * _value(r.after(a), player, solved) for r, b in beliefs) for a in mix}
        ranked = sorted(mix, key=lambda action: (-round(mix[action], 3), -values[action]))
        possible = {each.hand(following) for each in rounds}
        reading = ", ".join(f"{name} ({p:.0f}%)" for name, p in holds.items() if name in possible)
        columns = {f"{self._noun}_{name}_pct": chance for name, chance in holds.items()}
        sentence = words.mix(so_far, mix)
        return Advice(
            moves=[
                {"move": words.move(so_far, a), "play_pct": 100 * mix[a], "value": values[a]}
                | columns
                for a in ranked
            ],
            basis="solve",
            nash_conv=solved.nash_conv,
            shown=("move", "play_pct", "value"),
            method=f"{solved.method} A value is what the round pays. "
            f"The next player holds {self._noun} {reading}.",
            sentence=f"{sentence[0].upper()}{sentence[1:]}.",
        )


def _round_after(round_: Round, position: Position, words: Phrasebook) -> Round:
    moves: Sequence[str] = position.words("moves")
    if len(moves) == 1 and not round_.layout.separator and moves[0][0] in round_.actions:
        try:
            _read(round_, moves[0], words)
        except BadInput:  # They may be run together, as in an infoset's name.
            moves = moves[0]
    for move in moves:
        round_ = round_.after(_read(round_, move, words))
        if round_.over:
            raise BadInput(f"the round is over after {words.history(round_)}.")
    if round_.player == CHANCE:
        raise BadInput(f"moves must go on with what chance gave: {' or '.join(round_.actions)}.")
    return round_


def _read(round_: Round, text: str, words: Phrasebook) -> str:
    is_chance = round_.player == CHANCE
    try:
        return (Phrasebook() if is_chance else words).read(round_, text)
    except BadInput:
        named = (each if is_chance else words.move(round_, each) for each in round_.actions)
        what = f"{'chance gives' if is_chance else 'one must'} {' or '.join(named)}"
        raise BadInput(f"moves has {quoted(text)} where {what}.") from None


def _chances(round_: Round, solved: SolvedPolicy) -> Mapping[str, float]:
    return round_.chances if round_.player == CHANCE else solved.chances(round_)


def _others_reach(round_: Round, solved: SolvedPolicy) -> float:
    """In proportion, the chance of this deal, and that the others make their moves with it."""
    layout, deal = round_.layout, round_.deal
    picks = [(Round(layout, deal[:seat]), round_.hand(seat)) for seat in range(len(deal))]
    dealt = 1 if layout.chosen else prod(layout.weights(n)[hand] for n, hand in enumerate(deal))
    steps = [*(picks if layout.chosen else ()), *round_.steps]
    moved = (_chances(at, solved)[move] for at, move in steps if at.player != round_.player)
    return dealt * layout.deal_weight(deal) * prod(max(chance, SLIP) for chance in moved)


def _value(round_: Round, player: int, solved: SolvedPolicy) -> float:
    if round_.over:
        return round_.payoffs[player]
    chances = _chances(round_, solved).items()
    return sum(each * _value(round_.after(move), player, solved) for move, each in chances if each)
