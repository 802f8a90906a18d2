"""Gives the moves in the record of a real game, and writes the record of a game that was played."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from parlour.base import BadInput, quoted, spaced
from parlour.games.contract import YOU, Decision, Event, FollowedGame, Position, RecordFormat, Words
from parlour.games.liars_dice.rules import MOST_ROUNDS, LiarsDiceRules
from parlour.games.liars_dice.words.real_games import RealDiceGame, first_lines
from parlour.games.liars_dice.words.record_lines import LineReader, seat_of_writer
from parlour.games.liars_dice.words.record_replay import Replay
from parlour.games.liars_dice.words.records import LineFault, RecordedRound, heading, headings_for
from parlour.games.liars_dice.words.records import names_in, names_listed, rounds_of, rules_in
from parlour.games.liars_dice.words.records import statements_in

MOST_JUDGED_MOVES = 2000
_MOST_REMARKS = 100


class DiceRecords(RecordFormat[LiarsDiceRules]):
    """A record leaves a sudden death out, as no move in it can be judged."""

    first_keys = ("dice_left",)

    def stated(self, record: str) -> Mapping[str, Any]:
        return rules_in(record)

    def decisions(
        self, rules: LiarsDiceRules, record: str, warn: Callable[[str], None] | None = None
    ) -> list[Decision]:
        reader = LineReader(names_in(record), rules.faces)
        rounds, reviewed = rounds_of(statements_in(record, reader)), _reviewed_in(record, reader)
        _refuse_too_long(rounds, reviewed)
        replay = Replay(rules, reader.names)
        for each in rounds:
            replay.play(each)
        found = [each for each in replay.decisions if each.state.mover in reviewed]
        if replay.faults and not (found and warn):
            raise BadInput("\n".join(_remarks_on(replay)))
        # At a table, a person may be shown their dice in every round and yet never have bid.
        is_from_table = YOU in reader.names or len(reviewed) < rules.players
        is_dealt = any(each.hands.keys() & reviewed for each in rounds)
        if not found and not (is_from_table and is_dealt):
            example = f"{reader.names[reviewed[0]]} has 2 2 4 5 6"
            raise BadInput(f"nobody who moves has their dice given, as in: {example}")
        if warn:
            for remark in _remarks_on(replay):
                warn(remark)
            if numbers := replay.unjudged:
                which = "rounds {} are" if numbers[1:] else "round {} is"
                warn(f"{which.format(', '.join(map(str, numbers)))} not judged.")
        return found

    def players(self, record: str) -> list[str]:
        writer = seat_of_writer(names := names_in(record))
        return [YOU if seat == writer else name for seat, name in enumerate(names)]

    def begun(self, players: str, position: Position) -> str:
        return first_lines(players, position)

    def followed(self, rules: LiarsDiceRules, record: str) -> FollowedGame:
        return RealDiceGame(rules, record)

    def without_names(self, move: str, names: Sequence[str]) -> str:
        rivals = "|".join(re.escape(name) for name in names if name != YOU)
        return re.sub(rf"(?i)(?<= )(?:{rivals})\b", "them", move)

    def written(self, rules: LiarsDiceRules, names: Sequence[str], events: Iterable[Event]) -> str:
        lines = headings_for(rules, names, YOU if YOU in names else None)
        words, given = Words(rules, names, None), set[int]()
        for event in takewhile(lambda each: not each.get("is_sudden_death"), events):
            match event:
                case {"kind": "round"}:
                    lines.append("")
                    given.clear()
                case {"kind": "hand", "seat": seat, "dice": dice}:
                    verb = "have" if names[seat] == YOU else "has"
                    lines.append(f"{names[seat]} {verb} {spaced(dice)}")
                    given.add(seat)
                case {"kind": "bid", "seat": seat, "move": move}:
                    lines.append(f"{names[seat]} {move}")
                case {"kind": "call", "seat": seat, "move": move, "loser": loser, "hands": hands}:
                    lines.append(f"{names[seat]} {move}")
                    shown = [n for n, hand in enumerate(hands) if hand and n not in given]
                    lines += [f"{words.does(n, 'show')} {spaced(hands[n])}" for n in shown]
                    end = words.does(seat, "win") if loser is None else words.does(loser, "lose")
                    lines.append(end)
        return "\n".join(lines) + "\n"


def _reviewed_in(record: str, reader: LineReader) -> list[int]:
    """Gives the seats that the line `Review:` names, or else all."""
    (line, text), seats = heading(record, "review") or (0, ""), []
    for name in [text] if reader.seat_named(text) is not None else names_listed(text):
        if (seat := reader.seat_named(name)) is None:
            raise LineFault(line, f"{quoted(name)} is none of {', '.join(reader.names)}")
        seats.append(seat)
    return sorted(set(seats)) or list(range(len(reader.names)))


def _refuse_too_long(rounds: Sequence[RecordedRound], reviewed: Sequence[int]) -> None:
    if len(rounds) > MOST_ROUNDS:
        raise BadInput(f"a record has at most {MOST_ROUNDS:,} rounds, got {len(rounds):,}.")
    judged = 0
    for each in rounds:
        if seats := each.hands.keys() & reviewed:
            judged += sum(move.seat is None or move.seat in seats for move in each.moves)
    if judged > MOST_JUDGED_MOVES:
        raise BadInput(
            f"a record has at most {MOST_JUDGED_MOVES:,} moves to judge, got {judged:,}. "
            "Name fewer players in a line such as: Review: Ann"
        )


def _remarks_on(replay: Replay) -> Iterator[str]:
    """Gives the faults and the notes, in the order of their lines."""
    remarks = sorted({(fault.line, fault.why) for fault in replay.faults} | {*replay.notes})
    yield from (f"line {line}: {text}." for line, text in remarks[:_MOST_REMARKS])
    if more := remarks[_MOST_REMARKS:]:
        yield f"There are {len(more):,} more, from line {more[0][0]} on."
