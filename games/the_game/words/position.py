"""Makes a state of a position that a user has described, or says what is wrong with it."""

from random import Random
from typing import cast

import numpy as np

from parlour.base import BadInput, counted
from parlour.games.contract import Position, refuse_repeats
from parlour.games.the_game.rules import ALL_CARDS, DECK_SIZE, FIRE_CARDS, FIRST_TOPS, HIGHEST_CARD
from parlour.games.the_game.rules import LOWEST_CARD, PILES, SILENCE, BySeat, Cards, TheGameRules
from parlour.games.the_game.rules import TheGameState, Tops, View, direction


def state_of(rules: TheGameRules, position: Position) -> TheGameState:
    """Gives a game in which the user has seat 0, and the unseen cards lie at random."""
    view = _view_of(rules, position)
    stand_ins = (Cards(list(ALL_CARDS)[:size]) for size in view.hand_sizes[1 : rules.players])
    state = TheGameState(rules, view, [view.hand, *stand_ins], np.zeros(0, np.int64))
    state.redeal(0, Random(0))
    return state


def _view_of(rules: TheGameRules, position: Position) -> View:
    position.require("hand")
    hand, under = (position.numbers(key, LOWEST_CARD, HIGHEST_CARD) for key in ("hand", "played"))
    tops = _tops(position)
    on_top = [top for top in tops if top not in FIRST_TOPS]
    for key, cards in (("hand", hand), ("played", under), ("tops", on_top)):
        refuse_repeats(key, "card", cards)
    played = Cards([*under, *on_top])
    for card in Cards(hand) & played:
        raise BadInput(
            f"card {card} is given twice: in hand, and in {'tops' if card in tops else 'played'}."
        )
    if not 1 <= len(hand) <= rules.hand_size:
        raise BadInput(f"hand must have from 1 to {rules.hand_size} cards, got {len(hand)}.")
    if under and not on_top:
        raise BadInput("played has cards, but no pile has one on top. Give tops=.")
    unseen = DECK_SIZE - len(played) - len(hand)
    others = _other_hands(rules, position, unseen)
    deck_size = unseen - sum(others)
    count = _played_this_turn(rules, position, len(hand), len(played), deck_size)
    burning = [pile for pile in PILES if rules.on_fire and tops[pile] in FIRE_CARDS]
    due = position.numbers("must_cover", 0, 3) if "must_cover" in position or count else burning
    for pile in set(due) - set(burning):
        why = "" if rules.on_fire else " without on_fire=true"
        raise BadInput(f"must_cover has pile {pile}, which does not burn{why}.")
    sizes = cast(BySeat, (len(hand), *others, *SILENCE)[: len(SILENCE)])
    turn = count, rules.min_play if deck_size else 1, deck_size, rules.players, sizes, SILENCE
    fire = rules.on_fire, sum(1 << pile for pile in burning), sum(1 << pile for pile in set(due))
    return View(Cards(hand), tops, played, *turn, *fire, rules.empty_hand == "ends_game")


def _tops(position: Position) -> Tops:
    tops = position.numbers("tops", 1, 100) if "tops" in position else FIRST_TOPS
    if len(tops) != len(PILES):
        raise BadInput(
            f"tops needs the two rising piles and then the two falling, got {len(tops)}."
        )
    for pile in (pile for pile in PILES if tops[pile] == FIRST_TOPS[3 - pile]):
        way = "rises from 1" if direction(pile) > 0 else "falls from 100"
        raise BadInput(f"tops has {tops[pile]} on pile {pile}, which {way}. The rising come first.")
    return cast(Tops, tuple(tops))


def _other_hands(rules: TheGameRules, position: Position, unseen: int) -> list[int]:
    others, full = rules.players - 1, rules.hand_size
    if "hand_sizes" not in position:
        return [min(full, (unseen + seat) // others) for seat in range(others)]
    sizes = position.numbers("hand_sizes", 0, full)
    if len(sizes) != others:
        raise BadInput(f"hand_sizes needs one for each of the {others} others, got {len(sizes)}.")
    if sum(sizes) != min(unseen, others * full):
        raise BadInput(
            f"hand_sizes add up to {sum(sizes)}, but with {counted(unseen, 'card')} unseen the "
            f"others hold {min(unseen, others * full)}."
        )
    return sizes


def _played_this_turn(
    rules: TheGameRules, position: Position, held: int, played: int, deck_size: int
) -> int:
    lacking = rules.hand_size - held
    count = lacking if deck_size else 0
    if "played_this_turn" in position:
        count = position.number("played_this_turn", count, lacking)
    if count > played:
        raise BadInput(
            f"hand lacks {count} of its {rules.hand_size} cards, which this turn must have played, "
            f"but the piles hold {played}. Give the whole hand, or hand_size={held}."
        )
    return count
