"""Follows a real game as a person types it in, by keeping its record and playing that back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from parlour.base import BadInput, spaced
from parlour.games.contract import YOU, FollowedGame, Line, Position, Prompt, Words, yes_or_no
from parlour.games.liars_dice.rules import CALZA, MOST_DICE, MOST_PLAYERS, NOBODY, DiceState
from parlour.games.liars_dice.rules import LiarsDiceRules, move_name, palifico_in_words
from parlour.games.liars_dice.rules import with_digits
from parlour.games.liars_dice.words.positions import dice_left_in
from parlour.games.liars_dice.words.record_lines import LineReader, RecordedDiceLeft, RecordedHand
from parlour.games.liars_dice.words.record_lines import RecordedMatches, RecordedMove
from parlour.games.liars_dice.words.record_lines import RecordedOpener, RecordedOutcome
from parlour.games.liars_dice.words.record_lines import RecordedPalifico, RoundBreak, Statement
from parlour.games.liars_dice.words.record_lines import is_pronoun, seat_of_writer, unmarked
from parlour.games.liars_dice.words.record_replay import Replay
from parlour.games.liars_dice.words.records import RecordedRound, checked_names, heading
from parlour.games.liars_dice.words.records import headings_for, names_in, rounds_of, statements_in

_GUIDE = """\
Type what happens, as you would jot it down. With no name, it is about the player who is asked for.
  2 2 4 5 6       dice. Enter skips a rival's that you did not see
  3 5             a bid of three fives
  call, calza     the end of a round
  Bob loses       who lost, in place of the dice that are shown
  Bob has 4 dice  puts the count right
  undo            takes back what you typed last"""
_BREAK = re.compile("(Round [0-9]+)?")


def first_lines(players: str, position: Position) -> str:
    """Begins a record from a list of the players or their number, and any `dice_left`."""
    if (count := with_digits(players)).isdecimal():
        if count not in map(str, range(2, MOST_PLAYERS + 1)):
            raise BadInput(f"a game has 2 to {MOST_PLAYERS} players.")
        players = ", ".join([YOU, *(f"P{seat}" for seat in range(2, int(count) + 1))])
    names = checked_names(players.replace("#", " "))
    if (person := seat_of_writer(names)) is None:
        raise BadInput("put Me among the names, such as: Ann, Me, Bob")
    lines = [f"Players: {', '.join(names)}"]
    if dice_left := dice_left_in(position, MOST_DICE):
        if len(dice_left) != len(names):
            raise BadInput(f"dice_left has {len(dice_left)} players, but {len(names)} are named.")
        in_order = (dice_left[(seat - person) % len(names)] for seat in range(len(names)))
        lines.append(f"Dice left: {', '.join(map(str, in_order))}")
    return "\n".join(lines)


class _Notes(NamedTuple):
    """All that has been typed up to some point, and what follows from it."""

    lines: tuple[str, ...]
    replay: Replay
    round: RecordedRound
    """The latest."""
    unseen: frozenset[int] = frozenset()
    """The seats whose dice the person has skipped after this round's call."""


