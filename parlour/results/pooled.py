"""A game's simulations with their seeds pooled, and the keys in which they differ."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parlour.base import Estimate, is_number, spelled
from parlour.games.contract import Figure, simulation_of
from parlour.results.selection import shown_sql
from parlour.tasks import SeatChoice, estimate, table_label
from parlour.tasks.simulation import Sample
from parlour.warehouse import Connection, literal, named_rows

STRATEGY, SEED, SOURCE = "strategy", "seed", "source"


@dataclass(eq=False)
class Pooled:
    """One table under one set of rules."""

    game: str
    seats: Sequence[str]
    rules: Mapping[str, Any]
    """The players, and the options that are not at their defaults."""
    values: Mapping[str, Any]
    """By key: the table as `strategy`, each rule, and each parameter as `strategy.reach`."""
    named: Collection[str]
    """The keys that were set. The others are at defaults, which may depend on those."""
    seeds: dict[int, tuple[str, int]] = field(default_factory=dict)
    """Each seed's `config_id`, and its number of games."""
    histograms: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    exact: dict[str, dict[int, float]] = field(default_factory=dict)
    """For each metric that has been worked out without playing, the chance of each value."""

    @property
    def name(self) -> str:
        return table_label(self.seats)

    @property
    def games(self) -> int:
        return sum(games for _, games in self.seeds.values())

    def estimate(self, figure: Figure) -> Estimate:
        return estimate(figure, self.histograms[figure.metric])

    def sample(self, figure: Figure) -> Sample:
        return Sample(self.histograms[figure.metric], self.exact.get(figure.metric, {}), self.seeds)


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
    columns = "config_id, seats, seed, params, games"
    for row in named_rows(connection, f"SELECT {columns} {shown} ORDER BY position"):
        new = described(game, row, by_seed=by_seed)
        own = pooled.setdefault((*new.seats, repr(new.rules), by_seed and row[SEED]), new)
        if row[SEED] not in own.seeds:  # Else it has the same deals as an earlier one.
            by_id[row["config_id"]], own.seeds[row[SEED]] = own, (row["config_id"], row["games"])
    simulation = simulation_of(game)
    metrics = {name for each in simulation.figures for name in (each.metric, each.seat_metric)}

    def by_value(view: str, column: str) -> Iterator[tuple[Pooled, str, dict[int, Any]]]:
        rows = connection.sql(f"""
            SELECT config_id, metric, list(value), list({column}) FROM {view}
            WHERE metric IN ({", ".join(map(literal, metrics))})
                AND config_id IN (SELECT config_id {shown})
            GROUP BY ALL
        """)
        for config_id, metric, values, amounts in rows.fetchall():
            if config_id in by_id:
                yield by_id[config_id], metric, dict(zip(values, amounts, strict=True))

    for own, metric, games in by_value("histograms", "games"):
        own.histograms[metric].update(games)
    if simulation.has_exact:
        for own, metric, chances in by_value("exact_distributions", "probability"):
            own.exact[metric] = chances
    return list(pooled.values())


def described(game: str, row: Mapping[str, Any], *, by_seed: bool) -> Pooled:
    """Gives the table and the rules in a row of `configs`, with no games yet."""
    options, names = json.loads(row["params"]), row["seats"]
    listed = options.pop("seats", None) or [options.pop(STRATEGY)] * len(names)
    seats = [
        SeatChoice(own["name"], _parameters(own), name)
        for name, own in zip(names, listed, strict=True)
    ]
    carried = options.pop("game") if isinstance(options.get("game"), dict) else {}
    model = simulation_of(game).rules
    rules = model.model_construct(**options).notable()  # Today's rules may refuse earlier ones.
    if "plugin_id" in carried:  # Two files of one name are two games.
        rules[SOURCE] = options[SOURCE] = carried["plugin_id"][:6]
    table = table_label(seat.plain_name for seat in seats)
    values = {STRATEGY: table} | model.added_later() | options
    values |= {SEED: row[SEED]} if by_seed else {}
    changed = (f"{STRATEGY}.{key}" for seat in seats for key in seat.changed)
    by_key = defaultdict(list)
    for seat in seats:
        for key, value in seat.parameters.items():
            by_key[f"{STRATEGY}.{key}"].append(value)
    for key, own_values in by_key.items():  # Seats that differ in it have one value together.
        is_shared = len(set(own_values)) == 1
        values[key] = own_values[0] if is_shared else "+".join(map(spelled, own_values))
    return Pooled(game, names, rules, values, {STRATEGY, *rules, *changed, *[SEED] * by_seed})


def _parameters(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Gives a stored seat's parameters, among which is the training whose weights it plays."""
    found = {k: v for k, v in stored.items() if k != "name" and not isinstance(v, list | None)}
    if isinstance(weights := found.get("weights"), str):
        found["training"] = weights.partition(":")[0]
    return found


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


def settings_with(
    results: Sequence[Pooled], key: str, *along: str
) -> tuple[list[Any], list[dict[Any, Pooled]]]:
    """Gives the most values of a key that share a setting of the rest, and each such setting.

    The keys `along` change with it, and are no part of the rest.
    """
    groups = [{r.values[key]: r for r in own} for own in alike_but_for(results, key, *along)]
    values = values_of(max(groups, key=len).values(), key)
    return values, [group for group in groups if group.keys() >= set(values)]
