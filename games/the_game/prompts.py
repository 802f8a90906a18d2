"""What a person playing The Game is asked, and the words for piles, moves and signals."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from parlour.base import counted, spaced
from parlour.games.contract import Mistake, Screen, numbers_in, yes_or_no
from parlour.games.the_game.advice import CARDS_FOR_A_HINT, advice_on
from parlour.games.the_game.fire import FIRE_CARDS, must_cover
from parlour.games.the_game.moves import (
    END_TURN,
    PILES,
    card_of,
    direction,
    gap,
    pile_of,
    play,
    playable,
)
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.signals import BAD_MOVE, CLAIM, GOOD_MOVE, STUCK, level_of, signal
from parlour.games.the_game.view import StartView, View

_LEVELS = {"claim": CLAIM, "good": GOOD_MOVE, "bad": BAD_MOVE}
_AIM = (
    "Together, play the cards 2 to 99. Piles 0 and 1 go up and piles 2 and 3 go down, but a card "
    "exactly 10 the other way may be played too: a trick. The game ends when someone cannot play "
    "a turn's minimum."
)
_MOVE_GUIDE = f"""{_AIM}
  37 2   play 37 on pile 2
  37     play 37 where it moves a pile least
  end    end your turn, and draw; so does an empty line
  list   show where each card may go
  hint   suggest a move"""
_SIGNAL_GUIDE = """\
Tell your partners about the piles, without naming a card. Several may go on one line.
  claim 2   leave pile 2 to me
  good 2    I have a good move on pile 2
  bad 2     I have only bad moves, and the least bad is on pile 2
  stuck     I cannot play the minimum
  none      say nothing; so does an empty line
  auto      signal for me for the rest of the game
  hint      suggest what to say"""


def piles_in_words(tops: Sequence[int], *, on_fire: bool) -> str:
    return "   ".join(
        f"[{pile}] {'up' if direction(pile) > 0 else 'down'} {top}"
        + " (on fire)" * (on_fire and top in FIRE_CARDS)
        for pile, top in enumerate(tops)
    )


def tops_in_words(tops: Sequence[int], piles: Iterable[int]) -> str:
    return " and ".join(f"{tops[pile]} on pile {pile}" for pile in sorted(piles))


def signals_in_words(signals: int) -> str:
    """Words signals as a person would type them."""
    said = [
        f"{word} {spaced(piles)}"
        for word, level in _LEVELS.items()
        if (piles := [pile for pile in PILES if level_of(signals, pile) == level])
    ]
    return ", ".join(said + ["stuck"] * bool(signals & STUCK))


def is_legal(view: View, move: int) -> bool:
    return pile_of(move) in PILES and card_of(move) in playable(view, pile_of(move))


def ask_start(screen: Screen, view: StartView, adviser: Callable[[StartView], bool]) -> bool:
    guide = f"{_AIM}\nOffer to start if you hold two cards close to 1 or to 100."
    prompt = "Will you start? (yes/no)" if view.round == 1 else "Nobody has offered. Will you?"
    return screen.ask(prompt, yes_or_no, guide, hint=lambda: "Yes." if adviser(view) else "No.")


def ask_move(screen: Screen, view: View, rules: TheGameRules) -> int:
    def hint() -> str:
        return advice_on(rules, view, CARDS_FOR_A_HINT).sentence

    def places() -> str:
        return "\n".join(f"Pile {p} takes {spaced(playable(view, p)) or 'nothing'}." for p in PILES)

    owed = view.minimum - view.played_this_turn
    prompt = f"Card and pile? ({owed} to go)" if owed > 0 else "Card and pile, or end?"
    if view.due:
        due = tops_in_words(view.tops, (pile for pile in PILES if must_cover(view, pile)))
        screen.say(f"  Cover {due} in this turn, or the game ends.", "bad")
    return screen.ask(prompt, partial(_read_move, view), _MOVE_GUIDE, hint=hint, list=places)


def ask_signals(screen: Screen, view: View, adviser: Callable[[View], int]) -> int | None:
    """Asks the person for signals. None leaves all signals to the adviser."""
    return screen.ask(
        "Your signal? (claim, good or bad PILE; none; auto)",
        _read_signals,
        _SIGNAL_GUIDE,
        hint=lambda: f"Say: {signals_in_words(adviser(view)) or 'none'}",
    )


def _read_move(view: View, text: str) -> int:
    if text in ("", "e", "end", "done", "pass"):
        if (owed := view.minimum - view.played_this_turn) > 0:
            raise Mistake(f"You must play {counted(owed, 'more card')} first.")
        return END_TURN
    expected = "Type a card and a pile, such as 37 2, or a card alone, or end, or help."
    card, *named = numbers_in(text.replace(" on ", " ").replace("pile", ""), expected)
    if len(named) > 1:
        raise Mistake(f"One card at a time. {expected}")
    if card not in view.hand:
        raise Mistake(f"You do not hold {card}. Your hand is {spaced(view.hand)}.")
    if named and named[0] not in PILES:
        raise Mistake(f"There is no pile {named[0]}: they run from 0 to 3.")
    fitting = [pile for pile in named or PILES if card in playable(view, pile)]
    if fitting:
        return play(card, min(fitting, key=partial(gap, view, card)))
    if not named:
        raise Mistake(f"{card} fits on no pile.")
    way = "up" if direction(named[0]) > 0 else "down"
    raise Mistake(f"Pile {named[0]} goes {way} from {view.tops[named[0]]}, so {card} does not fit.")


def _read_signals(text: str) -> int | None:
    if text in ("", "none", "no", "n", "auto"):
        return None if text == "auto" else 0
    expected = "Type claim, good or bad with piles from 0 to 3, such as claim 2. Or stuck, or none."
    before, *parts = re.split("(claim|good|bad|stuck)", text)
    if before:
        raise Mistake(expected)
    said = 0
    for word, rest in zip(parts[::2], parts[1::2], strict=True):
        if word == "stuck":
            if rest.strip(" ,"):
                raise Mistake(expected)
            said |= STUCK
            continue
        for pile in numbers_in(rest, expected):
            if pile not in PILES:
                raise Mistake(expected)
            said |= signal(pile, _LEVELS[word])
    return said
