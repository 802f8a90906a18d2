"""A configuration: all that decides a result, and nothing about how much of it is wanted."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from parlour.base import digest
from parlour.tasks.plugins import Plugin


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

    @property
    def params(self) -> dict[str, Any]:
        source = {"plugin_id": self.plugin.plugin_id} if self.plugin else {}
        stated = {key: v for key, v in self.parameters.items() if key not in self.unstated}
        return {"name": self.strategy, **source, **stated}


@dataclass(frozen=True, kw_only=True)
class Configuration:
    kind: Literal["simulate", "solve"]
    game: str
    options: Mapping[str, Any]
    """The rules as `Rules.stated` gives them, and for a solve its algorithm."""
    seats: tuple[SeatChoice, ...] = ()
    seed: int
    code_revision: int
    label: str = field(compare=False)

    @cached_property
    def config_id(self) -> str:
        """The hash that stored results are found by. What goes into it must never change."""
        params = json.dumps(self.params, sort_keys=True)
        return digest(self.kind, self.game, params, self.seed, self.code_revision)

    def __hash__(self) -> int:
        return hash(self.config_id)

    @property
    def params(self) -> dict[str, Any]:
        """The configuration in the shape of a sweep file's block."""
        if not self.seats:
            return dict(self.options)
        if self.is_mixed:
            return {**self.options, "seats": [seat.params for seat in self.seats]}
        return {**self.options, "strategy": self.seats[0].params}

    @property
    def is_mixed(self) -> bool:
        return any(seat != self.seats[0] for seat in self.seats)

    @property
    def plugins(self) -> list[Plugin]:
        found = {seat.plugin.plugin_id: seat.plugin for seat in self.seats if seat.plugin}
        return list(found.values())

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
            seats.append(SeatChoice(params.pop("name"), params, name, plugin))
        same = {key: row[key] for key in ("kind", "game", "seed", "code_revision", "label")}
        return cls(options=options, seats=tuple(seats), **same)
