"""Plays a game of OpenSpiel's as an author's `GameState`."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from random import Random
from typing import Any, ClassVar, Self

import pyspiel
from pydantic import Field, create_model, model_validator

from parlour.base import BadInput
from parlour.games.contract import CarriedGame, Game, GameState, Rules
from parlour.games.plain_games.authored import MOST_PLAYERS, TAKEN
from parlour.games.plain_games.descriptions import KINDS, CarriedRules, Description, options_of
from parlour.games.plain_games.simulation import PlainSimulation

_TYPE, _CHANCE, _OVER = (
    pyspiel.GameType,
    int(pyspiel.PlayerId.CHANCE),
    int(pyspiel.PlayerId.TERMINAL),
)
_FOR_PLAYERS = ("players", "num_players", "numPlayers")
_TRIED_AT = (0, 1, 3, 7, 15, 30, 60)
"""The moves of a game before which a redeal is tried. In bridge, one takes nearly a second."""


class _Options(CarriedRules):
    short_name: ClassVar[str]
    parameter_names: ClassVar[Mapping[str, str]]
    """OpenSpiel's name for each option that it has."""

    @model_validator(mode="after")
    def _loads(self) -> Self:
        if (players := _loaded(self).num_players()) != self.seat_count:
            raise ValueError(f"{self.short_name} has {players} players under these rules")
        return self


class _PerfectState(GameState):
    """A game of perfect information. Chance moves as soon as it is its turn."""

    def __init__(self, rules: _Options, rng: Random) -> None:
        self.state = _loaded(rules).new_initial_state()
        self._actions: dict[str, int] | None = None
        self._go_on(rng)

    def legal_moves(self) -> list[str]:
        return list(self._by_name())

    def apply(self, move: str, rng: Random) -> None:
        self.state.apply_action(self._by_name()[move])
        self._actions = None
        self._go_on(rng)

    def view(self, seat: int) -> dict[str, Any]:
        return {"seat": seat, **{key: read(self.state, seat) for key, read in self.readers.items()}}

    readers: ClassVar[Mapping[str, Any]]
    """What reads each part of a view from OpenSpiel's state and a seat."""

    def payoffs(self) -> list[float]:
        return list(self.state.returns())

    def copy(self) -> Self:
        new = object.__new__(type(self))
        vars(new).update(vars(self), state=self.state.clone())
        return new

    def play_at_random(self, rng: Random, most: int) -> int:
        """Goes by the actions' numbers, as to name them takes most of a move's time."""
        state, random, made, self._actions = self.state, rng.random, 0, None
        while made < most and self.mover is not None and (actions := state.legal_actions()):
            state.apply_action(actions[int(random() * len(actions))])
            self._go_on(rng)
            made += 1
        return made

    def _by_name(self) -> dict[str, int]:
        """Actions that OpenSpiel gives the same name are told apart by their numbers."""
        if self._actions is None:
            name_of, mover = self.state.action_to_string, self.mover
            actions = self.state.legal_actions()
            self._actions = {name_of(mover, action): action for action in actions}
            if len(self._actions) < len(actions):
                times = Counter(names := [name_of(mover, action) for action in actions])
                named = zip(names, actions, strict=True)
                self._actions = {f"{n} #{a}" if times[n] > 1 else n: a for n, a in named}
        return self._actions

    def _go_on(self, rng: Random) -> None:
        while (player := self.state.current_player()) == _CHANCE:
            actions, chances = zip(*self.state.chance_outcomes(), strict=True)
            self.state.apply_action(rng.choices(actions, chances)[0])
        self.mover = None if player == _OVER or self.state.is_terminal() else player


class _HiddenState(_PerfectState):
    def redeal(self, seat: int, rng: Random) -> None:
        self.state, self._actions = self.state.resample_from_infostate(seat, rng.random), None


class _OpenSpielSimulation(PlainSimulation):
    @property
    def company(self) -> tuple[str, ...]:  # type: ignore[override]
        return () if self.why_no_redeal(self.rules()) else PlainSimulation.company

    def why_no_redeal(self, rules: Rules) -> str | None:
        return _why_no_redeal(self, rules)

    def _why_a_search_cheats(self, rules: Rules) -> str | None:
        reason = self.why_no_redeal(rules)
        return reason and f"cannot be redealt, as {reason}"


def kinds_of_game() -> dict[str, Any]:
    """Gives the `GameType` of each of OpenSpiel's games, by its name."""
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


