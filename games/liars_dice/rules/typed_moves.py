"""Reads moves and dice as people type them: in a record, at a prompt or in a key.

The patterns match text that has been `tidied`. This file loads no Numba.
"""

import re
import unicodedata

from parlour.base import BadInput

ONES_IN_PERUDO = (
    "Nobody opens on ones. A bid on ones needs half the last quantity, rounded up, and leaving "
    "ones needs twice the quantity and one more."
)
_PALIFICO = "In a palifico round nothing is wild, any face may open, and the face cannot change."

_SIGNS = str.maketrans(
    dict.fromkeys("‘’‚‛`´ʼ′", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys('"“”„«»¡', " ")
    | dict.fromkeys("×✕✖", "x")
    | dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹", "^")  # Or 1² would be normalised to 12.
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff", "")
    | {die: f" {face} " for face, die in enumerate("⚀⚁⚂⚃⚄⚅", 1)}
)
_UNITS = "zero|one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_VALUES = (
    {word: number for number, word in enumerate(f"{_UNITS}|{_TEENS}".split("|"))}
    | {word: 10 * number for number, word in enumerate(_TENS.split("|"), 2)}
    | {"a": 1, "an": 1, "no": 0, "none": 0, "pair": 2, "ace": 1, "paco": 1, "deuce": 2, "trey": 3}
)

_DIGITS = "[0-9]{1,6}(?![0-9])"
NUMBER = rf"(?:{_DIGITS}|(?:{_TENS})[ -](?:{_UNITS})|{_TENS}|{_TEENS}|{_UNITS})"
FACE = rf"(?:{_DIGITS}|twenty|{_TEENS}|{_UNITS}|ace|paco|deuce|trey)"
PLURAL = "(?:'?e?s)"
_QUANTITY = rf"(?:{NUMBER}|(?:a )?pair|an?)"
_TIMES = "(?: ?[x*-] ?| of | |(?<=[0-9])(?=[a-z]))"
BID = rf"(?P<quantity>{_QUANTITY}){_TIMES}(?P<face>{FACE}){PLURAL}?"
_PAIR = rf"[\[({{]? ?(?P<first>{_DIGITS})[ ,+x]+(?P<second>{_DIGITS})(?: ?[\])}}])?"
OPENS = "(?:opens?|opened|starts?|started|begins?|began)(?: the (?:bidding|round))?"
_SAYS = "bids?|says?|said|(?:claim|shout)(?:s|ed)?|declare[sd]?|(?:goes|go|went)(?: for| with)?"
_BIDS = f"{_SAYS}|bidding|raise[sd]?(?: to)?|{OPENS}(?: with| on| at)?"
_CALLS = f"{_SAYS}|calls?|called"
_CALZA = "calzas?|calzo|exact(?:ly)?|(?:spot|dead|bang)[ -]?on"
_CALL = "call(?:s|ed)?|dudos?|liar|bullshit|bs|challenge[sd]?|doubt(?:s|ed)?"
_DIE = rf"(?:{_QUANTITY}{_TIMES}{FACE}{PLURAL}|(?:an? )?{FACE})"
_BETWEEN_DICE = "(?:,? (?:and|&) | ?[,+/-] ?| )"
DICE = rf"[\[({{]? ?(?P<dice>[0-9]{{7,20}}|{_DIE}(?:{_BETWEEN_DICE}{_DIE}){{0,19}})(?: ?[\])}}])?"
HAS = (
    "(?:has|have|'ve|had|holds?|held|rolls|rolled|(?:has |have |'s |'ve )?got"
    "|(?:'s )?(?:dice|hand|roll))(?: (?:are|were|is|was))?"
)
_SPEAKER = r"(?:(?:i|me|my|you)\b[ :,-]*)?"


def move_pattern(player: str) -> str:
    """Gives the pattern of a bid, a call or a calza, given that of the player who is answered."""
    answer = (
        rf"(?:(?:{_CALLS})(?: it)?[ :]+)?(?:(?P<calza>{_CALZA})|(?P<call>{_CALL}))"
        rf"(?: (?:on|to|against|out))?(?: (?P<bidder>{player})(?:'s)?)?"
        r"(?: (?:(?:the|a) )?(?:bid|bluff|liar|lie|out|it)\b)?(?: (?:of|on))?"
    )
    return rf"(?:(?:(?P<verb>{_BIDS})[ :]*)|{answer}(?: |\b))?(?:{BID}|{_PAIR})?(?<=\S)"


