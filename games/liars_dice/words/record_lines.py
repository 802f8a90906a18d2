"""Reads a line of a record into what it says: dice, moves, and how a round ended."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from parlour.base import BadInput, quoted
from parlour.games.liars_dice.rules import DICE, FACE, HAS, NUMBER, OPENS, PLURAL, Bid, answer_in
from parlour.games.liars_dice.rules import bid_in, dice_of_text, move_named, move_pattern
from parlour.games.liars_dice.rules import number_of, tidied, with_digits

_ME = ("i", "me", "my", "myself", "mine", "you", "your")
_MARKED_AS_ME = re.compile(r" ?\((?:me|i|myself|you)\)$", re.IGNORECASE)
_LIST_MARK = re.compile(
    r"(?:[-*•·>]+ ?|[0-9]{1,3}[.)] |\[?[0-9]{1,2}(?::[0-9]{2}){1,2}(?: ?[ap]m)?\]?[ -]+)+"
)
_ROUND = re.compile(rf"[-=_* ]*(?:(?:new|next) )?round(?: ?({NUMBER}))?\b[-=_*:.,() ]*|[-=_*]+$")
_DICE_LEFT = re.compile(r"dice(?: left| remaining| counts?)? ?[:=-] ?(.*?)\.?")
_REMARK = re.compile(r"(?:date|place|title|notes?) ?:|(?:game over|the end)[.!]*$")
_SCORED = re.compile(r" ([-+])1(?: die)?(?=$|[.,;)](?! ?[0-9]))")
"""`Ann -1`, which would otherwise be a dash and a hand of one die."""
_EMOJI = "\U0001f300-\U0001faff\u2700-\u27bf\u200d"
_BETWEEN = re.compile(rf"(?:[ ,;.!/|()>→{_EMOJI}-]|(?:and|then|but|so)\b)*")
_A_DIE = r"(?: (?:a|one|1|another|(?:the|my|his|her|their)(?: last)?) (?:die|dice|life)| one| 1)"
_LOSES = rf"(?:loses?|lost){_A_DIE}?|(?:drops?|dropped){_A_DIE}"
_WINS = (
    rf"(?:wins?|won|(?:re)?gain(?:s|ed)?)(?:{_A_DIE}(?: back)?)?"
    rf"|(?:gets?|got|takes?|took|wins?|won)(?:{_A_DIE} back| back{_A_DIE})|puts?{_A_DIE} away"
)
_IS = "(?:is|am|are|was|were|'s|'m) "
_THE_ROUND = "(?: the (?:round|call|challenge|bid))?"


@dataclass(frozen=True)
class Statement:
    """One thing that a line says."""

    line: int


@dataclass(frozen=True)
class RecordedMove(Statement):
    seat: int | None
    """None stands for the player whose turn it is."""
    move: Bid
    bidder: int | None = None
    bid: Bid | None = None
    """This and the `bidder` are what a call is said to answer."""
    may_be_dice: bool = False
    """Whether it is two bare numbers, which could also be a hand of two dice."""


@dataclass(frozen=True)
class RecordedHand(Statement):
    seat: int
    dice: tuple[int, ...]
    verb: str = "has"
    """`has`, `shows`, or nothing if the dice follow the name at once."""


@dataclass(frozen=True)
class RecordedOutcome(Statement):
    seat: int
    has_lost: bool


@dataclass(frozen=True)
class RecordedMatches(Statement):
    """How many dice were found to match the last bid."""

    count: int
    face: int | None = None


@dataclass(frozen=True)
class RecordedDiceLeft(Statement):
    seat: int
    count: int


@dataclass(frozen=True)
class RecordedOpener(Statement):
    seat: int


@dataclass(frozen=True)
class RecordedPalifico(Statement):
    is_palifico: bool


@dataclass(frozen=True)
class RoundBreak(Statement):
    is_empty_line: bool = False
    number: int | None = None
    """That of a heading such as `Round 2`."""


def seat_of_writer(names: Sequence[str]) -> int | None:
    """Gives the seat that `I` and `me` stand for: that of `Ann (me)`, `Me` or `You`."""
    marked = [seat for seat, name in enumerate(names) if _MARKED_AS_ME.search(name)]
    called = [seat for word in _ME for seat, name in enumerate(names) if tidied(name) == word]
    return next(iter(marked + called), None)


def unmarked(name: str) -> str:
    """Gives a player's name without its `(me)`."""
    return _MARKED_AS_ME.sub("", name) or name


def is_pronoun(name: str) -> bool:
    """Whether a player is called `Me` or `You`, and so is spoken of as you."""
    return tidied(name) in ("me", "myself", "you")


