"""A configuration: all that decides a result, and nothing about how much of it is wanted."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from parlour.base import digest
from parlour.games.contract import CarriedGame, Rules, simulation_of
from parlour.tasks.plugins import DataFile, GameFile, Plugin, carried_game

PLAYTEST, PLAYTEST_OF_SKILL = "playtest", "playtest_skill"
"""The kinds of a playtest's two tables, which measure other things than a simulation does."""


@dataclass(frozen=True)
class SeatChoice:
    """The strategy that a configuration puts in one seat."""

    strategy: str
    """A built-in's name, or `file.py:name`."""
    parameters: Mapping[str, Any]
    """With defaults filled in."""
    name: str
    """The strategy with whatever tells it from its defaults: `simple(reach=4)`."""
    plugin: Plugin | None = None
    unstated: frozenset[str] = frozenset()
    """The parameters that `params` leaves out, being added later and at their defaults."""
    policies: tuple[str, ...] | None = None
    """If it plays solved policies, the version of each: none until they have been chosen."""
    weights: str | None = None
    """If it plays trained weights, their version. Until they are chosen, it is the beginning of
    the id of the training that was named, or else empty."""
    pin: str = field(default="", compare=False)
    """The mark of the policies or weights that it was asked to play, as in `learned@482ae0`."""

    @property
    def weights_key(self) -> str:
        """What its weights are kept under, on a worker."""
        return f"weights-{self.weights}"

    @property
    def policy_tables_key(self) -> str:
        """What its `PolicyTables` are kept under, on a worker."""
        return f"policies-{digest(self.policies)}"

    @property
    def solve_keys(self) -> Mapping[str, Any]:
        """Those of the solve that it names, if it plays by nothing else, and not by the best."""
        only_solves = self.policies is not None and self.weights is None and not self.plugin
        return self.parameters if only_solves else {}

    def with_policies(self, versions: Sequence[str]) -> SeatChoice:
        """Seats the versions of some solves. With none, it is a seat that plays no solve."""
        return replace(self, policies=tuple(versions) or None)._marked()

    def with_weights(self, version: str) -> SeatChoice:
        return replace(self, weights=version)._marked()

    def _marked(self) -> SeatChoice:
        """Gives its name a mark for what it plays, as a plug-in's has for its source."""
        if self.plugin or self.pin:
            return self
        marked = f"{self.strategy}@{mark_of(self.policies, self.weights)}"
        return replace(self, name=unmarked(self.name).replace(self.strategy, marked, 1))

    @property
    def changed(self) -> list[str]:
        """The parameters that are not at their defaults."""
        settings = self.name.removeprefix(self.plain_name)
        return [key for key in self.parameters if re.search(rf"(^\(|, ){key}=", settings)]

    @property
    def plain_name(self) -> str:
        """Its name with any mark, but with no parameters."""
        return self.strategy + self.name.removeprefix(self.strategy).partition("(")[0]

    @property
    def params(self) -> dict[str, Any]:
        source = {"plugin_id": self.plugin.plugin_id} if self.plugin else {}
        stated = {key: v for key, v in self.parameters.items() if key not in self.unstated}
        policies = {"policies": list(self.policies)} if self.policies else {}
        weights = {"weights": self.weights} if self.weights else {}
        pin = {"pin": self.pin} if self.pin and not (policies or weights) else {}
        return {"name": self.strategy, **source, **stated, **policies, **weights, **pin}


