"""Plays the rounds of a record on a state, and finds what cannot be right in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from parlour.base import counted
from parlour.games.contract import Decision
from parlour.games.liars_dice.rules import CALL, CALZA, NOBODY, DiceState, Ending, LiarsDiceRules
from parlour.games.liars_dice.rules import bid_with_its_fault, ending_of, is_legal, move_name
from parlour.games.liars_dice.rules import seat_before, why_no_calza
from parlour.games.liars_dice.words.record_lines import RecordedDiceLeft, RecordedHand
from parlour.games.liars_dice.words.record_lines import RecordedMatches, RecordedMove
from parlour.games.liars_dice.words.record_lines import RecordedOpener, RecordedOutcome
from parlour.games.liars_dice.words.record_lines import RecordedPalifico, RoundBreak, is_pronoun
from parlour.games.liars_dice.words.records import LineFault, RecordedRound, UnreadLine


@dataclass
class Replay:
    """A record's rounds, played one after another. A round with a fault gives no decisions."""

    rules: LiarsDiceRules
    names: Sequence[str]
    decisions: list[Decision] = field(default_factory=list)
    """The moves of every player whose dice are given."""
    faults: list[LineFault] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)
    """How a line was taken, wherever it could also be a slip."""
    unjudged: list[int] = field(default_factory=list)
    """The numbers of the rounds that have bids, but could not be played."""
    state: DiceState | None = None
    """The latest round as far as its last bid, or None if its dice cannot be counted."""
    endings: list[Ending] = field(default_factory=list)
    """The ways in which the latest round may have ended."""
    following: list[DiceState] = field(default_factory=list)
    """How the next round begins, after each of the `endings`."""
    rounds: int = 0
    _number: int = 0
    """The latest round's, as the record counts."""
    _last_played: DiceState = field(init=False)

    def __post_init__(self) -> None:
        self._last_played = state = DiceState(self.rules)
        state.setup = state.setup._replace(sudden_death=False)
        self.following = [state]

    def play(self, recorded: RecordedRound) -> None:
        self.rounds += 1
        self.faults += [LineFault(each.line, each.why) for each in recorded.all(UnreadLine)]
        faults, before = len(self.faults), self.state
        try:
            self.state = start = self._start_of(recorded)
        except LineFault as fault:
            self.faults.append(fault)
            self.state = start = None
        if start and before and recorded.ended_by_gap and recorded.moves:
            self._note_gap(before, recorded.ended_by_gap, recorded.moves[0])
        is_whole = bool(start) and len(self.faults) == faults and not recorded.has_unread_move
        if start and is_whole and recorded.moves:
            try:
                self._bid(start.copy(), recorded)
            except LineFault as fault:
                self.faults.append(fault)
                is_whole = False
        if not (is_whole and recorded.moves):
            self.unjudged += [self.rounds] * bool(recorded.moves)
            self.endings = self._endings_without_bids(start, recorded) if start else []
        self.following = []
        if self.state:
            shown, self._last_played = recorded.hands if is_whole else (), self.state
            self.following = [self.state.after(ending, shown) for ending in self.endings]

    def _start_of(self, recorded: RecordedRound) -> DiceState | None:
        """Gives the round before its first bid, with the hands that are given."""
        stated, opener = recorded.all(RecordedDiceLeft), _opener_of(recorded)
        counts = {each.seat: each.count for each in stated}
        held = {seat: len(hand.dice) for seat, hand in recorded.hands.items()}
        is_counted = len(counts) == len(self.names) or (bool(counts) and self.rounds == 1)
        self._count_round(recorded, is_counted=is_counted)
        fitting = _with_dice(self.following, counts)
        is_recounted = is_counted and not fitting
        if is_recounted:
            fitting = [self._recounted(stated, opener)]
        elif self.following and not fitting:
            raise LineFault(stated[0].line, "the round before does not leave these dice")
        fitting = _with_dice(fitting, held) or fitting
        fitting = [each for each in fitting if opener and each.mover == opener.seat] or fitting
        if len({tuple(each.arrays.dice_left) for each in fitting}) != 1:
            if fitting and (opener or recorded.has_outcome):
                seat, line = (opener.seat, opener.line) if opener else (0, recorded.said[-1].line)
                raise LineFault(
                    line,
                    "it is not clear who lost the round before, and so how many dice are left. "
                    f"Add a line such as: {self.names[seat]} loses",
                )
            return None
        state = fitting[0].copy()
        if state.mover is None:
            if recorded.moves:
                raise LineFault(recorded.moves[0].line, "the game is over")
            return None
        self._open(state, recorded, opener, is_taken_up=is_recounted or self.rounds == 1)
        for hand in recorded.all(RecordedHand):
            try:
                state.set_hand(hand.seat, self._checked_dice(state, recorded, hand))
            except LineFault as fault:
                self.faults.append(fault)
        return state

    def _count_round(self, recorded: RecordedRound, *, is_counted: bool) -> None:
        """Objects to a heading that skips rounds, unless the dice that are left are given."""
        self._number += 1
        for heading in recorded.all(RoundBreak):
            expected, self._number = self._number, heading.number or self._number
            if self._number <= expected or is_counted:
                continue
            if self.rounds == 1:
                taken = f"this first round is taken to begin with {self.rules.dice} dice each"
                self.notes.append((heading.line, f"{taken}. If not, give them after `Dice left:`"))
            else:
                why = f"round {expected} is missing, so the dice cannot be counted"
                raise LineFault(heading.line, f"{why}. Give them after `Dice left:`")

    def _recounted(
        self, stated: Sequence[RecordedDiceLeft], opener: RecordedOpener | None
    ) -> DiceState:
        """Takes the game up with the dice that are said to be left."""
        counts, line = {each.seat: each.count for each in stated}, stated[0].line
        dice_left = [counts.get(seat, self.rules.dice) for seat in range(len(self.names))]
        if max(dice_left) > self.rules.dice:
            remedy = f"If all began with {max(dice_left)}, give dice={max(dice_left)}"
            raise LineFault(line, f"nobody has more than {self.rules.dice} dice. {remedy}")
        if sum(map(bool, dice_left)) < 2 or (self.rules.sheds == "winner" and 0 in dice_left):
            raise LineFault(line, "with these dice the game is over")
        if self.following and self.rounds > 1:
            self.notes.append((line, "the round before leaves other dice. These are taken"))
        state = (self.following or [self._last_played])[0].copy()
        is_seated = opener and dice_left[opener.seat]
        state.begin_at(dice_left, opener.seat if opener and is_seated else _first_in(dice_left))
        return state

    def _open(
        self,
        state: DiceState,
        recorded: RecordedRound,
        opener: RecordedOpener | None,
        *,
        is_taken_up: bool,
    ) -> None:
        """Has the round opened as it is written, whomever the rules expect."""
        dice_left, stage = list(state.arrays.dice_left), state.moment.stage
        seat, is_palifico = stage.opener, stage.palifico
        may_be_palifico = self.rules.palifico and stage.seated > 2 and 1 in dice_left
        if opener and not dice_left[opener.seat]:
            self.faults.append(
                LineFault(opener.line, f"{self._does(opener.seat, 'has', 'have')} no dice")
            )
        elif opener:
            if opener.seat != seat and not is_taken_up:
                actual = self._does(opener.seat, "opens", "open")
                expected = f"by the rules it was {self._own(seat)} turn"
                self.notes.append((opener.line, f"{actual}, though {expected}. That is accepted"))
            seat = opener.seat
        if stated := recorded.all(RecordedPalifico):
            is_palifico = stated[-1].is_palifico and may_be_palifico
            if stated[-1].is_palifico and not may_be_palifico:
                why = "a palifico round needs palifico=true, three players, and one with one die"
                self.faults.append(LineFault(stated[-1].line, why))
        elif opener and is_taken_up and may_be_palifico and dice_left[seat] == 1 < self.rules.dice:
            faces = {each.move.face for each in recorded.moves if each.move.quantity}
            is_palifico = len(faces) < 2 or self.rules.palifico_switch
            if is_palifico:
                taken = "the opener has one die, so this is taken as a palifico"
                self.notes.append((opener.line, f"{taken} round. If not, write: no palifico"))
        if (seat, is_palifico) != (stage.opener, stage.palifico):
            state.begin_at(dice_left, seat, is_palifico)

    def _checked_dice(
        self, state: DiceState, recorded: RecordedRound, hand: RecordedHand
    ) -> Sequence[int]:
        first, held, given = recorded.hands[hand.seat], state.arrays.dice_left[hand.seat], hand.dice
        if given != first.dice:
            raise LineFault(hand.line, f"other dice were given in line {first.line} already")
        if len(given) != held:
            has = self._does(hand.seat, "has", "have")
            why = f"{has} {counted(held, 'die', 'dice')} here, and not {len(given)}"
            if self.rounds == 1 and all(
                n.seat != hand.seat for n in recorded.all(RecordedDiceLeft)
            ):
                some = list(state.arrays.dice_left)
                some[hand.seat] = len(given)
                example = ", ".join(map(str, some))
                later = f"If the game was under way, add a line such as: Dice left: {example}"
                why += f". If all began with {len(given)}, give dice={len(given)}"
                why += f". {later}" * (len(given) < held)
            raise LineFault(hand.line, why)
        if not all(1 <= face <= self.rules.faces for face in given):
            raise LineFault(hand.line, f"the faces run from 1 to {self.rules.faces}")
        return given

    def _note_gap(self, before: DiceState, gap: int, first: RecordedMove) -> None:
        if before.mover == first.seat and is_legal(before.movers_view(), first.move):
            remedy = f"If {move_name(first.move)} was a raise, take it out"
            self.notes.append((gap, f"this empty line is taken to end a round. {remedy}"))

    def _bid(self, state: DiceState, recorded: RecordedRound) -> None:
        """Makes the round's moves, and keeps its decisions if all of it can be right."""
        decisions, is_called = [], False
        for each in recorded.moves:
            if is_called:
                raise LineFault(each.line, "there is no bid to call")
            self._check(state, each)
            if (seat := state.moment.seat) in recorded.hands:
                where = {"line": each.line, "round": self.rounds, "player": self.names[seat]}
                decisions.append(Decision(state.copy(), move_name(each.move), where))
            if not (is_called := not each.move.quantity):
                state.play(move_name(each.move))
        self.endings, self.state = self._endings(state, recorded), state
        self.decisions += decisions

    def _check(self, state: DiceState, made: RecordedMove) -> None:
        view, (line, move) = state.movers_view(), (made.line, made.move)
        if not (move.quantity or view.last.quantity):
            raise LineFault(line, "there is no bid to call")
        if made.seat not in (None, view.seat):
            raise LineFault(line, f"it is {self._own(view.seat)} turn")
        if made.bidder not in (None, view.bidder) or made.bid not in (None, view.last):
            bid = f"{self._own(view.bidder)} {move_name(view.last)}"
            raise LineFault(line, f"only the last bid can be answered, and that is {bid}")
        if not is_legal(view, move):
            if move.quantity:
                bids = self._does(view.seat, "bids", "bid")
                raise LineFault(line, f"{bids} {bid_with_its_fault(view, move)}")
            raise LineFault(line, why_no_calza(view, self.rules.calza))

    def _endings(self, state: DiceState, recorded: RecordedRound) -> list[Ending]:
        """Gives each end of the round that the known dice and the written outcome allow."""
        view = state.movers_view()
        known = [die for hand in recorded.hands.values() for die in hand.dice]
        least = sum(die in (view.last.face, view.wild) for die in known)
        counts = range(least, least + view.in_play - len(known) + 1)
        evidence = f"the known dice have {least}x{view.last.face}"
        for said in recorded.all(RecordedMatches):
            if said.face not in (None, view.last.face):
                raise LineFault(said.line, f"the last bid was {move_name(view.last)}")
            if said.count not in counts:
                hidden = counted(view.in_play - len(known), "other")
                raise LineFault(said.line, f"{said.count} cannot match: {evidence}, with {hidden}")
            counts = range(said.count, said.count + 1)
            evidence = f"the table had {said.count}x{view.last.face}"
        answer = recorded.moves[-1].move if recorded.is_called else CALL
        endings = list(dict.fromkeys(ending_of(state.moment, answer, count) for count in counts))
        for outcome in recorded.all(RecordedOutcome):
            if not (agreeing := [each for each in endings if _agrees(each, outcome)]):
                what = f"{self._name(outcome.seat)} cannot {'lose' if outcome.has_lost else 'win'}"
                bid = f"{self._name(view.bidder)} bid {move_name(view.last)}"
                answered = f"{self._name(view.seat)} answered"
                raise LineFault(outcome.line, f"{what}: {bid}, {answered}, and {evidence}")
            if agreeing != endings:
                endings, evidence = agreeing, f"line {outcome.line} says how that ended"
        return endings

    def _endings_without_bids(self, state: DiceState, recorded: RecordedRound) -> list[Ending]:
        """Gives the ends of a round whose bids are not known, by what else is written of it."""
        dice_left, endings = state.movers_view().dice_left, list[tuple[int, Ending]]()
        for seat in (seat for seat, dice in enumerate(dice_left) if dice):
            bidder = seat_before(dice_left, seat)
            ends = [(seat, bidder, False), (bidder, seat, False)]
            ends += [(seat, NOBODY, True), (seat, seat, True)] * self.rules.calza
            endings += [(seat, Ending(NOBODY, won, lost, 0, calza)) for won, lost, calza in ends]
        for outcome in recorded.all(RecordedOutcome):
            endings = [each for each in endings if _agrees(each[1], outcome)] or endings
        for call in (each for each in recorded.moves if not each.move.quantity):
            endings = [
                (seat, ending)
                for seat, ending in endings
                if call.seat in (None, seat) and ending.is_calza == (call.move == CALZA)
            ] or endings
        return [ending for _, ending in endings]

    def _name(self, seat: int) -> str:
        return "you" if is_pronoun(self.names[seat]) else self.names[seat]

    def _own(self, seat: int) -> str:
        return "your" if is_pronoun(self.names[seat]) else f"{self.names[seat]}'s"

    def _does(self, seat: int, verb: str, after_you: str) -> str:
        return f"{self._name(seat)} {after_you if is_pronoun(self.names[seat]) else verb}"


def _agrees(ending: Ending, outcome: RecordedOutcome) -> bool:
    if outcome.has_lost:
        return ending.loser == outcome.seat
    return ending.winner == outcome.seat != ending.loser


def _opener_of(recorded: RecordedRound) -> RecordedOpener | None:
    """Gives who made the first bid, or is said to, unless an unread line may have been that bid."""
    said = [each for each in recorded.said if isinstance(each, RecordedMove | RecordedOpener)]
    first = next(iter(recorded.moves or said[-1:]), None)
    if first is None or first.seat is None:
        return None
    before = recorded.said[: recorded.said.index(first)]
    if before and isinstance(before[-1], UnreadLine):
        return None
    return RecordedOpener(first.line, first.seat)


def _with_dice(states: Sequence[DiceState], counts: dict[int, int]) -> list[DiceState]:
    return [
        state
        for state in states
        if all(state.arrays.dice_left[seat] == count for seat, count in counts.items())
    ]


def _first_in(dice_left: Sequence[int]) -> int:
    return next(seat for seat, dice in enumerate(dice_left) if dice)
