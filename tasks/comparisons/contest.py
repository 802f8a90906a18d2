"""Strategies set side by side under the same rules and deals, for `compare` and `tune`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from parlour.base import BadInput, unknown
from parlour.games.contract import Figure, Simulation
from parlour.tasks import refuse_too_many
from parlour.tasks.keys import Roster, as_table, axis, by_name, count_of, game_name, plain_name
from parlour.tasks.keys import product_of, seats_in, validated
from parlour.tasks.simulation import GamesRequest, SimulateBlock

Written = str | Mapping[str, Any]
"""A strategy as a user gives it."""
Pair = tuple[GamesRequest, GamesRequest]


class Contest:
    """Seats contenders under the same rules.

    Where seats are rivals, a contender takes seat 0 and `against` fills the others.
    """

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path = Path()) -> None:
        self.game = game_name(game)
        self.roster = Roster(game, folder)
        self.keys = by_name(keys)
        self.rivals = self.roster.simulation.rivals
        for key in ("strategy", "seats", "precision", "keep_games"):
            if key in self.keys:
                hint = (
                    " Name the opponents with against=." if self.rivals and key == "seats" else ""
                )
                raise BadInput(f"{key} cannot be set when strategies are compared or tuned.{hint}")
        if plain_name(self.keys.get("games")) == "unlimited":
            raise BadInput("games must be a number when strategies are compared or tuned.")
        self.against = self.keys.pop("against", None) if self.rivals else None
        self.metric = self.keys.pop("metric", None)
        prefixed = [key for key in self.keys if key.startswith("strategy.")]
        self.parameters = {key.partition(".")[2]: self.keys.pop(key) for key in prefixed}
        self.figure = figure_named(self.roster.simulation, self.metric)

    def pairs(self, a: Written, b: Written) -> list[Pair]:
        """The configurations to compare, two by two.

        A `strategy.` axis moves together for both, or for the one that has the parameter.
        """
        sizes = {len(seats_in(a)), len(seats_in(b))}
        if len(sizes) > 1 and (self.rivals or 1 not in sizes):
            raise BadInput("A and B must be two strategies, or two tables of the same size.")
        if len(sizes) > 1:
            self.keys.setdefault("players", max(sizes))
        known = [self.parameters_of(a), self.parameters_of(b)]
        for key in self.parameters.keys() - {*known[0], *known[1]}:
            raise unknown("strategy parameter", key, {**known[0], **known[1]})
        axes = {key: axis(key, value) for key, value in self.parameters.items()}
        refuse_too_many(2 * count_of(axes))
        pairs: dict[tuple[str, str], Pair] = {}
        for values in product_of(axes):
            first, second = (
                self.requests(side, {key: values[key] for key in values if key in own}, a)
                for side, own in zip((a, b), known, strict=True)
            )
            if len(first) != len(second):
                raise BadInput("A and B can have no axes inside them. Write strategy.NAME=a,b.")
            for one, other in zip(first, second, strict=True):
                pairs[one.configuration.config_id, other.configuration.config_id] = (one, other)
            refuse_too_many(2 * len(pairs))
        if all(one == other for one, other in pairs):
            raise BadInput(
                "A and B are the same strategy. To vary one, write it as name(key=value)."
            )
        return list(pairs.values())

    def requests(
        self, contender: Written, values: Mapping[str, Any], usual_rival: Written, **changed: Any
    ) -> list[GamesRequest]:
        """A request for each combination of the rules, in the same order for every contender."""
        keys = {**self.keys, **changed}
        if _is_table(contender):
            shared = {f"strategy.{key}": value for key, value in values.items()}
            blocks = [{**keys, **shared, "seats": contender}]
        elif self.rivals:
            seats = [{**as_table(contender), **values}]
            rival = self.against or usual_rival
            blocks = [
                {**keys, "players": players, "seats": [seats + [rival] * (players - 1)]}
                for players in self._table_sizes()
            ]
        else:
            blocks = [{**keys, "strategy": {**as_table(contender), **values}}]
        read = [SimulateBlock(self.game, keys, self.roster.folder, self.roster) for keys in blocks]
        refuse_too_many(sum(block.count for block in read))
        return list({each.key: each for block in read for each in block.requests()}.values())

    @property
    def caveat(self) -> str | None:
        """A warning, if the figure that was asked for does not judge the contender's seat alone."""
        simulation = self.roster.simulation
        usual = simulation.compared_figure
        if not self.rivals or self.figure is usual or self.figure is not simulation.main_figure:
            return None
        return (
            f"{self.figure.name} counts every seat that a strategy holds, which favours one that "
            f"also fills the other seats. {usual.name} judges the first seat alone."
        )

    def parameters_of(self, contender: Written) -> dict[str, Any]:
        seats = seats_in(contender)
        strategies = (self.roster.entrant(seat).strategy for seat in seats)
        return {key: each for strategy in strategies for key, each in strategy.parameters.items()}

    def _table_sizes(self) -> list[int]:
        model = self.roster.simulation.rules
        sizes = axis("players", self.keys.get("players", model().seat_count))
        return [validated(self.game, model, {"players": size}).seat_count for size in sizes]


def figure_named(simulation: Simulation[Any], metric: object) -> Figure:
    """The figure that `metric=` picks, or else the one that strategies are compared by."""
    if metric is None:
        return simulation.compared_figure
    means = {figure.metric: figure for figure in simulation.figures if not figure.within}
    named = {figure.name: figure for figure in simulation.figures}
    if figure := {**means, **named}.get(plain_name(metric)):
        return figure
    raise unknown("metric", metric, named)


def _is_table(contender: Written) -> bool:
    return len(seats_in(contender)) > 1
