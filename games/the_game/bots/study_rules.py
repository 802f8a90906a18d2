"""The start, move and signal rules of Robert Weinmeister's study, and one that covers fires."""

from typing import Annotated

from annotated_types import Interval

from parlour.games.compiler import PASS, compiled, rule
from parlour.games.the_game.bots.plans import best_plan
from parlour.games.the_game.rules import BAD_MOVE, CLAIM, END_TURN, FAR, GOOD_MOVE, PILES, STUCK
from parlour.games.the_game.rules import TRICK, StartView, View, ahead, card_at, highest
from parlour.games.the_game.rules import holds_trick, is_burning, level_of, loudest, lowest
from parlour.games.the_game.rules import must_cover, only, play, playable, signal, smallest_gap
from parlour.games.the_game.rules import ten_higher, ten_lower, unpaired

Distance = Annotated[int, Interval(ge=0, le=100)]
Cost = Annotated[int, Interval(ge=-100, le=200)]


@rule
def best_opening(view: StartView, start_cost: Cost = 13, second_start_cost: Cost = 20) -> bool:
    """Offers to start if two cards can move the piles by less than the round's limit."""
    hand = view.hand
    low, high = lowest(hand), highest(hand)
    # One pile ends on its second nearest card, or on a card that a trick comes back to.
    rising = lowest(hand - only(low) | hand & ten_lower(hand)) - 1
    falling = 100 - highest(hand - only(high) | hand & ten_higher(hand))
    cost = min(rising, falling, low - 1 + 100 - high) if len(hand) > 1 else FAR
    return cost < (start_cost if view.round == 1 else second_start_cost)


@rule
def cover_fire(view: View) -> int:
    """Covers a burning pile with a trick or the nearest card.

    Those that are due come first, and of two the one that fewer cards fit.
    """
    if not view.burning:
        return PASS
    move, most_urgent = PASS, FAR
    for pile in PILES:
        fitting = len(playable(view, pile))
        urgency = fitting + 100 * (not must_cover(view, pile))
        if is_burning(view, pile) and fitting and urgency < most_urgent:
            step = TRICK if holds_trick(view, pile) else smallest_gap(view, view.hand, pile)
            move, most_urgent = play(card_at(view, step, pile), pile), urgency
    return move


@rule
def play_trick(view: View) -> int:
    """Plays any trick."""
    for pile in PILES:
        if holds_trick(view, pile):
            return play(card_at(view, TRICK, pile), pile)
    return PASS


@rule
def play_close_card(
    view: View, reach: Distance = 3, hold_pairs: bool = True, respect_signals: bool = False
) -> int:
    """Plays the smallest gap within `reach`, if told to sparing pairs and claimed piles."""
    cards = unpaired(view.hand) if hold_pairs else view.hand
    best = FAR << 16
    for pile in PILES:
        if not (respect_signals and loudest(view, pile) == CLAIM):
            best = min(best, _gap_rank(view, smallest_gap(view, cards, pile), pile))
    return _move_within(best, reach)


@rule
def stop_if_allowed(view: View) -> int:
    """Ends the turn once the minimum is played."""
    return END_TURN if view.played_this_turn >= view.minimum else PASS


@rule
def play_smallest_gap(view: View) -> int:
    """Plays the card that moves a pile forward least."""
    best = FAR << 16
    for pile in PILES:
        best = min(best, _gap_rank(view, smallest_gap(view, view.hand, pile), pile))
    return _move_within(best, 100)


@compiled
def _gap_rank(view: View, gap: int, pile: int) -> int:
    """Orders plays by gap and then by pile, and carries the card along in the lowest byte."""
    return gap << 16 | pile << 8 | card_at(view, gap, pile) & 255


@compiled
def _move_within(rank: int, reach: int) -> int:
    return play(rank & 255, rank >> 8 & 255) if rank >> 16 <= reach else PASS


@rule
def play_best_plan(view: View, reach: Cost = 4) -> int:
    """Plays the best plan if it costs at most `reach`, or if the minimum is not yet played."""
    return _play_plan(view, (0, 0, 0, 0), reach)


@rule
def play_plan_around_claims(
    view: View, reach: Cost = 5, endgame_reach: Cost = 8, claim_penalty: Cost = 21
) -> int:
    """As `play_best_plan`, but a claimed pile costs more, and the endgame has its own reach."""
    penalties = _penalties(view, claim_penalty, 0, 0)
    return _play_plan(view, penalties, endgame_reach if view.minimum == 1 else reach)


@rule
def play_plan_by_signals(
    view: View,
    reach: Cost = 5,
    endgame_reach: Cost = 8,
    claim_penalty: Cost = 21,
    good_move_penalty: Cost = 4,
    bad_move_bonus: Cost = 13,
) -> int:
    """Weighs every signal, and plays on while either of the next two seats is stuck."""
    penalties = _penalties(view, claim_penalty, good_move_penalty, bad_move_bonus)
    limit = endgame_reach if view.minimum == 1 else reach
    return _play_plan(
        view, penalties, FAR if (view.signals[1] | view.signals[2]) & STUCK else limit
    )


@compiled
def _play_plan(view: View, penalties: tuple[int, int, int, int], reach: int) -> int:
    plan = best_plan(view, penalties)
    return plan.move if plan.cost <= reach or view.played_this_turn < view.minimum else PASS


@compiled
def _penalties(view: View, claim: int, good_move: int, bad_move: int) -> tuple[int, int, int, int]:
    return (
        _penalty(view, 0, claim, good_move, bad_move),
        _penalty(view, 1, claim, good_move, bad_move),
        _penalty(view, 2, claim, good_move, bad_move),
        _penalty(view, 3, claim, good_move, bad_move),
    )


@compiled
def _penalty(view: View, pile: int, claim: int, good_move: int, bad_move: int) -> int:
    level = loudest(view, pile)
    invited = level_of(view.signals[1], pile) == BAD_MOVE
    return claim * (level == CLAIM) + good_move * (level == GOOD_MOVE) - bad_move * invited


@rule
def claim_trick_piles(view: View) -> int:
    """Claims each pile for which the hand holds a trick."""
    said = 0
    for pile in PILES:
        said |= signal(pile, CLAIM) * holds_trick(view, pile)
    return said


@rule
def signal_good_moves(view: View, good_move_gap: Distance = 4) -> int:
    """Names each pile on which an unpaired card has a gap of at most `good_move_gap`."""
    cards, said = unpaired(view.hand), 0
    for pile in PILES:
        said |= signal(pile, GOOD_MOVE) * (smallest_gap(view, cards, pile) <= good_move_gap)
    return said


@rule
def signal_bad_move(view: View, bad_move_gap: Distance = 14) -> int:
    """With no trick and no gap under `bad_move_gap`, names the pile that it would have to spoil."""
    least, spoiled = 101, 0
    for pile in PILES:
        gap = TRICK if holds_trick(view, pile) else smallest_gap(view, view.hand, pile)
        if gap < least:
            least, spoiled = gap, pile
    return signal(spoiled, BAD_MOVE) * (least >= bad_move_gap)


@rule
def signal_stuck(view: View) -> int:
    """Says so if the unpaired cards have fewer forward plays than the minimum."""
    cards, plays = unpaired(view.hand), 0
    for pile in PILES:
        plays += len(cards & ahead(view, pile))
    return STUCK * (plays < view.minimum)
