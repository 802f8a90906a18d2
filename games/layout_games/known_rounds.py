"""Keeps the rounds that states have come to lately, so that a move is mostly one look-up."""

from functools import cached_property, lru_cache
from typing import Any

from parlour.games.contract import CHANCE, Deal, Layout, Phrasebook, Round, Rules, Solving


class KnownRound:
    """A round so far, with what a state reads of it. States share it, so nothing may change it."""

    def __init__(self, round_: Round, words: Phrasebook) -> None:
        self.round, self.words = round_, words
        self.player = None if round_.over else round_.player
        """The mover, or `CHANCE`, or None at the end."""
        self.names = [move.name for move in round_.history]
        actions = () if self.player in (None, CHANCE) else round_.actions
        self.actions = {words.move(round_, action): action for action in actions}
        """The layout's name for each legal move."""

    @cached_property
    def chances(self) -> dict[str, float]:
        return self.round.chances

    @cached_property
    def payoffs(self) -> list[float]:
        return list(map(float, self.round.payoffs))


def known_round(solving: Solving[Any], rules: Rules, round_: Round) -> KnownRound:
    """Gives the round with the same hands and moves."""
    known = _as_dealt(solving, rules, round_.deal)
    for move in round_.history:
        known = round_after(known, move.name)
    return known


@lru_cache(maxsize=4096)
def round_after(known: KnownRound, action: str) -> KnownRound:
    return KnownRound(known.round.after(action), known.words)


@lru_cache(maxsize=4)
def layout_and_words(solving: Solving[Any], rules: Rules) -> tuple[Layout[Any], Phrasebook]:
    return solving.layout(rules), solving.phrasebook(rules)


@lru_cache(maxsize=256)
def _as_dealt(solving: Solving[Any], rules: Rules, deal: Deal) -> KnownRound:
    layout, words = layout_and_words(solving, rules)
    return KnownRound(Round(layout, deal), words)
