"""Spells moves and signals, and reads them as people type them. A mistake raises `BadInput`."""

import re
from functools import cache, partial
from itertools import product

from parlour.base import BadInput, counted, spaced
from parlour.games.contract import numbers_in
from parlour.games.the_game.rules.moves import END_TURN, PILES, TRICK, card_of, direction, gap
from parlour.games.the_game.rules.moves import pile_of, play, playable
from parlour.games.the_game.rules.signals import BAD_MOVE, CLAIM, GOOD_MOVE, STUCK, level_of, signal
from parlour.games.the_game.rules.view import View

_LEVELS = {"claim": CLAIM, "good": GOOD_MOVE, "bad": BAD_MOVE}


def spelt(move: int) -> str:
    return "end" if move == END_TURN else f"{card_of(move)} on {pile_of(move)}"


def card_in_words(card: int, pile: int, gap: int) -> str:
    return f"{card} on pile {pile} ({'a trick' if gap == TRICK else f'gap {gap}'})"


def read_move(view: View, text: str) -> int:
    """Gives the legal move that a text means. A card alone goes where it moves a pile least."""
    if text in ("", "e", "end", "done", "pass"):
        if (owed := view.minimum - view.played_this_turn) > 0:
            raise BadInput(f"You must play {counted(owed, 'more card')} first.")
        return END_TURN
    expected = "Type a card and a pile, such as 37 2, or a card alone, or end, or help."
    card, *named = numbers_in(text.replace(" on ", " ").replace("pile", ""), expected)
    if len(named) > 1:
        raise BadInput(f"One card at a time. {expected}")
    if card not in view.hand:
        raise BadInput(f"You do not hold {card}. Your hand is {spaced(view.hand)}.")
    if named and named[0] not in PILES:
        raise BadInput(f"There is no pile {named[0]}: they run from 0 to 3.")
    if fitting := [pile for pile in named or PILES if card in playable(view, pile)]:
        return play(card, min(fitting, key=partial(gap, view, card)))
    if not named:
        raise BadInput(f"{card} fits on no pile.")
    pile, way = named[0], "up" if direction(named[0]) > 0 else "down"
    raise BadInput(f"Pile {pile} goes {way} from {view.tops[pile]}, so {card} does not fit.")


@cache
def spelt_signals(signals: int) -> str:
    said = [
        f"{word} {spaced(piles)}"
        for word, level in _LEVELS.items()
        if (piles := [pile for pile in PILES if level_of(signals, pile) == level])
    ]
    return ", ".join(said + ["stuck"] * bool(signals & STUCK)) or "none"


def all_signals() -> list[str]:
    """Spells all that a seat can say."""
    levels = ([signal(pile, level) for level in range(CLAIM + 1)] for pile in PILES)
    return [spelt_signals(sum(parts)) for parts in product((0, STUCK), *levels)]


def read_signals(text: str) -> int:
    if text in ("", "none", "no", "n"):
        return 0
    expected = "Type claim, good or bad with piles from 0 to 3, such as claim 2. Or stuck, or none."
    before, *parts = re.split("(claim|good|bad|stuck)", text)
    if before:
        raise BadInput(expected)
    said = 0
    for word, rest in zip(parts[::2], parts[1::2], strict=True):
        if word == "stuck" and not rest.strip(" ,"):
            said |= STUCK
            continue
        for pile in numbers_in(rest, expected):
            if pile not in PILES or word == "stuck":
                raise BadInput(expected)
            said |= signal(pile, _LEVELS[word])
    return said
