"""The ways of breaking the rules. Each is raised with numbers, since text is slow to compile."""

from parlour.games.compiler import compiled
from parlour.games.contract import IllegalMove
from parlour.games.liars_dice.rules.view import CALL, CALZA, Bid, View, may_choose_face

MOST_ROUNDS = 1000


class IllegalBid(IllegalMove):
    def __str__(self) -> str:
        seat, *facts = self.args
        if tuple(facts[:2]) == CALL:
            return f"in seat {seat} called before any bid was made"
        return f"in seat {seat} bid {_broken_rule(*facts)}"


class IllegalCalza(IllegalMove):
    def __str__(self) -> str:
        seat, is_in_force, last_quantity, palifico = self.args
        why = _why_no_calza(is_in_force, last_quantity, palifico)
        return f"in seat {seat} claimed calza, but {why}"


class IllegalGuess(IllegalMove):
    def __str__(self) -> str:
        seat, guess, faces = self.args
        possible = 2 <= guess <= 2 * faces
        why = "which was taken" if possible else f"but the sum is from 2 to {2 * faces}"
        return f"in seat {seat} guessed {guess}, {why}"


class EndlessGame(IllegalMove):
    def __str__(self) -> str:
        return f"took the game past {MOST_ROUNDS:,} rounds, which is the limit under calza"


def why_not(view: View, bid: Bid) -> str:
    """Words an illegal bid, with the rule that it breaks."""
    return _broken_rule(*bid, *view.last, view.in_play, view.faces, *_order_of(view))


def _broken_rule(
    quantity: int,
    face: int,
    last_quantity: int,
    last_face: int,
    in_play: int,
    faces: int,
    perudo: bool,
    is_face_fixed: bool,
) -> str:
    bid = f"{quantity}x{face}"
    if not 1 <= face <= faces:
        return f"{bid}, but the faces run from 1 to {faces}"
    if not 1 <= quantity <= in_play:
        return f"{bid}, but the quantity must be from 1 to {in_play}, the dice in play"
    if not last_quantity:
        return f"{bid}, but under bidding=perudo nobody opens on ones"
    if is_face_fixed and face != last_face:
        return f"{bid}, but in a palifico round the face cannot change from {last_face}"
    rule = " under bidding=perudo" if perudo and 1 in (face, last_face) else ""
    return f"{bid}, which does not beat {last_quantity}x{last_face}{rule}"


def why_no_calza(view: View, is_in_force: bool) -> str:
    return _why_no_calza(is_in_force, view.last.quantity, view.palifico)


def _why_no_calza(is_in_force: bool, last_quantity: int, palifico: bool) -> str:
    if not is_in_force:
        return "this table plays with calza=false"
    if not last_quantity:
        return "calza needs a bid before it"
    return f"there is no calza {'in a palifico round' if palifico else 'once two players are left'}"


@compiled
def _order_of(view: View) -> tuple[bool, bool]:
    """Whether the bids go by Perudo's order, and whether the player must keep to the face."""
    return view.perudo and not view.palifico, not may_choose_face(view, view.seat)


@compiled
def refuse(view: View, move: Bid, has_calza: bool) -> None:
    seat, (quantity, face), last = view.seat, move, view.last
    if move == CALZA:
        raise IllegalCalza(seat, has_calza, last.quantity, view.palifico)
    in_play, faces, (perudo, is_fixed) = view.in_play, view.faces, _order_of(view)
    raise IllegalBid(
        seat, quantity, face, last.quantity, last.face, in_play, faces, perudo, is_fixed
    )


@compiled
def refuse_endless_game(rounds: int) -> None:
    if rounds == MOST_ROUNDS:
        raise EndlessGame(MOST_ROUNDS)
