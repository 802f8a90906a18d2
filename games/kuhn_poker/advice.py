"""Advice on a position of Kuhn poker, from its solve."""

from collections.abc import Sequence
from itertools import permutations
from math import prod

from parlour.base import BadInput, quoted
from parlour.games.contract import (
    SLIP,
    Advice,
    Mistake,
    PolicySource,
    Position,
    Round,
    SolvedPolicy,
)
from parlour.games.kuhn_poker.options import KuhnRules
from parlour.games.kuhn_poker.solving import KuhnLayout
from parlour.games.kuhn_poker.terminal import KuhnPhrases

_COURT_CARDS = {"j": 0, "jack": 0, "q": 1, "queen": 1, "k": 2, "king": 2}


def advise(rules: KuhnRules, position: Position, solves: PolicySource) -> Advice:
    layout, words, cards = KuhnLayout(rules.players), KuhnPhrases(), range(rules.players + 1)
    court = _COURT_CARDS.get(position.text("hand")) if rules.players == 2 else None
    hand = position.number("hand", 0, rules.players) if court is None else court
    so_far = _round_after(Round(layout, (0,) * rules.players), position)
    solved, player = solves.made(rules), so_far.player
    assert solved
    deals = (deal for deal in permutations(cards, rules.players) if deal[player] == hand)
    rounds = [Round(layout, deal, so_far.history) for deal in deals]
    reach = [_others_reach(each, solved) for each in rounds]
    beliefs = dict(zip(rounds, (each / sum(reach) for each in reach), strict=True))
    following = (player + 1) % rules.players
    held = {
        f"card_{card}_pct": 100.0 * sum(b for r, b in beliefs.items() if r.deal[following] == card)
        for card in cards
    }
    mix = solved.chances(rounds[0])
    values = {
        a: sum(b * _value(r.after(a), player, solved) for r, b in beliefs.items()) for a in mix
    }
    ranked = sorted(mix, key=lambda action: (-round(mix[action], 3), -values[action]))
    reading = ", ".join(f"{c} ({p:.0f}%)" for c, p in enumerate(held.values()) if c != hand)
    return Advice(
        moves=[
            {"move": words.move(so_far, a), "play_pct": 100 * mix[a], "value": values[a], **held}
            for a in ranked
        ],
        basis="solve",
        nash_conv=solved.nash_conv,
        shown=("move", "play_pct", "value"),
        method=f"{solved.method} A value is what the round pays. "
        f"The next player holds card {reading}.",
        sentence=f"{words.mix(so_far, mix).capitalize()}.",
    )


def _round_after(round_: Round, position: Position) -> Round:
    moves: Sequence[str] = position.words("moves")
    if len(moves) == 1 and set(moves[0]) <= set("pb"):
        moves = moves[0]
    for move in moves:
        try:
            round_ = round_.after(KuhnPhrases().read(round_, move))
        except Mistake:
            allowed = " or ".join(KuhnPhrases().move(round_, each) for each in round_.actions)
            raise BadInput(f"moves has {quoted(move)} where one must {allowed}.") from None
        if round_.over:
            raise BadInput(f"the round is over after {KuhnPhrases().history(round_)}.")
    return round_


def _others_reach(round_: Round, solved: SolvedPolicy) -> float:
    """The chance that the other players make their moves so far with this deal."""
    turns = (
        Round(round_.layout, round_.deal, round_.history[:n]) for n in range(len(round_.history))
    )
    return prod(
        max(solved.chances(turn)[move.name], SLIP)
        for turn, move in zip(turns, round_.history, strict=True)
        if turn.player != round_.player
    )


def _value(round_: Round, player: int, solved: SolvedPolicy) -> float:
    if round_.over:
        return round_.payoffs[player]
    chances = solved.chances(round_).items()
    return sum(chance * _value(round_.after(action), player, solved) for action, chance in chances)