class RealDiceGame(FollowedGame):
    def __init__(self, rules: LiarsDiceRules, record: str) -> None:
        names = names_in(record)
        if (person := seat_of_writer(names)) is None:
            raise BadInput("it does not say who you are. Among its players, write: Ann (me)")
        self._rules, self._person, self._reader = rules, person, LineReader(names, rules.faces)
        seen = [YOU if seat == person else name for seat, name in enumerate(self._reader.names)]
        self._words = Words(rules, seen, person)
        self._now = self._played(_with_headings(record, rules, names, person))
        self._earlier: list[_Notes] = []
        if faults := self._now.replay.faults:
            raise BadInput("\n".join(map(str, faults)))
        self.opening = list(self._end_round() if self._is_closed else self._round_in_words())

    @property
    def record(self) -> str:
        return "\n".join(self._now.lines) + "\n"

    @property
    def state(self) -> DiceState | None:
        now, state = self._now.round, self._now.replay.state
        is_due = state and state.mover == self._person and self._person in now.hands
        return state.copy() if state and is_due and self._has_opener and not now.has_ended else None

    def prompt(self) -> Prompt | None:
        now, state = self._now.round, self._now.replay.state
        if not state or self._is_over:
            return None
        if (seat := self._dice_asked_for()) is not None:
            dice = "die" if state.arrays.dice_left[seat] == 1 else "dice"
            question = f"{self._own(seat)} {dice}?{' (Enter skips)' * now.has_ended}"
        elif now.has_ended:
            is_calza = now.is_called and now.moves[-1].move == CALZA
            question = "Was it exact?" if is_calza else "Who lost?"
        elif not self._has_opener:
            question = "Who opens?"
        else:
            facing = f"answer to {move_name(state.moment.last)}" if now.moves else "opening bid"
            question = f"{self._own(state.moment.seat)} {facing}?"
        return Prompt(question, _GUIDE)

    def view(self) -> dict[str, Any]:
        """`dice_of` is the seat whose dice are asked for. `answers` has other texts, by label."""
        now, replay, names = self._now.round, self._now.replay, self._reader.names
        is_over, dice_of, answers = not self.prompt(), self._dice_asked_for(), {}
        state = replay.following[0] if self._is_closed else replay.state
        if not is_over and now.has_ended:
            for end in replay.endings:
                seat, verb = (end.winner, "win") if end.loser == NOBODY else (end.loser, "lose")
                answers[self._words.does(seat, verb)] = self._does(seat, verb)
        elif state and not is_over and dice_of is None and not self._has_opener:
            seats = (seat for seat in range(len(names)) if state.arrays.dice_left[seat])
            answers = {self._words.names[seat]: self._does(seat, "open") for seat in seats}
        is_bidding = state and self._has_opener and not (is_over or now.has_ended)
        return {
            "names": list(self._words.names),
            "seat": self._person,
            "mover": state.mover if state and is_bidding else None,
            "round": replay.rounds - 1,
            "hands": {seat: list(hand.dice) for seat, hand in now.hands.items()},
            "dice_left": list(state.arrays.dice_left) if state else [0] * len(names),
            "wild": state.movers_view().wild if state and not is_over else 0,
            "is_palifico": bool(state and not is_over and state.moment.stage.palifico),
            "moves": [[each.seat, move_name(each.move)] for each in now.moves],
            "legal_moves": state.legal_moves() if state and is_bidding and dice_of is None else [],
            "dice_of": None if is_over else dice_of,
            "answers": answers,
        }

    def enter(self, text: str) -> list[Line]:
        if not self.prompt():
            raise BadInput("The game is over.")
        before, asked, told = self._now, self._dice_asked_for(), list[Line]()
        try:
            if asked is not None and before.round.has_ended and not text.strip():
                self._now = before._replace(unseen=before.unseen | {asked})
            else:
                for line in self._lines_for(self._statements(text.strip())):
                    told += self._add(line)
            told += self._end_round() if self._is_closed else []
        except BaseException:
            self._now = before
            raise
        self._earlier.append(before)
        return told

    def undo(self) -> list[Line]:
        if not self._earlier:
            raise BadInput("There is nothing to take back.")
        lines, self._now = self._now.lines, self._earlier.pop()
        undone = (line for line in lines[len(self._now.lines) :] if not _BREAK.fullmatch(line))
        return [Line(f"  Taken back: {'; '.join(undone) or 'the skip'}.", "aside")]

    @property
    def _has_opener(self) -> bool:
        now = self._now.round
        return self._now.replay.rounds > 1 or bool(now.moves or now.all(RecordedOpener))

    @property
    def _is_over(self) -> bool:
        """Whether the person has nothing more to bid on."""
        state = self._now.replay.state
        if not state or self._now.round.has_ended:
            return not state or self._is_closed
        return _is_last(state, self._person)

    @property
    def _is_end_known(self) -> bool:
        return len({tuple(each.arrays.dice_left) for each in self._now.replay.following}) == 1

    @property
    def _is_closed(self) -> bool:
        """Whether the round has ended, and nothing more of it is to be asked."""
        return self._now.round.has_ended and self._is_end_known and self._dice_asked_for() is None

    def _dice_asked_for(self) -> int | None:
        """Gives the person's seat before the bids, and after a call each rival's in turn."""
        _, replay, now, unseen = self._now
        if now.has_outcome or not replay.state:
            return None
        seats = [(self._person + n) % self._rules.players for n in range(self._rules.players)]
        lacking = (n for n in seats if replay.state.arrays.dice_left[n] and n not in now.hands)
        asked = (n for n in lacking if n not in unseen and (now.is_called or n == self._person))
        return next(asked, None)

    def _played(self, lines: tuple[str, ...]) -> _Notes:
        rounds = rounds_of(statements_in("\n".join(lines), self._reader))
        replay = Replay(self._rules, self._reader.names)
        for each in rounds:
            replay.play(each)
        return _Notes(lines, replay, rounds[-1])

    def _statements(self, text: str) -> list[Statement]:
        """Reads an answer to the `prompt`, or else any line of a record."""
        reader, now, state = self._reader, self._now.round, self._now.replay.state
        if (asked := self._dice_asked_for()) is not None:
            with suppress(BadInput):
                return reader.statements(0, f"has {text}", asked)
        if now.is_called and now.moves[-1].move == CALZA and state:
            with suppress(BadInput):
                return [RecordedOutcome(0, state.moment.seat, not yes_or_no(text.lower()))]
        if (seat := reader.seat_named(text)) is not None and (now.has_ended or not now.moves):
            return [RecordedOutcome(0, seat, True) if now.has_ended else RecordedOpener(0, seat)]
        mover = state.mover if state and self._has_opener and not now.has_ended else None
        try:
            said = reader.statements(0, "call" if text.lower() == "c" else text, mover)
        except BadInput as error:
            raise BadInput(_as_sentence(str(error))) from None
        if not (said := [each for each in said if not isinstance(each, RoundBreak)]):
            raise BadInput("Type an answer, or help.")
        return said

    def _lines_for(self, statements: list[Statement]) -> Iterator[str]:
        """Gives a line for each statement, as it comes up, but one line for several counts."""
        for are_counts, some in groupby(statements, lambda s: isinstance(s, RecordedDiceLeft)):
            if not are_counts:
                yield from (self._line_for(self._as_meant(said)) for said in some)
                continue
            state, names = self._now.replay.state, self._reader.names
            is_running = not self._now.round.has_ended
            by_seat = dict(enumerate(state.arrays.dice_left)) if state and is_running else {}
            by_seat |= {s.seat: s.count for s in some if isinstance(s, RecordedDiceLeft)}
            yield f"Dice left: {', '.join(f'{names[seat]} {n}' for seat, n in by_seat.items())}"

    def _add(self, line: str) -> list[Line]:
        """Writes a line down, and says how it was taken."""
        before, told = self._now, list[Line]()
        after = self._played((*before.lines, line))._replace(unseen=before.unseen)
        if after.replay.rounds > before.replay.rounds:
            if not self._is_end_known:
                raise BadInput("First say how this round ended.")
            told = list(self._end_round())
            after = self._played((*self._now.lines, line))
        if faults := after.replay.faults:
            raise BadInput(_as_sentence(faults[0].why))
        self._now, known = after, before.replay.notes
        told += [Line(f"  {line}.", "aside")] * (not after.round.all(RecordedOutcome))
        notes = (text for number, text in after.replay.notes if (number, text) not in known)
        return told + [Line(f"  {_as_sentence(note)}", "bad") for note in notes]

    def _as_meant(self, said: Statement) -> Statement:
        """Gives a move its player, and takes two bare numbers for dice where those are awaited."""
        now, state = self._now.round, self._now.replay.state
        if not (state and isinstance(said, RecordedMove)):
            return said
        if said.seat is None:
            if now.has_ended:
                raise BadInput("Say who opens the next round.")
            return replace(said, seat=state.mover)
        is_awaited = now.is_called or said.seat == self._dice_asked_for()
        if said.may_be_dice and is_awaited and state.arrays.dice_left[said.seat] == 2:
            return RecordedHand(0, said.seat, tuple(said.move))
        return said

    def _line_for(self, said: Statement) -> str:
        """Spells a statement so that it has one meaning wherever it stands."""
        now, names = self._now.round, self._reader.names
        match said:
            case RecordedHand(seat=seat, dice=dice):
                is_shown = now.has_ended and seat not in now.hands
                if not (is_shown or seat == self._person):
                    raise BadInput("A rival's dice come after the call. undo goes back to that.")
                if seat in now.hands and not now.has_ended:
                    raise BadInput("Your dice are given already. undo goes back to them.")
                return f"{self._does(seat, 'show' if is_shown else 'have')} {spaced(dice)}"
            case RecordedMove(seat=int(seat), move=move, bidder=bidder, bid=bid):
                verb = self._does(seat, "bid" if move.quantity else "call")
                answered = [names[bidder]] if bidder is not None else []
                deed = [move_name(move)] * (move.quantity > 0 or move == CALZA)
                return spaced([verb, *deed, *answered, *([move_name(bid)] if bid else [])])
            case RecordedOutcome(seat=seat, has_lost=has_lost) if now.moves:
                return self._does(seat, "lose" if has_lost else "win")
            case RecordedMatches(count=count, face=face) if now.moves:
                return f"The table has {count}" + f"x{face}" * (face is not None)
            case RecordedOpener(seat=seat) if now.has_ended or not now.moves:
                return self._does(seat, "open")
            case RecordedPalifico(is_palifico=is_palifico):
                return "Palifico" if is_palifico else "No palifico"
        raise BadInput("That cannot be said now. Type help for what can.")

    def _end_round(self) -> Iterator[Line]:
        """Writes down and says how the round has ended, and begins the next."""
        lines, replay, now, unseen = self._now
        ending, following, does = replay.endings[0], replay.following[0], self._words.does
        if ending.loser == NOBODY:
            outcome, text = self._does(ending.winner, "win"), does(ending.winner, "win the calza")
        else:
            outcome, text = self._does(ending.loser, "lose"), does(ending.loser, "lose a die")
            if self._rules.sheds == "winner":
                text = does(ending.winner, "put a die away")
        lines += (outcome,) * (not now.all(RecordedOutcome))
        yield Line(f"  {text}.", "bad" if ending.loser == self._person else "plain")
        if not _is_last(following, self._person):
            self._now = self._played((*lines, "", f"Round {replay.rounds + 1}"))
            yield from self._round_in_words()
            return
        self._now = self._played(lines)._replace(unseen=unseen)
        if following.mover is None:
            yield Line(f"\n{does(following.moment.stage.opener, 'win the game')}.", "heading")
        elif following.arrays.dice_left[self._person]:
            yield Line("\nSudden death: guess the middle of the sums that your die allows.")
        else:
            yield Line("\nYou are out.", "heading")

    def _round_in_words(self) -> Iterator[Line]:
        replay, names = self._now.replay, self._words.names
        if (state := replay.state) and not self._is_over:
            yield Line(f"\nRound {replay.rounds}: {state.moment.stage.in_play} dice", "heading")
            left = (f"{names[seat]} {n}" for seat, n in enumerate(state.arrays.dice_left) if n)
            yield Line(f"  Dice left: {', '.join(left)}", "aside")
            if state.moment.stage.palifico:
                yield Line(f"  {palifico_in_words(self._rules.palifico_switch)}")

    def _own(self, seat: int) -> str:
        return "Your" if seat == self._person else f"{self._words.names[seat]}'s"

    def _does(self, seat: int, verb: str) -> str:
        """Says in the record's names what a seat does."""
        if is_pronoun(name := self._reader.names[seat]):
            is_i = name != YOU and self._reader.seat_named("I") == seat
            return f"{'I' if is_i else name} {verb}"
        return f"{name} {'has' if verb == 'have' else verb + 's'}"


def _is_last(state: DiceState, person: int) -> bool:
    """Whether a game is over for the person, or has only a sudden death left."""
    is_sudden_death = state.rules.sudden_death and state.moment.stage.in_play == 2
    return state.mover is None or not state.arrays.dice_left[person] or is_sudden_death


def _with_headings(
    record: str, rules: LiarsDiceRules, names: list[str], person: int
) -> tuple[str, ...]:
    """Gives a record's lines, with all its rules stated and the person's moves to be reviewed."""
    players, stated, reviewed = (heading(record, name) for name in ("players", "rules", "review"))
    own, lines = headings_for(rules, names, None if reviewed else unmarked(names[person])), []
    for number, line in enumerate(record.rstrip().split("\n"), 1):
        if players and number == players[0]:
            lines += own
        elif not (stated and number == stated[0]):
            lines.append(line)
    return tuple(lines)


def _as_sentence(text: str) -> str:
    return re.sub("^[a-z]", lambda first: first[0].upper(), text) + "."
