"""Finds an author's usual mistakes by playing their game at random, and names the line or move."""

import json
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pickle import dumps
from random import Random
from types import FrameType
from typing import Any

from parlour.base import digest
from parlour.games.agents import MOST_MOVES, GameFault
from parlour.games.contract import GameState, Ints, Rules
from parlour.games.plain_games.hiding import moment, secrets_in
from parlour.games.plain_games.simulation import PlainSimulation
from parlour.games.plain_games.state import PlainState, Seating

_GAMES, _SECONDS = 200, 0.3
"""Each check plays so many games, or as many as it can begin in this CPU time, but at least two."""
_LONGEST, _PLACES = 500, 8
"""The moves of a game that are looked at, and at about how many of them it is copied or redealt."""
_SECRETS, _REDEALS = 20, 30

Watch = Callable[[PlainState], None]


class Inspection:
    """The checks of one game under some rules. Each raises `GameFault` if it finds its mistake."""

    def __init__(
        self,
        simulation: PlainSimulation,
        rules: Rules,
        cursor: Ints,
        line_of: Callable[[BaseException], str | None],
    ) -> None:
        """`line_of` gives the author's line at which an error was raised."""
        self._seating = Seating(simulation.state_class, rules, 0)
        self._cursor, self._line_of = cursor, line_of
        self._state: PlainState | None = None
        """The one in play, for messages."""
        self._redeal = ""
        """Words for the redeal of that one, while the redealt copy is played on."""
        self._shared, self._time_limit = "", 0.0
        self.passed, self.games_per_second = 0, 0.0

    def failures(self, time_limit: float) -> list[str]:
        """Runs the checks, in a main thread. Those that rest on one that has failed are left out.

        `time_limit` is the CPU time for one game.
        """
        self._time_limit = time_limit
        stages = [
            [self._games_end],
            [self._views_are_plain, self._games_repeat],
            [self._copies_are_apart],
            [self._redeals_keep_the_view, self._secrets_are_redealt],
        ]
        for checks in stages:
            if failures := list(filter(None, map(self._failure_of, checks))):
                return failures
        return []

    def _failure_of(self, check: Callable[[], None]) -> str | None:
        earlier = signal.signal(signal.SIGVTALRM, _give_up)
        try:
            self._restart_clock()
            check()
        except GameFault as fault:
            return f"{self._when}the game {fault}."
        except _Overdue as error:
            line = self._line_in_words(error)
            limit = f"the time limit of {self._time_limit:g} s of CPU time"
            return f"{self._when}the game never ends: it is still running after {limit}{line}."
        except (Exception, SystemExit) as error:
            line = self._line_in_words(error)
            return f"{self._when}the game raised {type(error).__name__}: {error}{line}."
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, earlier)
        self.passed += 1
        return None

    def _line_in_words(self, error: BaseException) -> str:
        return f" ({line})" if (line := self._line_of(error)) else ""

    def _restart_clock(self) -> None:
        """Restarts the guard's too, which would give no line."""
        self._cursor[0] += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, self._time_limit)

    @property
    def _when(self) -> str:
        return f"{moment(self._state)}{self._redeal}, " if self._state else ""

    def _games_end(self) -> None:
        began = time.process_time()
        for games, seed in enumerate(self._seeds(), 1):
            state = self._played(seed, MOST_MOVES, self._check_moves)
            if state.mover is not None:
                last, self._state = ", ".join(move for _, move in state.history[-6:]), None
                raise GameFault(
                    f"never ends: after {MOST_MOVES:,} random moves its mover is not yet None. "
                    f"The last were {last}"
                )
            state.payoffs()
            self.games_per_second = games / max(time.process_time() - began, 1e-6)

    def _check_moves(self, state: PlainState) -> None:
        if state.mover is None:
            return
        if not (moves := state.legal_moves()):
            raise GameFault(
                f"gives seat {state.mover} no legal move{self._at('legal_moves')}. Offer one such "
                'as "pass", or end the game with self.mover = None'
            )
        for move in (move for move in moves if not isinstance(move, str) or not move.strip()):
            raise GameFault(f"has the move {move!r}, which is no text{self._at('legal_moves')}")

    def _views_are_plain(self) -> None:
        def look(state: PlainState) -> None:
            for seat in range(state.seat_count):
                if fault := _not_plain(state.own.view(seat)):
                    raise GameFault(
                        f"gives seat {seat} a view that is not plain data{self._at('view')}: "
                        f"{fault}. Use dicts, lists, text, numbers, booleans and None"
                    )
            if _snapshot(state) != _snapshot(state):
                raise GameFault(
                    f"gives another answer when it is asked twice. Its view{self._at('view')}, "
                    "legal_moves and payoffs must change nothing, and draw no luck"
                )

        for seed in self._seeds():
            self._played(seed, _LONGEST, look)

    def _games_repeat(self) -> None:
        for seed in self._seeds():
            first = self._record(seed)
            self._played(seed + 1, _LONGEST, lambda _: None)
            try:
                self._played(seed, _LONGEST, _following(first))
            except _Departs:
                state = self._state
                with _noting_other_luck(self._seating.kind) as lines:
                    self._record(seed)
                self._state = state
                cause = f" ({lines[0]})" if lines else ", or keeps something from game to game"
                raise GameFault(
                    "goes otherwise when it is played again with the same rng and moves. It takes "
                    f"randomness from outside rng{cause}{self._shared_by_all * (not lines)}"
                ) from None

    def _copies_are_apart(self) -> None:
        for seed in self._seeds():
            record, picks = self._record(seed), Random(seed)

            def look(state: PlainState, record: list[str] = record, picks: Random = picks) -> None:
                _following(record)(state)
                if picks.random() < _PLACES / len(record):
                    _following(record)(copy := state.copy())
                    self._shared = _shared_between(state.own, copy.own)
                    _play_on(copy, picks, _LONGEST, lambda _: None)
                    _following(record)(state)

            try:
                self._shared = ""
                self._played(seed, _LONGEST, look)
            except _Departs:
                cause = self._shared or self._shared_by_all
                raise GameFault(
                    f"has a copy that shares its state, or lacks a part of it{self._at('copy')}"
                    f"{cause}"
                ) from None

    def _redeals_keep_the_view(self) -> None:
        def look(state: PlainState) -> None:
            if state.mover is None or picks.random() > _PLACES / (_PLACES + len(state.history)):
                return
            for seat in range(state.seat_count):
                seed = picks.getrandbits(32)
                other, again = (state.redealt(seat, Random(seed)) for _ in range(2))
                before, after, at = state.view(seat), other.view(seat), self._at("redeal")
                for key in (key for key in before | after if before.get(key) != after.get(key)):
                    raise GameFault(
                        f"changes the view of seat {seat} in its redeal{at}: {key} was "
                        f"{before.get(key)!r:.50}, and is {after.get(key)!r:.50}"
                    )
                if seat == state.mover and set(other.legal_moves()) != set(state.legal_moves()):
                    raise GameFault(f"changes the moves of seat {seat} in its redeal{at}")
                self._redeal = f", and then a redeal for seat {seat}{at} and more moves"
                ends = [self._end_of(each, seed) for each in (other, again)]
                self._redeal = ""
                if ends[0] != ends[1]:
                    raise GameFault(f"takes randomness from outside rng in its redeal{at}")

        for seed in self._seeds() if self._seating.has_redeal else ():
            picks = Random(seed)
            self._played(seed, _LONGEST, look)

    def _end_of(self, state: GameState, seed: int) -> tuple[str, str, int]:
        """Plays on, and gives how it began and ended, which shows what no view does."""
        first = _snapshot(state)
        _play_on(state, Random(seed), _LONGEST, self._check_moves)
        return first, _snapshot(state), len(state.history)

    def _secrets_are_redealt(self) -> None:
        self._state = None
        for secret in islice(secrets_in(self._seating), _SECRETS):
            if not self._seating.has_redeal:
                raise GameFault(secret.lacks_redeal)
            state, rng = secret.state, Random(0)
            redealt: list[Any] = [state.redealt(state.mover or 0, rng) for _ in range(_REDEALS)]
            for name in secret.attributes:
                if len({dumps(getattr(each.own, name)) for each in [state, *redealt]}) == 1:
                    raise GameFault(
                        f"{secret.in_words}, but its redeal{self._at('redeal')} never changes "
                        f"self.{name}, so a search would cheat"
                    )

    def _seeds(self) -> Iterator[int]:
        deadline = time.process_time() + _SECONDS
        for seed in range(_GAMES):
            if seed >= 2 and time.process_time() > deadline:
                return
            self._restart_clock()
            yield seed

    def _played(self, seed: int, most_moves: int, watch: Watch) -> PlainState:
        self._state = None
        self._state = state = PlainState(self._seating, Random(seed))
        _play_on(state, Random(-seed - 1), most_moves, watch)
        return state

    def _record(self, seed: int) -> list[str]:
        record: list[str] = []
        self._played(seed, _LONGEST, lambda state: record.append(_snapshot(state)))
        return record

    def _at(self, method: str) -> str:
        """Gives the place of one of the author's methods, in parentheses."""
        code = getattr(getattr(self._seating.kind, method), "__code__", None)
        is_authors = code and _is_authors(code.co_filename, self._seating.kind)
        return f" ({_place(code.co_filename, code.co_firstlineno)})" if code and is_authors else ""

    @property
    def _shared_by_all(self) -> str:
        held = vars(self._seating.kind).items()
        names = [n for n, v in held if isinstance(v, list | dict | set) and not n.startswith("__")]
        return f". All games share the class's {names[0]}: make it in __init__" if names else ""


