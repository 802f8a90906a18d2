"""The table of a game in plain Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from parlour.games.agents import MOST_MOVES, RANDOM, GameContext, GameFault, StateTable
from parlour.games.compiler import Seats
from parlour.games.contract import Ints, Rules, Simulation
from parlour.games.plain_games.reporting import metrics_of
from parlour.games.plain_games.state import Seating, seed_of


class PlainTable(StateTable):
    """Random players need no state but the author's, so it then calls that one's methods itself."""

    def __init__(
        self,
        simulation: Simulation[Any],
        rules: Rules,
        key: int,
        seats: Seats,
        seatings: Sequence[Seating],
    ) -> None:
        super().__init__(simulation, rules, key, seats)
        self._seatings = seatings

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        players = self.seats.players
        if not count or any(each.strategy is not RANDOM for each in players):
            return super().play(first, count, cursor)
        seatings, key, names = self._seatings, self.key, [each.name for each in players]
        rows, numbers, lengths = list[dict[str, int]](), [], []
        known: dict[tuple[object, ...], int] = {}
        """By the seating and the author's payoffs, the row that has their metrics."""
        luck = _LateRandom()
        for game_index in range(first, first + count):
            cursor[0], seating = game_index, seatings[game_index % len(seatings)]
            if type(luck) is _LateRandom:
                luck.late_seed = seed_of(key, game_index)
            else:  # As `luck.seed` does, less its checks.
                super(Random, luck).seed(seed_of(key, game_index))
                luck.gauss_next = None
            turns: list[tuple[int, str]] = []
            own = seating.deal(luck, turns)
            if (length := _played(own, turns, seating, GameContext(key, game_index))) is None:
                self.finished(game_index, cursor)  # The usual way says what is wrong with it.
                raise GameFault("goes otherwise when it is played again")
            given = own.payoffs()
            try:
                is_listed = type(given) is list or type(given) is tuple
                number = known.setdefault((seating, *given), len(rows)) if is_listed else len(rows)
            except TypeError:
                number = len(rows)
            if number == len(rows):
                rows.append(metrics_of(names, seating.by_table_seat(given), 0))
            numbers.append(number)
            lengths.append(length)
        found = {name: np.array([row[name] for row in rows], np.int64) for name in rows[0]}
        return {name: each[numbers] for name, each in found.items()} | {"moves": np.array(lengths)}


def _played(
    own: Any, turns: list[tuple[int, str]], seating: Seating, context: GameContext
) -> int | None:
    """Makes the moves that `random` would. Gives their number, if the game ends properly."""
    mover, luck, seats = getattr(own, "mover", "not set"), own.luck_of_game, seating.own_seats
    draws, drawn = context.draws, len(context.draws)
    for turn in range(MOST_MOVES):
        if mover not in seats:
            return turn if mover is None else None
        if type(moves := own.legal_moves()) is not list:
            moves = [*(moves or ())]
        if not moves:
            break
        if turn == drawn:
            context.draw_up_to(turn)
            draws, drawn = context.draws, len(context.draws)
        own.apply(move := moves[draws[turn] % len(moves)], luck)
        turns.append((mover, move))
        mover = own.mover
    return None


def _once_seeded(name: str) -> Callable[..., Any]:
    def method(self: Any, *given: Any, **named: Any) -> Any:
        if self.__class__ is not Random:  # It is already, if the game has kept this method.
            self.__class__ = Random
            super(Random, self).seed(self.late_seed)
        return getattr(self, name)(*given, **named)

    return method


class _LateRandom(Random):
    """Turns into `Random(late_seed)` at its first use. Seeding takes as long as a few moves."""

    def __init__(self) -> None:
        self.late_seed, self.gauss_next = 0, None

    random, getrandbits = map(_once_seeded, ("random", "getrandbits"))
    seed, getstate, setstate = map(_once_seeded, ("seed", "getstate", "setstate"))
