"""Sets of cards, as plain Python. `cards_compiled.py` gives each operation its machine code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

LOWEST_CARD = 2
HIGHEST_CARD = 99
DECK_SIZE = HIGHEST_CARD - LOWEST_CARD + 1
CARD_BITS = (1 << DECK_SIZE) - 1 << LOWEST_CARD
FAR = 1000
"""Stands for infinity, where there is no card to measure to."""


class Cards:
    """An immutable set of cards, with `in`, `len`, `&`, `|`, `-`, and `for` from the lowest up.

    It is one number, in which bit n is card n. Compiled code keeps it in two registers.
    """

    __slots__ = ("_bits",)

    def __init__(self, cards: Iterable[int] = ()) -> None:
        self._bits = 0
        for card in cards:
            if not LOWEST_CARD <= card <= HIGHEST_CARD:
                raise ValueError(f"cards run from {LOWEST_CARD} to {HIGHEST_CARD}, got {card}.")
            self._bits |= 1 << int(card)

    def __contains__(self, card: int) -> bool:
        return bool(self._bits >> _place(card) & 1)

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __iter__(self) -> Iterator[int]:
        rest = self._bits
        while rest:
            yield (rest & -rest).bit_length() - 1
            rest &= rest - 1

    def __and__(self, other: Cards) -> Cards:
        return from_bits(self._bits & other._bits)

    def __or__(self, other: Cards) -> Cards:
        return from_bits(self._bits | other._bits)

    def __sub__(self, other: Cards) -> Cards:
        return from_bits(self._bits & ~other._bits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cards) and self._bits == other._bits

    def __hash__(self) -> int:
        return hash(self._bits)

    def __repr__(self) -> str:
        return f"Cards({list(self)})"


def from_bits(bits: int) -> Cards:
    cards = Cards.__new__(Cards)
    cards._bits = bits & CARD_BITS
    return cards


NO_CARDS = Cards()
ALL_CARDS = from_bits(CARD_BITS)


def only(card: int) -> Cards:
    """The set of that one card. It is empty if there is no such card."""
    return from_bits(1 << _place(card))


def above(number: int) -> Cards:
    """All cards higher than a number from 0 up."""
    return from_bits(-2 << _place(number))


def below(number: int) -> Cards:
    """All cards lower than a number from 0 up."""
    return from_bits((1 << _place(number)) - 1)


def lowest(cards: Cards) -> int:
    """The lowest card, or 1000 if there is none."""
    return (cards._bits & -cards._bits).bit_length() - 1 if cards else FAR


def highest(cards: Cards) -> int:
    """The highest card, or -1000 if there is none."""
    return cards._bits.bit_length() - 1 if cards else -FAR


def ten_higher(cards: Cards) -> Cards:
    return from_bits(cards._bits << 10)


def ten_lower(cards: Cards) -> Cards:
    return from_bits(cards._bits >> 10)


def mirrored(cards: Cards) -> Cards:
    """Swaps 2 with 99, 3 with 98 and so on, which makes a falling pile look like a rising one."""
    return from_bits(int(f"{cards._bits:0102b}"[::-1], 2))


def _place(number: int) -> int:
    """A card's bit.

    A number outside 0 to 100 counts as 100: one unsigned comparison in compiled code.
    """
    return int(number) if 0 <= number <= HIGHEST_CARD else HIGHEST_CARD + 1