@dataclass(frozen=True, kw_only=True)
class Configuration:
    kind: str
    """The kind of result that it has: simulate, solve, train, exploit, or one of a playtest's."""
    game: str
    """A `CarriedGame` if it is not installed."""
    options: Mapping[str, Any]
    """The rules as `Rules.stated` gives them, and for a solve its algorithm."""
    seats: tuple[SeatChoice, ...] = ()
    seed: int
    code_revision: int
    label: str = field(compare=False)

    @cached_property
    def config_id(self) -> str:
        """The hash that stored results are found by. What goes into it must never change."""
        return self._id_for(json.dumps(self.params, sort_keys=True))

    def _id_for(self, params: str) -> str:
        return digest(self.kind, self.game, params, self.seed, self.code_revision)

    def __hash__(self) -> int:
        return hash(self.config_id)

    @property
    def params(self) -> dict[str, Any]:
        """The configuration in the shape of a sweep file's block."""
        game = {"game": dict(self.game.params)} if isinstance(self.game, CarriedGame) else {}
        if not self.seats:
            return {**game, **self.options}
        if self.is_mixed:
            return {**game, **self.options, "seats": [seat.params for seat in self.seats]}
        return {**game, **self.options, "strategy": self.seats[0].params}

    @property
    def rules(self) -> Rules:
        """The rules of its games. A solve has its own: see `Problem`."""
        rules: Rules = simulation_of(self.game).rules(**self.options)
        return rules

    @property
    def is_mixed(self) -> bool:
        return self.seats[1:] != self.seats[:-1]

    @property
    def rules_label(self) -> str:
        """The label without who sits at the table."""
        return rules_in_label(self.label, [seat.name for seat in self.seats])

    @property
    def plugins(self) -> list[Plugin]:
        """Those of its seats, and its game's file if it has one."""
        found = [seat.plugin for seat in self.seats if seat.plugin]
        found += [self.game.plugin] if isinstance(self.game, GameFile) else []
        return list({plugin.plugin_id: plugin for plugin in found}.values())

    @property
    def data_files(self) -> list[DataFile]:
        return [each for plugin in self.plugins for each in plugin.data]

    @property
    def takes_policies(self) -> bool:
        return any(seat.policies is not None for seat in self.seats)

    @property
    def takes_weights(self) -> bool:
        return any(seat.weights is not None for seat in self.seats)

    @property
    def may_wait(self) -> bool:
        """Whether it has no id until what its seats play has been chosen."""
        return any(seat.policies is not None or seat.weights is not None for seat in self.seats)

    @property
    def counter_key(self) -> str | None:
        """What its counter is kept under on a worker, if it has one that is found by search.

        Such a configuration names the bot in every seat, and the counter takes the first.
        """
        is_searched = self.kind == "exploit" and not self.is_mixed
        has_one = is_searched and simulation_of(self.game).exploiting()
        return f"counter-{self.config_id}" if has_one else None

    @property
    def seated_keys(self) -> list[str]:
        """What the policies, weights and counter that it plays are kept under, on a worker."""
        policies = (seat.policy_tables_key for seat in self.seats if seat.policies)
        weights = (seat.weights_key for seat in self.seats if seat.weights)
        return list(dict.fromkeys([*policies, *weights, *filter(None, [self.counter_key])]))

    def with_policies(self, versions: Callable[[SeatChoice], Sequence[str]]) -> Configuration:
        """Seats the versions of the solves that are given for each seat that has none yet."""
        return self.with_seats(
            [s.with_policies(versions(s)) if s.policies == () else s for s in self.seats]
        )

    def with_weights(self, versions: Mapping[str, str]) -> Configuration:
        """Seats a version of the weights for each training that is named, or for none."""
        return self.with_seats(
            [
                s if s.weights is None or s.pin else s.with_weights(versions[s.weights])
                for s in self.seats
            ]
        )

    def with_seats(self, seats: Sequence[SeatChoice]) -> Configuration:
        old, new = (table_label(seat.name for seat in each) for each in (self.seats, seats))
        return replace(self, seats=tuple(seats), label=self.label.replace(old, new, 1))

    def with_seeds(self, seeds: Iterable[int]) -> Iterator[Configuration]:
        """Gives a copy of one whose seed is 0 for each seed. Their `params` are written once."""
        params = json.dumps(self.params, sort_keys=True)
        for seed in seeds:
            copy = Configuration(
                kind=self.kind,
                game=self.game,
                options=self.options,
                seats=self.seats,
                seed=seed,
                code_revision=self.code_revision,
                label=f"{self.label} seed={seed}" if seed else self.label,
            )
            object.__setattr__(copy, "config_id", copy._id_for(params))
            yield copy

    def as_row(self) -> dict[str, Any]:
        """Its row among the stored configurations."""
        strategies = [seat.strategy for seat in self.seats]
        return {
            "config_id": self.config_id,
            "kind": self.kind,
            "game": self.game,
            "label": self.label,
            "strategy": "+".join(strategies if self.is_mixed else strategies[:1]) or None,
            "seats": [seat.name for seat in self.seats],
            "seed": self.seed,
            "params": json.dumps(self.params),
            "code_revision": self.code_revision,
            "plugin_ids": [plugin.plugin_id for plugin in self.plugins],
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any], plugins: Mapping[str, Plugin]) -> Configuration:
        options = json.loads(row["params"])
        listed = options.pop("seats", None) or [options.pop("strategy", {})] * len(row["seats"])
        seats = []
        for name, params in zip(row["seats"], map(dict, listed), strict=True):
            plugin = plugins[params.pop("plugin_id")] if "plugin_id" in params else None
            is_seated = isinstance(params.get("policies"), list)  # A parameter may be named so too.
            policies = tuple(params.pop("policies")) if is_seated else None
            weights = params.pop("weights") if isinstance(params.get("weights"), str) else None
            stored: dict[str, Any] = {"policies": policies, "weights": weights}
            seats.append(SeatChoice(params.pop("name"), params, name, plugin, **stored))
        same = {key: row[key] for key in ("kind", "game", "seed", "code_revision", "label")}
        if isinstance(options.get("game"), dict):
            same["game"] = carried_game(row["game"], options.pop("game"), plugins)
        return cls(options=options, seats=tuple(seats), **same)


def mark_of(policies: Sequence[str] | None, weights: str | None) -> str:
    """Gives the six digits that stand in a seat's name for its policies, its weights, or both."""
    played = [each for each in (list(policies or ()), weights) if each]
    return digest(*played)[:6]


def unmarked(name: str) -> str:
    """Takes the mark of its policies or weights off a seat's name. A plug-in keeps its own."""
    return re.sub(r"^(\w+)@[0-9a-f]{6}", r"\1", name)


def table_label(names: Iterable[str]) -> str:
    runs = [(name, len(list(run))) for name, run in itertools.groupby(names)]
    if len(runs) == 1:
        return runs[0][0]
    return "+".join(f"{count}×{name}" if count > 1 else name for name, count in runs)


def rules_in_label(label: str, names: Iterable[str]) -> str:
    return label.removeprefix(table_label(names)).strip()