class LineReader:
    """Reads the lines of one game.

    A name may lack its dots and its accents, or be cut to its first word, if only one player fits.
    """

    def __init__(self, names: Sequence[str], faces: int) -> None:
        self.names, self._faces = list(map(unmarked, names)), faces
        self._keeps_accents = len({_unaccented(tidied(name)) for name in self.names}) < len(names)
        whole = {self._tidied(name): seat for seat, name in enumerate(self.names)}
        short = {(form, seat) for name, seat in whole.items() for form in _short_forms(name)}
        uses, writer = Counter(form for form, _ in short), seat_of_writer(names)
        self._seats: dict[str, int] = {}
        if writer is not None:
            marked = map(self._tidied, (names[writer], f"Me ({self.names[writer]})"))
            self._seats = dict.fromkeys([*_ME, *marked], writer)
        self._seats |= {form: seat for form, seat in short if uses[form] == 1} | whole
        forms = "|".join(map(re.escape, sorted(self._seats, key=len, reverse=True)))
        player = rf"(?:{forms})(?!\w)"
        self._subject = re.compile(rf"({player})\.?[ :,=>-]*(?:(?<=: )i\b ?)?")
        end = rf"(?= ?(?:$|[,;!/|()>→{_EMOJI}]|\.(?![0-9]))| (?:-|(?:and|then|but|so)\b|{player}))"
        patterns = {
            "dice_left": rf"(?:(?:now )?(?:{HAS}|(?P<down>(?:{_IS})?down to)) )?(?P<count>{NUMBER})"
            "(?: (?:(?:dice|die)(?: left)?|left)|(?(down)|(?!)))",
            "hand": rf"(?:(?P<shows>show(?:s|ed)?|reveal(?:s|ed)?)|{HAS})[ :=-]*{DICE}",
            "bare_hand": rf"[\[(]? ?(?P<dice>{FACE}(?P<gap>[ ,-]+){FACE}(?:(?P=gap){FACE}){{1,18}}"
            rf"|[0-9]{{1,20}}(?![0-9 ,/-]*{FACE}{PLURAL}?\b))(?: ?[\])])?",
            "move": move_pattern(f"(?:{player}|him|her|them|his|their)"),
            "game_won": "(?:wins?|won) the (?:game|match)",
            "outcome": rf"(?:(?P<lost>{_LOSES}|{_IS}(?:wrong|out))|{_WINS}|{_IS}(?:right|correct))"
            + _THE_ROUND,
            "opener": f"{OPENS}|(?:goes|go|went) first",
        }
        of_the_table = {
            "palifico": rf"(?:{_IS})?(?P<no>no |not )?(?:a )?palifico(?: round)?"
            "(?:: ?(?:yes|(?P<denied>no)))?",
            "matches": r"(?:there (?:are|were|is|was)|(?:the )?table (?:has|had)|count|total)[ :]+"
            rf"(?:only |exactly )?(?P<count>{NUMBER}|none|no)"
            rf"(?:(?: ?[x-] ?| )(?P<face>{FACE}){PLURAL}?)?",
        }
        self._unspoken = tuple(of_the_table)
        self._clauses = {
            kind: re.compile(f"(?:{pattern}){end}")
            for kind, pattern in (of_the_table | patterns).items()
        }

    def seat_named(self, text: str) -> int | None:
        """Gives the seat of the player whom some text names, if that is all that it says."""
        text = self._tidied(text)
        return self._seats.get(text, self._seats.get(text.rstrip(" .!")))

    def statements(self, line: int, written: str, speaker: int | None = None) -> list[Statement]:
        """Gives all that a line says, or raises `BadInput`. The `speaker` needs no name in it."""
        text, said = _SCORED.sub(_in_words, self._tidied(written)), list[Statement]()
        if not self._subject.match(text):
            if heading := _ROUND.match(text):
                number = number_of(heading[1]) if heading[1] else None
                text, said = text[heading.end() :], [RoundBreak(line, number=number)]
            elif mark := _LIST_MARK.match(text):
                text = text[mark.end() :]
            if counts := _DICE_LEFT.fullmatch(text):
                return [*said, *self._dice_left(line, counts[1])]
            if _REMARK.match(text):
                return said
        at, has_moved = _skip(text, 0), False
        while at < len(text):
            subject = self._subject.match(text, at)
            found = subject and self._clause(text, subject.end(), has_speaker=True)
            if subject and found:
                speaker, has_moved = self._seats[subject[1]], False
            elif not (found := self._clause(text, at, has_speaker=speaker is not None)):
                raise BadInput(
                    self._why_unread(written, text[at:], is_first=not at, speaker=speaker)
                )
            kind, clause = found
            if kind == "move" and has_moved and _is_call(said[-1]) and not answer_in(clause):
                why = "could be the next bid or the count. Write `Ann 4x2`, or `there were 4x2`"
                raise BadInput(f"{quoted(clause[0])}, after a call, {why}")
            said += self._meaning(line, kind, clause, speaker or 0, has_moved=has_moved)
            at, has_moved = _skip(text, clause.end()), kind == "move"
        return said

    def _tidied(self, text: str) -> str:
        return tidied(text) if self._keeps_accents else _unaccented(tidied(text))

    def _clause(self, text: str, at: int, *, has_speaker: bool) -> tuple[str, re.Match[str]] | None:
        for kind in self._clauses if has_speaker else self._unspoken:
            found = self._clauses[kind].match(text, at)
            if found and (kind != "move" or answer_in(found) or bid_in(found)):
                return kind, found
        return None

    def _meaning(
        self, line: int, kind: str, found: re.Match[str], seat: int, *, has_moved: bool
    ) -> Iterator[Statement]:
        """A move that follows another, with no name before it, is the next player's."""
        match kind:
            case "hand" | "bare_hand":
                verb = "" if kind == "bare_hand" else "shows" if found["shows"] else "has"
                dice = dice_of_text(found["dice"], self._faces)
                yield RecordedHand(line, seat, tuple(sorted(dice)), verb)
            case "move":
                mover, answer, numbers = (
                    None if has_moved else seat,
                    answer_in(found),
                    bid_in(found),
                )
                if numbers and not numbers[0]:
                    raise BadInput("a bid is for one die or more")
                bid = Bid(*numbers) if numbers else None
                if answer:
                    bidder = self._seats.get(found["bidder"])
                    yield RecordedMove(line, mover, move_named(answer), bidder, bid)
                elif bid:
                    is_bare = re.fullmatch(rf"\[? ?{FACE}[ ,-]+{FACE} ?\]?", found[0])
                    yield RecordedMove(line, mover, bid, may_be_dice=bool(is_bare))
            case "outcome":
                yield RecordedOutcome(line, seat, bool(found["lost"]))
            case "matches":
                face = number_of(found["face"]) if found["face"] else None
                yield RecordedMatches(line, number_of(found["count"]), face)
            case "dice_left":
                yield RecordedDiceLeft(line, seat, number_of(found["count"]))
            case "opener":
                yield RecordedOpener(line, seat)
            case "palifico":
                yield RecordedPalifico(line, not (found["no"] or found["denied"]))

    def _dice_left(self, line: int, text: str) -> list[Statement]:
        """Reads `4, 5, 5`, or `Ann 4, Cy 5`."""
        each = re.compile(rf"{self._subject.pattern}(?:has |have )?\(?({NUMBER})\b")
        if (named := each.findall(text)) and _BETWEEN.fullmatch(each.sub("", text)):
            return [RecordedDiceLeft(line, self._seats[who], number_of(n)) for who, n in named]
        counts = re.findall(r"[^ ,;&/\[\]-]+", with_digits(text).replace("and", ""))
        if counts[1:] == ["each"]:
            counts = counts[:1] * len(self.names)
        if len(counts) != len(self.names) or not all(re.fullmatch("[0-9]{1,6}", n) for n in counts):
            raise BadInput(f"the dice left are a number for each of {', '.join(self.names)}")
        return [RecordedDiceLeft(line, seat, int(count)) for seat, count in enumerate(counts)]

    def _why_unread(self, written: str, rest: str, *, is_first: bool, speaker: int | None) -> str:
        what = quoted(written) if is_first else f"{quoted(rest)}, in {quoted(written)},"
        if self._subject.match(rest) or (is_first and speaker is not None):
            examples = "has 2 2 4 5 6, 3x2, three 2s, call, dudo, calza or loses"
            name = "a name" if self._subject.match(rest) else f"{', '.join(self.names)} or no name"
            return f"{what} is not understood. After {name} comes: {examples}"
        if re.match(r"(?:i|me|my)\b", rest):
            return f"{what} does not say who is meant. Among the players, write: Ann (me)"
        return f"{what} does not give one of {', '.join(self.names)} and a move"


def _in_words(scored: re.Match[str]) -> str:
    return " loses" if scored[1] == "-" else " wins"


def _is_call(said: Statement) -> bool:
    return isinstance(said, RecordedMove) and not said.move.quantity


def _skip(text: str, at: int) -> int:
    """Gives where the next clause of a line starts."""
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _short_forms(name: str) -> set[str]:
    spacings = {name, name.replace(". ", "."), name.replace(".", ". ").replace("  ", " ").strip()}
    forms = {form for each in spacings for form in (each, each.replace(".", ""), each.rstrip("."))}
    forms |= {first.rstrip(",") for first in name.split()[:1] if "." not in first}
    return {form.strip() for form in forms} - {name, ""}
