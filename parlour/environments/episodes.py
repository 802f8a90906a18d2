"""One game after another, in actions and observations: all that the two environments share."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from parlour.base import BadInput, Location, WorkFailed, quoted
from parlour.games.agents import MOST_MOVES, RANDOM, GameFault, Mask, Observation, Observer
from parlour.games.agents import StateSeats, StateTable, stuck
from parlour.games.compiler import Player
from parlour.games.contract import YOU, GameState, Rules, dealt, simulation_of
from parlour.play import Bots, check_keys, seated_now
from parlour.results.policies import keep_seated
from parlour.tasks import Configuration
from parlour.tasks.keys import by_name, game_name, is_list, rules_for, seats_in, whole_number
from parlour.tasks.players import compile_players
from parlour.warehouse import Workspace, workspace_at

RENDER_MODES = ["ansi"]
_MOST_SKIPPED = 10_000
_GAMES_FOR_PENALTY = 100
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Rivals:
    """The strategies in every seat but the learner's."""

    configuration: Configuration
    """It has `random`, which is never asked, in the learner's seat."""
    learner: int
    workspace_root: Location

    def seats(self) -> StateSeats:
        """Gives built-in strategies compiled, and plug-ins as `parlour.table` runs them."""
        own = self.configuration
        if own.may_wait:
            keep_seated(own, workspace_at(self.workspace_root))
        return Bots(own) if own.plugins else compile_players(own).seats()