def fingerprints(simulation: PlainSimulation, rules: Rules) -> list[tuple[str, str]]:
    """Gives a hash of each moment of a few games, and words for it, to compare processes by."""
    found: list[tuple[str, str]] = []
    for seed in range(3):
        state = PlainState(Seating(simulation.state_class, rules, 0), Random(seed))
        _play_on(state, Random(0), 100, lambda s: found.append((digest(_snapshot(s)), moment(s))))
    return found


class _Overdue(BaseException):
    """Stops a game that takes too long. Not an `Exception`, which the game might catch."""


def _give_up(_signal: int, _frame: object) -> None:
    raise _Overdue


class _Departs(Exception):
    """A game is not as it was recorded."""


def _following(record: list[str]) -> Watch:
    def look(state: PlainState) -> None:
        if record[len(state.history) :][:1] != [_snapshot(state)]:
            raise _Departs

    return look


def _play_on(state: Any, choices: Random, most_moves: int, watch: Watch) -> None:
    """Plays at random, and shows `watch` each state, the first and the last included."""
    watch(state)
    for _ in range(most_moves):
        if state.mover is None or not (moves := state.legal_moves()):
            return
        state.history.append((state.mover, move := choices.choice(moves)))
        state.make_move(move)
        watch(state)


def _snapshot(state: Any) -> str:
    views = [state.view(seat) for seat in range(state.seat_count)]
    known = [state.mover, state.legal_moves(), views, state.mover is None and state.payoffs()]
    try:
        return json.dumps(known, default=lambda value: type(value).__name__)
    except (TypeError, ValueError):
        return repr(known[:2])


