"""Advice on a round of a game with a layout, from its solve."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from types import MappingProxyType
from typing import Any, TypeAlias

from parlour.base import BadInput, quoted
from parlour.games.contract import CHANCE, SLIP, Advice, Advising, GameState, Phrasebook
from parlour.games.contract import PolicySource, Position, Round, Rules, SolvedPolicy, Solving

_Mixes: TypeAlias = Callable[[Round], Mapping[str, float]]
_Beliefs: TypeAlias = Sequence[tuple[Round, float]]
_LEAST_REVIEWED = 1e-5
"""A review does not follow a way through the round that is less likely, if there is a likelier."""


class LayoutAdvising(Advising[Any]):
    keys: Mapping[str, str] = MappingProxyType(
        {"hand": "What you hold.", "moves": "The moves so far, with whatever chance has turned up."}
    )
    loss_method = (
        "A loss is how much more the best move pays on average, by what the player could know, "
        "if the others play as the solve does."
    )

    def __init__(
        self,
        solving: Solving[Any],
        noun: str = "hand",
        example: str = "hand=...",
        whole_game: Advising[Any] | None = None,
    ) -> None:
        """`noun` is what the game calls a hand. The `whole_game` may value moves faster."""
        self._solving, self._noun, self._whole_game = solving, noun, whole_game
        self.rules, self.example = solving.rules, example

    def hand_in(self, position: Position, hands: Sequence[str]) -> int:
        named, text = [name.lower() for name in hands], position.text("hand")
        if text not in named:
            some = ", ".join(hands if len(hands) < 15 else [*hands[:3], "...", hands[-1]])
            raise BadInput(f"hand is one of {some}, got {quoted(text)}.")
        return named.index(text)

    def state_of(self, rules: Rules, position: Position) -> GameState:
        from parlour.games.layout_games.state import LayoutState

        layout, words = self._solving.layout(rules), self._solving.phrasebook(rules)
        position.require("hand")
        so_far = _round_after(Round(layout, (0,) * len(layout.hands)), position, words)
        player = so_far.player
        hand = self.hand_in(position, layout.hands[player])
        deal = tuple(hand * (seat == player) for seat in range(len(layout.hands)))
        rounds = Round(layout, deal, so_far.history).with_any_other_hands
        if not rounds:
            held = words.hand(layout.hands[player][hand])
            raise BadInput(f"nobody can hold {held} after {words.history(so_far)}.")
        return LayoutState(self._solving, rules, rounds[0])

    def advice_on(self, state: Any, solves: PolicySource, *, is_hurried: bool = False) -> Advice:
        """A hint gives only the solve's mix, since the values of a large round take long."""
        at, solved = state.round, _solve_for(state, solves)
        words, mix = self._solving.phrasebook(state.round_rules), solved.chances(at)
        rows: dict[str, dict[str, Any]] = {
            a: {"move": words.move(at, a), "play_pct": 100 * mix[a]} for a in mix
        }
        method, sentence = solved.method, words.mix(at, mix)
        if not is_hurried:
            mixes = _mixes_of(solved)
            beliefs = _beliefs(at, mixes)
            columns, reading = ({}, "") if at.is_choosing else self._next_hand(beliefs)
            for action, value in _values(beliefs, mixes, 0).items():
                rows[action] |= {"value": value, **columns}
            method += f" A value is what the round pays.{reading}"
        ranked = sorted(mix, key=lambda a: (-round(mix[a], 3), -rows[a].get("value", 0)))
        return Advice(
            moves=[rows[action] for action in ranked],
            basis="solve",
            nash_conv=solved.nash_conv,
            shown=("move", "play_pct") if is_hurried else ("move", "play_pct", "value"),
            method=method,
            sentence=f"The policy would {sentence}."
            if is_hurried
            else f"{sentence[0].upper()}{sentence[1:]}.",
        )

    def judged(self, state: Any, move: str, solves: PolicySource) -> dict[str, Any] | None:
        at, rules, solved = state.round, state.round_rules, _solve_for(state, solves)
        if len(at.actions) < 2:
            return None
        words, mixes = self._solving.phrasebook(rules), _mixes_of(solved)
        values = self._whole_game and self._whole_game.values_in_round(rules, at, solved)
        values = values or _values(_beliefs(at, mixes), mixes, _LEAST_REVIEWED)
        rows = [{"move": words.move(at, action), "value": values[action]} for action in values]
        row = self.beside_the_best(move, Advice(moves=rows, basis="solve", method="", sentence=""))
        hand = "" if at.is_choosing else words.hand(at.hand(at.player))
        return row and {"holding": hand, "after": words.history(at), **row}

    def _next_hand(self, beliefs: _Beliefs) -> tuple[dict[str, float], str]:
        """Gives the chance of each hand that the next player may hold: as columns, and in words."""
        at = beliefs[0][0]
        following = (at.player + 1) % len(at.deal)
        holds = {
            name: 100.0 * sum(belief for r, belief in beliefs if r.hand(following) == name)
            for name in at.layout.hands[following]
        }
        possible = {each.hand(following) for each, _ in beliefs}
        reading = ", ".join(f"{name} ({p:.0f}%)" for name, p in holds.items() if name in possible)
        columns = {f"{self._noun}_{name}_pct": chance for name, chance in holds.items()}
        return columns, f" The next player holds {self._noun} {reading}."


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


def _solve_for(state: Any, solves: PolicySource) -> SolvedPolicy:
    if not (solved := solves.made(state.round_rules)):
        raise BadInput(f"these rules have no stored solve. First run: parlour solve {state.game}")
    return solved


def _mixes_of(solved: SolvedPolicy) -> _Mixes:
    """Gives a function from a round to the chances of its moves, which looks each up once."""
    known: dict[tuple[int, str], Mapping[str, float]] = {}

    def mix_at(round_: Round) -> Mapping[str, float]:
        if round_.player == CHANCE:
            return round_.chances
        key = round_.player, round_.infoset
        return known.get(key) or known.setdefault(key, solved.chances(round_))

    return mix_at


def _beliefs(at: Round, mixes: _Mixes) -> _Beliefs:
    """Gives each round that the mover may be in, with its chance after the others' moves."""
    layout, rounds, reach = at.layout, at.with_any_other_hands, []
    for each in rounds:
        dealt = 1 if layout.chosen else prod(layout.weights(n)[h] for n, h in enumerate(each.deal))
        dealt *= 1 if each.is_choosing else layout.deal_weight(each.deal)
        moved = (mixes(r)[move] for r, move in [*each.picks, *each.steps] if r.player != at.player)
        reach.append(dealt * prod(max(chance, SLIP) for chance in moved))
    total = sum(reach)
    return [(each, own / total) for each, own in zip(rounds, reach, strict=True)]


def _values(beliefs: _Beliefs, mixes: _Mixes, least: float) -> dict[str, float]:
    """Gives what each action pays the mover. Ways less likely than the `least` are left out."""
    at = beliefs[0][0]

    def value(round_: Round, reach: float) -> float:
        if round_.over:
            return round_.payoffs[at.player]
        mix = mixes(round_)
        likeliest = max(mix, key=mix.__getitem__)
        kept = {move: p for move, p in mix.items() if reach * p > least or move == likeliest}
        total = sum(p * value(round_.after(move), reach * p) for move, p in kept.items())
        return total / sum(kept.values()) if least else total

    return {a: sum(b * value(r.after(a), b) for r, b in beliefs) for a in at.actions}
