"""Reads the record of a real game, as somebody would jot it down, into rounds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from parlour.base import BadInput, quoted
from parlour.games.liars_dice.rules import CALL, CALZA, Bid

_HEADING = re.compile(r"(players|rules)\s*[:=]\s*(.*)", re.IGNORECASE)
_DICE = re.compile(r"(?:has|have|had|rolls?|rolled|shows?|showed)[\s:]*([0-9][0-9\s,-]*)")
_BID = re.compile(r"(?:bids?\s*)?([0-9]{1,3})(?:\s*[x×*]\s*|\s+)([0-9]{1,3})(?:'?s)?")
_ENDINGS = {
    re.compile(r"(calls? )?(calls?|called|dudo|liar)"): CALL,
    re.compile(r"(calls? |claims? )?(calza|exact)"): CALZA,
}
_OUTCOME = re.compile(r"(loses?|lost|wins?|won|gains?|regains?)( (a|one|1|the last) die)?")


def refusal(line: int, why: str) -> BadInput:
    return BadInput(f"line {line}: {why}.")


class RecordedMove(NamedTuple):
    line: int
    seat: int
    move: Bid


class RecordedHand(NamedTuple):
    line: int
    dice: str

    def faces(self, most: int) -> list[int]:
        return list(map(int, re.findall("[0-9]" if most < 10 else "[0-9]+", self.dice)))


class RecordedOutcome(NamedTuple):
    line: int
    seat: int
    has_lost: bool


@dataclass
class RecordedRound:
    """A round, with whatever was written down of it."""

    hands: dict[int, RecordedHand] = field(default_factory=dict)
    moves: list[RecordedMove] = field(default_factory=list)
    outcome: RecordedOutcome | None = None

    @property
    def is_called(self) -> bool:
        return bool(self.moves) and not self.moves[-1].move.quantity


def _lines(record: str) -> Iterator[tuple[int, str]]:
    """Gives each line without its comment. The heading of a round counts as an empty line."""
    for number, line in enumerate(record.split("\n"), 1):
        if not line.lstrip().startswith("#"):
            text = " ".join(line.partition("#")[0].split()).rstrip(".!")
            yield number, "" if re.fullmatch(r"(?i)round ?[0-9]*:?|[-=_]+", text) else text


def heading(record: str, name: str) -> tuple[int, str] | None:
    found = ((number, _HEADING.fullmatch(text)) for number, text in _lines(record))
    return next(((n, match[2]) for n, match in found if match and match[1].lower() == name), None)


def names_in(record: str) -> list[str]:
    if not (found := heading(record, "players")):
        raise BadInput("the record needs a line such as: Players: Ann, Bob, Cy")
    line, text = found
    parts = re.split(r"[,;]| and " if re.search("[,;]| and ", text) else " ", text)
    names = [part.strip() for part in parts if part.strip()]
    if len({name.casefold() for name in names}) < max(2, len(names)):
        raise refusal(line, "a game has two players or more, each with a name of their own")
    return names


def rounds_in(record: str, names: Sequence[str]) -> list[RecordedRound]:
    rounds, is_after_gap, headings = [RecordedRound()], False, set()
    for line, text in _lines(record):
        if not text:
            is_after_gap = True
        elif found := _HEADING.fullmatch(text):
            if found[1].lower() in headings:
                raise refusal(line, "a record holds one game, so this line may stand only once")
            headings.add(found[1].lower())
        else:
            _add(rounds, line, *_speaker(line, text, names), is_after_gap=is_after_gap)
            is_after_gap = False
    return [each for each in rounds if each.moves]


def _speaker(line: int, text: str, names: Sequence[str]) -> tuple[int, str]:
    for name in sorted(names, key=len, reverse=True):
        if found := re.fullmatch(
            rf"{re.escape(name.casefold())}\s*[\s:,-]\s*(.*)", text.casefold()
        ):
            return names.index(name), found[1]
    raise refusal(line, f"{quoted(text)} does not give one of {', '.join(names)} and a move")


def _add(
    rounds: list[RecordedRound], line: int, seat: int, text: str, *, is_after_gap: bool
) -> None:
    now = rounds[-1]
    if dice := _DICE.fullmatch(text):
        # Dice that are shown after a call are still those of that round.
        if now.moves and (now.outcome or is_after_gap or seat in now.hands):
            rounds.append(now := RecordedRound())
        if seat in now.hands:
            raise refusal(line, f"these dice were given in line {now.hands[seat].line} already")
        now.hands[seat] = RecordedHand(line, dice[1])
    elif bid := _BID.fullmatch(text):
        if not int(bid[1]):
            raise refusal(line, "a bid is for one die or more")
        is_afresh = (
            is_after_gap
            and now.moves
            and Bid(int(bid[1]), int(bid[2])) <= now.moves[-1].move
            and bid[2] != "1"
        )
        if now.is_called or now.outcome or is_afresh:
            # With no end written down, the dice just before a first bid are those of its round.
            last = now.outcome.line if now.outcome else now.moves[-1].line
            late = [n for n, shown in now.hands.items() if shown.line > last and not is_after_gap]
            rounds.append(now := RecordedRound({n: now.hands.pop(n) for n in late}))
        now.moves.append(RecordedMove(line, seat, Bid(int(bid[1]), int(bid[2]))))
    elif ending := next((move for form, move in _ENDINGS.items() if form.fullmatch(text)), None):
        if not now.moves or now.is_called or now.outcome:
            raise refusal(line, "there is no bid to call")
        now.moves.append(RecordedMove(line, seat, ending))
    elif outcome := _OUTCOME.fullmatch(text):
        if not now.moves or now.outcome:
            raise refusal(line, "there is no round for this to end")
        now.outcome = RecordedOutcome(line, seat, outcome[1].startswith("l"))
    else:
        examples = "has 2 2 4 5 6, 3x2, call, dudo, calza or loses"
        raise refusal(line, f"{quoted(text)} is not understood. After a name comes: {examples}")