def _not_plain(view: object) -> str | None:
    if not isinstance(view, dict):
        return f"it is a {type(view).__name__}, and no dict"
    for key, value in view.items():
        try:
            json.dumps({key: value}, allow_nan=False)
        except (TypeError, ValueError) as error:
            return f"its {key} is {value!r:.50} ({error})"
    return None


def _shared_between(one: object, other: object) -> str:
    """Names an attribute of which both have the same changeable object, or the same inner one."""
    for name, value in vars(one).items():
        theirs = getattr(other, name, None)
        pairs = [(value, theirs)]
        with suppress(TypeError):
            pairs += zip(value, theirs, strict=False)  # type: ignore[arg-type]
        is_shared = any(a is b and isinstance(a, list | dict | set | Random) for a, b in pairs)
        if is_shared and name not in ("luck_of_game", "history"):
            return f". Both have the same self.{name}, or the same things in it"
    return ""


@contextmanager
def _noting_other_luck(kind: type) -> Iterator[list[str]]:
    """Notes the author's lines that draw from any generator but the game's own."""
    lines: list[str] = []

    def note(frame: FrameType | None, event: str, called: Any) -> None:
        source = getattr(called, "__self__", None)
        if event != "c_call" or not isinstance(source, Random):
            return
        line = None
        while frame and not isinstance(frame.f_locals.get("self"), PlainState):
            if not line and _is_authors(frame.f_code.co_filename, kind):
                line = _place(frame.f_code.co_filename, frame.f_lineno)
            frame = frame.f_back
        if frame and line and source is not frame.f_locals["self"].luck:
            lines.append(line)

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        yield lines
    finally:
        sys.setprofile(earlier)


def _is_authors(filename: str, kind: type) -> bool:
    """A plug-in's files are named after its package."""
    return filename.startswith(kind.__module__.partition(".")[0] + "/")


def _place(filename: str, line: int) -> str:
    return f"{filename.partition('/')[2]}, line {line}"
