"""Reads a move as people type it, and tells them why a bid is refused. It loads no Numba."""

from __future__ import annotations

from typing import TYPE_CHECKING

from parlour.base import BadInput, counted
from parlour.games.contract import numbers_in

if TYPE_CHECKING:
    from parlour.games.liars_dice.rules.view import View

ONES_IN_PERUDO = (
    "Nobody opens on ones. A bid on ones needs half the last quantity, rounded up, and leaving "
    "ones needs twice the quantity and one more."
)
_PALIFICO = "In a palifico round nothing is wild, any face may open, and the face cannot change."


def palifico_in_words(has_switch: bool) -> str:
    return _PALIFICO + " But a player with one die may change it." * has_switch


def read_move(text: str) -> tuple[int, int] | None:
    """Gives a bid's quantity and face, or None for a call."""
    if text.rstrip("!") in ("c", "call", "liar", "dudo"):
        return None
    expected = "Type a quantity and a face, such as 3 5 for three fives, or call, or help."
    numbers = numbers_in(text, expected)
    if len(numbers) != 2:
        raise BadInput(expected)
    return numbers[0], numbers[1]


def why_refused(view: View, quantity: int, face: int) -> str:
    """Tells a person what is wrong with an illegal bid."""
    if not 1 <= face <= view.faces:
        return f"The faces run from 1 to {view.faces}. The quantity comes first."
    if not 1 <= quantity <= view.in_play:
        return f"Bid from 1 to the {counted(view.in_play, 'die', 'dice')} in play."
    too_low = f"{quantity}x{face} does not beat {view.last.quantity}x{view.last.face}."
    if view.palifico:
        return f"{too_low} {palifico_in_words(view.palifico_switch)}"
    if view.perudo and 1 in (face, view.last.face):
        return f"{quantity}x{face} cannot be bid now. {ONES_IN_PERUDO}"
    return f"{too_low} Bid more dice, or as many of a higher face."