def adapted(name: CarriedGame, kind: Any, revision: int) -> Game:
    """Raises `BadInput`, with the reason, for a game that cannot be played here."""
    if kind.dynamics != _TYPE.Dynamics.SEQUENTIAL:
        raise BadInput(f"{name.written} cannot be played, as its players do not take turns.")
    if not kind.default_loadable:
        raise BadInput(f"{name.written} cannot be played, as it needs another game or a file.")
    if kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC:
        raise BadInput(
            f"{name.written} cannot be played, as it draws its own luck, so that a game could not "
            "be played again from its number."
        )
    if kind.action_structs_only:
        raise BadInput(f"{name.written} cannot be played, as it does not list its legal moves.")
    is_open = kind.information == _TYPE.Information.PERFECT_INFORMATION
    parts = {"readers": _readers(kind, is_open=is_open)}
    state_class = type(kind.short_name, (_PerfectState if is_open else _HiddenState,), parts)
    rules = _rules_of(kind)
    rules.__game__ = name
    description = Description(
        written=name.written,
        title=kind.long_name,
        about=f"OpenSpiel's game {kind.short_name}.",
        rivals=rules().seat_count > 1 and kind.utility != _TYPE.Utility.IDENTICAL,
        revision=revision,
        options=options_of(rules),
    )
    return _OpenSpielSimulation(name, description, rules, state_class).as_game()


def _readers(kind: Any, *, is_open: bool) -> dict[str, Any]:
    """The whole state, which would show hidden cards, serves only where nothing is hidden."""
    readers: dict[str, Any] = {}
    if kind.provides_observation_string:
        readers["observation"] = lambda state, seat: state.observation_string(seat)
    elif is_open:
        readers["observation"] = lambda state, _: str(state)
    elif kind.provides_observation_tensor:
        readers["observation"] = lambda state, seat: state.observation_tensor(seat)
    if kind.provides_information_state_string:
        readers["information_state"] = lambda state, seat: state.information_state_string(seat)
    return readers


def _rules_of(kind: Any) -> type[_Options]:
    with _quietly():
        players = pyspiel.load_game(kind.short_name).num_players()
    fields: dict[str, Any] = {"players": (int, Field(players, ge=players, le=players))}
    names = {}
    for name, default in sorted(kind.parameter_specification.items()):
        key = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
        key = f"game_{key}" if key in TAKEN or hasattr(_Options, key) or key[0].isdigit() else key
        if name in _FOR_PLAYERS:
            most = min(kind.max_num_players, MOST_PLAYERS)
            fields[key := "players"] = int, Field(players, ge=kind.min_num_players, le=most)
        elif type(default) in KINDS.values():
            fields[key] = type(default), Field(default, description=f"OpenSpiel's {name}.")
        else:
            continue
        names[key] = name
    fields["players"][1].description = "Players."
    rules = create_model("Options", __base__=_Options, **fields)
    rules.short_name, rules.parameter_names = kind.short_name, names
    return rules


@cache
def _loaded(rules: _Options) -> Any:
    """Gives only the parameters that were changed, since some defaults depend on the others."""
    changed = rules.notable(always=()).items()
    given = {rules.parameter_names[key]: value for key, value in changed}
    try:
        with _quietly():
            return pyspiel.load_game(rules.short_name, given)
    except (RuntimeError, TypeError, ValueError, IndexError) as error:
        raise ValueError(f"OpenSpiel refuses these rules: {_first_line(error)}") from None


@cache
def _why_no_redeal(simulation: PlainSimulation, rules: Rules) -> str | None:
    """Tries it at several points, as some games can be redealt in only a part of the game."""
    kind: Any = simulation.state_class
    if not issubclass(kind, _HiddenState):
        return None
    game = kind(rules, rng := Random(0))
    for turn in range(max(_TRIED_AT) + 1):
        if (seat := game.mover) is None:
            break
        if turn in _TRIED_AT:
            try:
                with _quietly():
                    (other := game.copy()).redeal(seat, rng)
            except RuntimeError as error:
                return f"OpenSpiel cannot draw its hidden parts again ({_first_line(error)})"
            if (other.view(seat), other.legal_moves()) != (game.view(seat), game.legal_moves()):
                return "OpenSpiel's new draw of its hidden parts changes what a player has seen"
        game.apply(rng.choice(game.legal_moves()), rng)
    return None


def _first_line(error: Exception) -> str:
    return re.sub(r"^\S+:\d+ ", "", str(error).strip().partition("\n")[0]).rstrip(".")[:200]


@contextmanager
def _quietly() -> Iterator[None]:
    """Hides what OpenSpiel writes to standard error, as it does each exception that it raises."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
