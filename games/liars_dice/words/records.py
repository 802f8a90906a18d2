"""Reads the record of a real game, as somebody would jot it down, into headings and rounds."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from parlour.base import BadInput, spaced, spelled
from parlour.games.liars_dice.rules import LiarsDiceRules, tidied, with_digits
from parlour.games.liars_dice.words.record_lines import LineReader, RecordedDiceLeft, RecordedHand
from parlour.games.liars_dice.words.record_lines import RecordedMatches, RecordedMove
from parlour.games.liars_dice.words.record_lines import RecordedOutcome, RoundBreak, Statement
from parlour.games.liars_dice.words.record_lines import unmarked

_MOST_LINES = 10_000
_HEADING = re.compile(
    r"(players|rules|review) ?(?:\([^()]*\) ?)?(?:[:=：]|[–—-] ) ?(.*)", re.IGNORECASE
)
_BETWEEN_NAMES = (r",(?! ?[JS]r\.)|[;&]| (?i:and|vs?\.?) ", r"-?>|[/|+→]| [-–—] ", r" (?!\()")
"""The first of these that a list has is what parts its names."""
_ABBREVIATED = re.compile(r"(?:\b[js]r|[ .]\w)\.$", re.IGNORECASE)
Kind = TypeVar("Kind", bound=Statement)


class LineFault(BadInput):
    """A line of a record cannot be read, or cannot be right."""

    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"line {line}: {why}.")
        self.line, self.why = line, why


@dataclass(frozen=True)
class UnreadLine(Statement):
    why: str


@dataclass
class RecordedRound:
    """A round, with whatever was written down of it."""

    said: list[Statement] = field(default_factory=list)
    moves: list[RecordedMove] = field(default_factory=list)
    hands: dict[int, RecordedHand] = field(default_factory=dict)
    """The first that is given for each seat."""
    is_called: bool = False
    has_outcome: bool = False
    ended_by_gap: int | None = None
    """The empty line that alone shows the round before to have ended."""

    def add(self, *statements: Statement) -> None:
        self.said += statements
        for each in statements:
            self.has_outcome |= isinstance(each, RecordedOutcome | RecordedMatches)
            if isinstance(each, RecordedHand):
                self.hands.setdefault(each.seat, each)
            elif isinstance(each, RecordedMove):
                self.moves.append(each)
                self.is_called |= not each.move.quantity

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.said if isinstance(each, kind)]

    @property
    def has_ended(self) -> bool:
        return self.is_called or self.has_outcome

    @property
    def has_unread_move(self) -> bool:
        """Whether a line that could not be read stands where a move may have."""
        places = [n for n, each in enumerate(self.said) if isinstance(each, RecordedMove)]
        if not places:
            return False
        bidding = self.said[max(0, places[0] - 1) : places[-1] if self.is_called else None]
        return any(isinstance(each, UnreadLine) for each in bidding)


def _lines(record: str) -> Iterator[tuple[int, str]]:
    """Gives each line without its comment."""
    if len(lines := record.rstrip().split("\n")) > _MOST_LINES:
        raise BadInput(f"a record has at most {_MOST_LINES:,} lines, got {len(lines):,}.")
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith("#"):
            yield number, " ".join(line.partition("#")[0].split())


def heading(record: str, name: str) -> tuple[int, str] | None:
    """Gives the number of the line that starts with `Players:` or the like, and its rest."""
    matches = ((number, _HEADING.fullmatch(text)) for number, text in _lines(record))
    found = [(number, match[2]) for number, match in matches if match and match[1].lower() == name]
    if found[1:]:
        raise LineFault(found[1][0], "a record holds one game, so this line may stand only once")
    return found[0] if found else None


def names_listed(text: str) -> list[str]:
    """Splits `Ann, Bob & Cy Jr.` into names, or `Ann Bob Cy` if nothing else parts them."""
    text = unicodedata.normalize("NFC", text.strip())
    text = text if _ABBREVIATED.search(text) else text.rstrip(".!")
    text = re.sub(r"(?i)\bme \(([^()]+)\)", r"\1 (me)", text)
    splits = (re.split(between, text) for between in _BETWEEN_NAMES)
    parts = next((each for each in splits if each[1:]), [text])
    return [part.strip() for part in parts if tidied(part)]


def checked_names(text: str) -> list[str]:
    """Gives the players of a list, or raises `BadInput`."""
    names = names_listed(text)
    if len({tidied(unmarked(name)) for name in names}) < max(2, len(names)):
        raise BadInput("a game has two players or more, each with a name of their own")
    if sum(name != unmarked(name) for name in names) > 1:
        raise BadInput("only one player can be marked (me)")
    return names


def names_in(record: str) -> list[str]:
    if not (found := heading(record, "players")):
        raise BadInput("the record needs a line such as: Players: Ann, Bob, Cy")
    try:
        return checked_names(found[1])
    except BadInput as error:
        raise LineFault(found[0], str(error)) from None


def rules_in(record: str) -> dict[str, str | int]:
    """Gives the options that a record states, with the number of its players."""
    (line, text), players = heading(record, "rules") or (0, ""), len(names_in(record))
    stated: dict[str, str | int] = {}
    for word in re.findall(r"[^\s,;]+", re.sub(" ?[=:] ?", "=", with_digits(text).rstrip(".!"))):
        key, _, value = word.partition("=")
        if not value:
            raise LineFault(line, "rules are written as key=value, such as dice=3 wild=ones")
        if stated.setdefault(key, value) != value:
            raise LineFault(line, f"{key} is given twice")
    if stated.get("players", str(players)) != str(players):
        raise LineFault(line, f"it has players={stated['players']}, but {players} are named")
    return stated | {"players": players}


def headings_for(rules: LiarsDiceRules, names: Sequence[str], reviewed: str | None) -> list[str]:
    """Gives the first lines of a record, which may name the one player who is to be reviewed."""
    options = rules.model_dump(exclude={"players"}).items()
    stated = spaced(f"{key}={spelled(value)}" for key, value in options)
    lines = [f"Players: {', '.join(names)}", f"Rules: {stated}"]
    return lines + [f"Review: {reviewed}"] * bool(reviewed)


def statements_in(record: str, reader: LineReader) -> list[Statement]:
    """Gives all that a record says. What cannot be read above its headings is its title."""
    lines, said, is_title = list(_lines(record)), list[Statement](), True
    for line, text in lines:
        if _HEADING.fullmatch(text):
            is_title = False
        elif not text:
            said.append(RoundBreak(line, is_empty_line=True))
        else:
            try:
                said += (found := reader.statements(line, text))
                is_title &= not any(isinstance(each, RecordedMove) for each in found)
            except BadInput as error:
                is_meant = not is_title or tidied(text).startswith("dice left")
                said += [UnreadLine(line, str(error))] * is_meant
    moves = [each.line for each in said if isinstance(each, RecordedMove)]
    is_double_spaced = not any(one and other for (_, one), (_, other) in pairwise(lines))
    if is_double_spaced and len(set(moves)) == len(moves):
        single = {line for (_, before), (line, text) in pairwise(lines) if before and not text}
        return [each for each in said if each.line not in single]
    return said


def rounds_of(said: Sequence[Statement]) -> list[RecordedRound]:
    """Sorts statements into rounds. The last may be one in which nobody has bid yet."""
    rounds, waiting, bare_hands = [RecordedRound()], list[Statement](), dict[int, int]()
    for number, each in enumerate(said):
        now = rounds[-1]
        if isinstance(each, RecordedMove) and each.may_be_dice and each.seat is not None:
            is_first = now.has_ended or not now.moves or _has(waiting, RoundBreak)
            given = {hand.seat for hand in waiting if isinstance(hand, RecordedHand)}
            if is_first and each.seat not in given and _are_dice(each, said, number, bare_hands):
                each = RecordedHand(each.line, each.seat, tuple(sorted(each.move)), "")
        if isinstance(each, RecordedHand) and not each.verb:
            bare_hands[each.seat] = len(each.dice)
        if isinstance(each, RecordedMove) and each.move.quantity:
            is_new = now.has_ended or (bool(now.moves) and _shows_new_round(now, waiting))
        elif isinstance(each, RecordedMove | RecordedOutcome | RecordedMatches):
            is_new = now.has_ended and _has(waiting, RoundBreak)
            is_new &= now.has_outcome or isinstance(each, RecordedMove)
        else:
            waiting.append(each)
            continue
        if is_new:
            rounds.append(_round_after(now, waiting))
        else:
            now.add(*waiting)
        rounds[-1].add(each)
        waiting = []
    now = rounds[-1]
    if now.has_ended or (now.moves and _shows_new_round(now, waiting)):
        last = _round_after(now, waiting, is_last=True)
        return rounds + [last] * bool(last.said)
    now.add(*waiting)
    return rounds


def _has(said: Sequence[Statement], kind: type[Statement]) -> bool:
    return any(isinstance(each, kind) for each in said)


def _are_dice(
    pair: RecordedMove, said: Sequence[Statement], number: int, bare_hands: dict[int, int]
) -> bool:
    """Whether two bare numbers before a round's bids are a hand, as in `Me: 3 5`.

    They are if the player bids next, or last wrote a hand of about that size in the same way.
    """
    later = (said[n] for n in range(number + 1, len(said)))
    following = next((each for each in later if isinstance(each, RecordedMove)), None)
    is_habit = pair.seat is not None and 0 < bare_hands.get(pair.seat, 0) <= 3
    return is_habit or (following is not None and following.seat == pair.seat)


def _shows_new_round(now: RecordedRound, waiting: Sequence[Statement]) -> bool:
    """Whether what stands after a bid shows that its round has ended, though no call is written."""
    return _has(waiting, RoundBreak) or any(
        isinstance(each, RecordedHand) and each.seat in now.hands for each in waiting
    )


def _round_after(
    ended: RecordedRound, waiting: Sequence[Statement], *, is_last: bool = False
) -> RecordedRound:
    """Shares out what stands between two rounds, and gives the second.

    Dice are still the first round's if they are shown, or if a break comes only after them.
    """
    breaks = [n for n, each in enumerate(waiting) if isinstance(each, RoundBreak)]
    before = breaks[0] if breaks else len(waiting)
    following, is_still_ended = RecordedRound(), True
    for each in waiting[:before]:
        if isinstance(each, RecordedHand):
            is_same = ended.hands.get(each.seat, each).dice == each.dice
            is_still_ended &= each.verb == "shows" or (is_same and (bool(breaks) or is_last))
            stays = is_still_ended
        else:
            stays = isinstance(each, UnreadLine) and (bool(breaks) or is_last)
        (ended if stays else following).add(each)
    following.add(*waiting[before:])
    is_unmarked = not (ended.has_ended or _has(waiting, RecordedDiceLeft))
    gaps = following.all(RoundBreak)
    if is_unmarked and gaps and all(gap.is_empty_line for gap in gaps) and not following.hands:
        following.ended_by_gap = gaps[0].line
    return following
