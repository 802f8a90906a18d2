"""A game's simulations with their seeds pooled, and the keys in which they differ."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parlour.base import Estimate, is_number, spelled
from parlour.games.contract import Figure, simulation_of
from parlour.results.selection import shown_sql
from parlour.tasks import estimate, rules_in_label, table_label
from parlour.warehouse import Connection, literal, named_rows

STRATEGY, SEED = "strategy", "seed"
_SETTINGS = re.compile(r"\(([^()]*=[^()]*)\)$")


@dataclass(eq=False)
class Pooled:
    """One table under one set of rules."""

    game: str
    seats: Sequence[str]
    rules: str
    """In words, without the seed."""
    values: Mapping[str, Any]
    """By key: the table as `strategy`, each rule, and each parameter as `strategy.reach`."""
    named: Collection[str]
    """The keys that its label names. The others are at defaults, which may depend on those."""
    seeds: dict[int, str] = field(default_factory=dict)
    """Each one's `config_id`."""
    histograms: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    games: int = 0

    @property
    def name(self) -> str:
        return table_label(self.seats)

    def estimate(self, figure: Figure) -> Estimate:
        return estimate(figure, self.histograms[figure.metric])


def read_pooled(
    connection: Connection, game: str, config_ids: Sequence[str] | None, *, by_seed: bool = False
) -> list[Pooled]:
    """Of these configurations, or of all that are current. `by_seed`, the seed is one more key."""
    shown = f"""
        FROM ({shown_sql("configs", config_ids)})
        WHERE kind = 'simulate' AND game = {literal(game)} AND games > 0
    """
    pooled: dict[object, Pooled] = {}
    by_id = {}
    columns = "config_id, label, seats, seed, params, games"
    for row in named_rows(connection, f"SELECT {columns} {shown} ORDER BY position"):
        rules = re.sub(r" ?\bseed=\d+$", "", rules_in_label(row["label"], row["seats"]))
        key = (*row["seats"], rules, by_seed and row["seed"])
        if key not in pooled:
            pooled[key] = _described(game, row, rules, by_seed=by_seed)
        if row["seed"] not in pooled[key].seeds:  # Else it has the same deals as an earlier one.
            own = by_id[row["config_id"]] = pooled[key]
            own.seeds[row["seed"]], own.games = row["config_id"], own.games + row["games"]
    metrics = ", ".join(literal(figure.metric) for figure in simulation_of(game).figures)
    counts = connection.sql(f"""
        SELECT config_id, metric, list(value), list(games) FROM histograms
        WHERE metric IN ({metrics}) AND config_id IN (SELECT config_id {shown}) GROUP BY ALL
    """)
    for config_id, metric, values, games in counts.fetchall():
        if config_id in by_id:
            by_id[config_id].histograms[metric].update(dict(zip(values, games, strict=True)))
    return list(pooled.values())


def _described(game: str, row: Mapping[str, Any], rules: str, *, by_seed: bool) -> Pooled:
    params, seats = json.loads(row["params"]), row["seats"]
    listed = params.pop("seats", None) or [params.pop(STRATEGY)] * len(seats)
    values = {STRATEGY: table_label(_SETTINGS.sub("", seat) for seat in seats)}
    values |= (
        simulation_of(game).rules.added_later() | params | ({SEED: row[SEED]} if by_seed else {})
    )
    named = {STRATEGY, *re.findall(r"(\w+)=", rules), *[SEED] * by_seed}
    by_key = defaultdict(list)
    for seat, own in zip(seats, listed, strict=True):
        settings = _SETTINGS.search(seat)
        given = dict(re.findall(r"(\w+)=([^,]*)", settings[1] if settings else ""))
        named |= {f"{STRATEGY}.{key}" for key in given}
        for key, value in (given | own).items():
            if key != "name" and value is not None and not isinstance(value, list):
                by_key[f"{STRATEGY}.{key}"].append(value)
    for key, own_values in by_key.items():  # Seats that differ in it have one value together.
        is_shared = len(set(own_values)) == 1
        values[key] = own_values[0] if is_shared else "+".join(map(spelled, own_values))
    return Pooled(game, seats, rules, values, named)


def values_of(results: Iterable[Pooled], key: str) -> list[Any]:
    """Those that it has: numbers in rising order, and anything else as it comes."""
    found = list(dict.fromkeys(each.values[key] for each in results if key in each.values))
    return sorted(found) if all(map(is_number, found)) else found


def swept_keys(results: Sequence[Pooled]) -> list[str]:
    """Those that were given more than one value, the most finely swept first."""
    named = dict.fromkeys(key for each in results for key in each.values if key in each.named)
    counts = {key: len(values_of(results, key)) for key in named}
    return sorted((key for key in named if counts[key] > 1), key=lambda key: -counts[key])


def alike_but_for(results: Sequence[Pooled], *keys: str) -> list[list[Pooled]]:
    """Groups those that differ in these keys alone.

    A default may follow from another key, as a hand's size does from the players. So groups go
    either by values or by what is at its default, whichever joins more.
    """
    others = [key for key in swept_keys(results) if key not in keys]

    def grouped(*, by_default: bool) -> list[list[Pooled]]:
        groups = defaultdict(list)
        for each in (each for each in results if all(key in each.values for key in keys)):
            own = (
                None if by_default and k not in each.named else each.values.get(k) for k in others
            )
            groups[tuple(own)].append(each)
        return list(groups.values())

    return min(grouped(by_default=False), grouped(by_default=True), key=len)