class Episodes:
    """Deals a seed's games in turn, and makes any rivals' moves.

    It is pickled as its rules, its deal and the actions so far, and plays those again.
    """

    def __init__(self, game: str, options: Mapping[str, Any], rivals: Rivals | None) -> None:
        self.game, self.rivals = game, rivals
        self.rules: Rules = simulation_of(game).rules(**options)
        with self._blamed(BadInput):
            self.observer = Observer(dealt(game, self.rules, 0, 0))
        self._seats = rivals and rivals.seats()
        self._state: GameState | None = None
        self._made: list[str] = []
        self._legal: list[str] = []

    def __reduce__(self) -> tuple[Any, ...]:
        so_far = self._state and (self._state.dealt_by, self._made)
        return Episodes, (self.game, self.rules.stated(), self.rivals), so_far

    def __setstate__(self, so_far: tuple[tuple[int, int], Sequence[str]]) -> None:
        self._deal(*so_far[0])
        for move in so_far[1]:
            self.play(move)

    @property
    def state(self) -> GameState:
        if self._state is None:
            raise BadInput("the environment has no game yet. Call reset() first.")
        return self._state

    def action_space(self) -> Discrete[np.int64]:
        return Discrete(len(self.observer.moves))

    def observation_space(self) -> Box[Any]:
        low, high = self.observer.bounds or (-_LARGEST, _LARGEST)
        return Box(low, high, self.observer.shape, np.float32)

    def begin(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Deals game 0 of a seed, or else the next game, passing over any that needs no action."""
        if seed is not None:
            seed, first = whole_number("seed", seed, 0), 0
        elif self._state and self._state.dealt_by:
            seed, first = self._state.dealt_by[0], self._state.dealt_by[1] + 1
        else:
            seed, first = secrets.randbits(62), 0
        if options and "game_index" in options:
            first = whole_number("game_index", options["game_index"], 0)
        for game_index in range(first, first + _MOST_SKIPPED):
            self._deal(seed, game_index)
            if self._legal:
                return
        raise BadInput(f"{_MOST_SKIPPED:,} games in a row were over before the first action.")

    def observation(self, seat: int) -> Observation:
        state = self.state
        try:
            return self.observer.observation(state, seat)
        except GameFault as fault:
            raise self._worded(WorkFailed, fault) from fault.__cause__

    def mask(self, seat: int) -> Mask:
        """Gives a seat's legal actions. Out of turn it has none: the mover's would show a hand."""
        try:
            return self.observer.mask(self._legal if seat == self.state.mover else ())
        except GameFault as fault:
            raise self._worded(WorkFailed, fault) from None

    def play(self, move: str) -> None:
        """Makes a move, and then the rivals'. An illegal one raises `BadInput`."""
        state = self.state
        if not self.allows(move):
            raise BadInput(
                f"the action {self.observer.moves.index(move)}, which is {quoted(move)}, is not "
                "legal now. Choose one at which the action mask is 1."
            )
        self._made.append(move)
        self._make(state, move)
        self._go_on(state)

    def allows(self, move: str) -> bool:
        return move in self._legal

    @cached_property
    def penalty(self) -> float:
        """The reward for an illegal action: 1 less than the worst payoff in some random games."""
        seats = StateSeats([Player("random", RANDOM)] * self.rules.seat_count)
        table = StateTable(simulation_of(self.game), self.rules, 0, seats)
        games = (table.finished(n, np.zeros(1, np.int64)) for n in range(_GAMES_FOR_PENALTY))
        return float(min(min(state.payoffs()) for state in games)) - 1

    def told(self) -> str:
        """Gives the game so far in words: as the learner sees it, or with no rivals all of it."""
        person = self.rivals.learner if self.rivals else None
        names = [YOU if n == person else f"Seat {n}" for n in range(self.rules.seat_count)]
        words = simulation_of(self.game).words(self.rules, names, person)
        words.repeats_own_moves = True
        again = dealt(self.game, self.rules, *self.state.dealt_by or (0, 0))
        people = [] if person is None else [person]
        again.take_seats([Player(name, RANDOM) for name in names], people)
        events = list(again.opening)
        for _, move in self.state.history:
            events += again.play(move)
        seen = (each for each in events if person is None or each.get("seen_by", person) == person)
        return "\n".join(line.text for event in seen for line in words.tell(event))

    def _deal(self, seed: int, game_index: int) -> None:
        self._state, self._made = dealt(self.game, self.rules, seed, game_index), []
        if self._seats:
            self._seats.begin(self._state)
        self._go_on(self._state)

    def _go_on(self, state: GameState) -> None:
        """Lets the rivals move and signal until an action is wanted, or the game is over."""
        self._legal = []
        if self.rivals and self._seats:
            with self._blamed(WorkFailed):
                while state.mover not in (None, self.rivals.learner):
                    self._make(state, self._seats.move_in(state))
            if isinstance(self._seats, Bots):
                self._seats.signals_in(state)
            else:
                state.listen(self._seats)
        if state.mover is not None:
            self._legal = state.legal_moves()
            if not self._legal:
                raise self._worded(WorkFailed, stuck(state))

    def _make(self, state: GameState, move: str) -> None:
        if len(state.history) >= MOST_MOVES:
            raise self._worded(WorkFailed, stuck(state))
        seat = state.mover or 0
        state.make_move(move)
        state.history.append((seat, move))

    @contextmanager
    def _blamed(self, kind: type[Exception]) -> Iterator[None]:
        try:
            yield
        except GameFault as fault:
            raise self._worded(kind, fault) from fault.__cause__

    def _worded(self, kind: type[Exception], fault: GameFault) -> Exception:
        return kind(f"{simulation_of(self.game).written or self.game} {fault}.")


def whole_tables(written: str, keys: Mapping[str, Any]) -> Episodes:
    """Gives a game's episodes with an action wanted of every seat."""
    game = game_name(written)
    return Episodes(game, _rules(written, game, keys).stated(), None)


def among_rivals(
    written: str, keys: Mapping[str, Any], rivals: Any, seat: int, workspace: Workspace
) -> Episodes:
    """Gives a game's episodes for one seat. `rivals` is a strategy, or one for each other seat."""
    game, keys = game_name(written), by_name(keys)
    simulation = simulation_of(game)
    named = simulation.default_strategy if rivals is None else rivals
    bots = list(named) if is_list(named) else seats_in(named)
    if bots[1:] and "players" in simulation.rules.model_fields:
        keys = {"players": len(bots) + 1, **keys}
    rules = _rules(written, game, keys)
    others = rules.seat_count - 1
    if len(bots) != others and (len(bots) != 1 or (rivals is not None and not others)):
        raise BadInput(f"rivals names {len(bots)}, and the game has {others} other seats.")
    bots = bots * others if len(bots) == 1 else bots
    seat = whole_number("seat", seat, 0, others)
    bots.insert(seat, "random")
    seated = Rivals(seated_now(game, rules, bots, {}, workspace.root), seat, workspace.root)
    return Episodes(game, rules.stated(), seated)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise BadInput(f'render_mode is "ansi" or None, got {quoted(mode)}.')
    return mode


def _rules(written: str, game: str, keys: Mapping[str, Any]) -> Rules:
    model, keys = simulation_of(game).rules, by_name(keys)
    if "seed" in keys:
        raise BadInput("an environment takes its seed when it is reset: env.reset(seed=7).")
    check_keys(written, keys, list(model.model_fields))
    rules: Rules = rules_for(written, model, keys)
    return rules