_MOVE = re.compile(_SPEAKER + move_pattern("me|you|him|her|them|his|their"))


def palifico_in_words(has_switch: bool) -> str:
    return _PALIFICO + " But a player with one die may change it." * has_switch


def tidied(text: str) -> str:
    """Gives text in lower case, with single spaces, plain signs, and no quotation marks."""
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).casefold()
    return " ".join(re.sub(r"(?<![\w.])'|'(?!\w)", "", text).split())


def number_of(text: str) -> int:
    """Gives the value of a `NUMBER`, a quantity or a `FACE`."""
    words = re.split("[ -]", text.removeprefix("a "))
    return sum(int(word) if word.isdecimal() else _VALUES[word] for word in words)


def with_digits(text: str) -> str:
    """Tidies text, and puts its numbers in digits."""
    return re.sub(rf"\b{NUMBER}\b", lambda found: str(number_of(found[0])), tidied(text))


def bid_in(found: re.Match[str]) -> tuple[int, int] | None:
    """Gives the quantity and the face in a match of `move_pattern`, if it names a bid."""
    quantity, face = found["quantity"] or found["first"], found["face"] or found["second"]
    return (number_of(quantity), number_of(face)) if quantity else None


def answer_in(found: re.Match[str]) -> str | None:
    """Gives `call` or `calza`, if a match of `move_pattern` is one of those."""
    return "calza" if found["calza"] else "call" if found["call"] else None


def read_move(text: str, last_bid: str | None) -> str:
    """Gives a move as advice spells it, legal or not. A call may name the bid that it answers."""
    text = tidied(text).rstrip(" .,!")
    found = _MOVE.fullmatch("call" if text == "c" else text)
    answer, bid = (answer_in(found), bid_in(found)) if found else (None, None)
    if not bid:
        if not answer:
            raise BadInput(
                "Type a quantity and a face, such as 3 5 for three fives, or call, or help."
            )
        return answer
    named = "{}x{}".format(*bid)
    if answer and named != last_bid:
        raise BadInput(f"{named} is not the last bid. To bid it, type {named} alone.")
    return answer or named


def read_bid_list(text: str) -> list[tuple[int, int] | str]:
    """Gives each bid of a list as its quantity and face, and whatever is no bid as text."""
    text = re.sub(r"-?>|[→&/|()\[\]]", ",", tidied(text))
    bid = rf"{_SPEAKER}(?:(?:{_BIDS})[ :]*)?{BID}(?![^ ,;+.!])"
    return [
        found["rest"] or (number_of(found["quantity"]), number_of(found["face"]))
        for found in re.finditer(rf"{bid}|(?:then|and)\b|- |(?P<rest>[^ ,;+.!][^,;+]*)", text)
        if found["rest"] or found["face"]
    ]


def dice_of_text(text: str, faces: int) -> list[int]:
    """Gives the faces in the group `dice` of a match of `DICE`: `2 2 4`, `224`, `two 2s, a 4`."""
    several = rf"(?P<count>{_QUANTITY}){_TIMES}(?P<of>{FACE}){PLURAL}\b"
    if re.search(several, text):
        text = re.sub(rf"\bone (?={FACE}\b)", "a ", text)
    dice: list[int] = []
    for found in re.finditer(rf"\b(?:{several}|(?P<one>[0-9]+|{FACE})\b)", text):
        if found["of"]:
            dice += [number_of(found["of"])] * min(number_of(found["count"]), 99)
        elif found["one"].isdecimal() and faces < 10:
            dice += map(int, found["one"])
        else:
            dice.append(number_of(found["one"]))
    return dice


def read_dice(text: str, faces: int) -> list[int] | None:
    """Gives the faces of a hand, or None if the text is none."""
    found = re.fullmatch(rf"{_SPEAKER}(?:{HAS}[ :]*)?{DICE}[ .,!]*", tidied(text))
    return dice_of_text(found["dice"], faces) if found else None
