"""Guesses where the unseen cards are, from a player's view alone."""

from parlour.games.compiler import borrowing, compiled
from parlour.games.contract import Ints
from parlour.games.streams import below, draw
from parlour.games.the_game.bots import signal_by_counting
from parlour.games.the_game.rules import DECK_SIZE, PILES, SILENCE, Cards, View, cards_of
from parlour.games.the_game.rules import int_slots, level_of, only, seen, unseen

_MOST_SWAPS, _MIXING_SWAPS = 4000, 60
_ONE_STEP_BACK_IN = 40
"""While the hands disagree with the signals, so that the swaps do not get stuck."""


@compiled
def key_of(view: View) -> int:
    """The key for a player's guesses, which are the same whenever the view is."""
    key = draw(view.played_this_turn, view.deck_size)
    for card in view.hand:
        key = draw(key, card)
    for pile in PILES:
        key = draw(key, view.tops[pile])
    return key


@compiled
def is_deal_known(view: View) -> bool:
    """Whether the unseen cards can lie in only one way."""
    _, first, second, third, fourth = view.hand_sizes
    return len(unseen(view)) <= max(1, first, second, third, fourth)


@borrowing
def guess_deal(view: View, key: int, listens: bool, hands: list[Cards], deck: Ints) -> None:
    """Fills the hands, with the player's own first, and the end of the deck.

    If it `listens` and anything has been said, the others' hands are such that `signal_by_counting`
    would have said it. Should they signal by other rules, the hands may only come near to that.
    """
    start = dealt = DECK_SIZE - len(unseen(view))
    for card in unseen(view):
        other = start + below(key, dealt, dealt - start + 1)
        deck[dealt] = deck[other]
        deck[other] = card
        dealt += 1
    hands[0], dealt = view.hand, start
    for seat in range(1, view.players):
        hands[seat] = cards_of(deck, dealt, view.hand_sizes[seat])
        dealt += view.hand_sizes[seat]
    if listens and view.signals != SILENCE:
        _fit_to_signals(view, draw(key, DECK_SIZE), hands, deck)


@borrowing
def _fit_to_signals(view: View, key: int, hands: list[Cards], deck: Ints) -> None:
    """Swaps cards at random until all hands agree, and then some more for as long as they do."""
    start, holders, misfits = DECK_SIZE - len(unseen(view)), int_slots(), int_slots()
    held = total = misfits[0] = 0
    for seat in range(1, view.players):
        for _ in range(view.hand_sizes[seat]):
            holders[held], held = seat, held + 1
        misfits[seat] = _misfit(view, seat, hands[seat])
        total += misfits[seat]
    mixed = 0
    for swap in range(0, 3 * _MOST_SWAPS, 3):
        mixed += total == 0
        if mixed > _MIXING_SWAPS:
            return
        one, other = below(key, swap, held), below(key, swap + 1, DECK_SIZE - start)
        giver, taker = holders[one], holders[other] if other < held else 0
        if giver == taker:
            continue
        given, taken = deck[start + one], deck[start + other]
        givers, takers = hands[giver] - only(given) | only(taken), hands[taker]
        first, second = _misfit(view, giver, givers), 0
        if taker:
            takers = takers - only(taken) | only(given)
            second = _misfit(view, taker, takers)
        change = first + second - misfits[giver] - misfits[taker]
        if change <= 0 or (total and change == 1 and not below(key, swap + 2, _ONE_STEP_BACK_IN)):
            deck[start + one], deck[start + other] = taken, given
            hands[giver], hands[taker] = givers, takers
            misfits[giver], misfits[taker], total = first, second, total + change


@compiled
def _misfit(view: View, seat: int, hand: Cards) -> int:
    """The piles of which this hand would have said something else."""
    said = signal_by_counting(seen(view, hand, view.hand_sizes, SILENCE)) if hand else 0
    piles = 0
    for pile in PILES:
        piles += level_of(said, pile) != level_of(view.signals[seat], pile)
    return piles
