"""A `[[simulate]]` block."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted, unknown
from parlour.games.contract import Rules, simulation_of
from parlour.games.layout_games import LayoutSimulation
from parlour.tasks import Block, Configuration, SeatChoice, players, table_label
from parlour.tasks.keys import Lineup, Roster, allowed, axis, count_of, duration, is_list, limit
from parlour.tasks.keys import notable, plain_name, positive_number, product_of, whole_number
from parlour.tasks.simulation.budget import GamesBudget
from parlour.tasks.simulation.request import GamesRequest
from parlour.tasks.simulation.seating import Play, named_solves

BUDGET_KEYS = ("games", "keep_games", "precision", "time_limit")


class SimulateBlock(Block):
    """Plays each combination of rules, strategies and seed."""

    key = "simulate"

    def __init__(
        self, game: str, keys: Mapping[str, Any], folder: Path, roster: Roster | None = None
    ) -> None:
        """Given a `roster`, it uses the plug-ins that that has read."""
        roster = roster or Roster(game, folder)
        self.game, self._roster = roster.game, roster
        self.simulation = roster.simulation
        self.lineups = roster.lineups(keys)
        options = self.simulation.rules.model_fields
        known = [*options, "strategy", "seats", "seed", *BUDGET_KEYS]
        refuse_unknown_keys(keys, known, self.lineups)
        self.axes = {key: axis(key, keys[key]) for key in options if key in keys}
        self.seeds = axis("seed", keys.get("seed", 0))
        self.budget = games_budget(keys)

    @property
    def count(self) -> int:
        return sum(lineup.count for lineup in self.lineups) * count_of(self.axes) * len(self.seeds)

    def goals(self) -> Iterator[Play]:
        return map(Play, self.requests())

    def requests(self) -> Iterator[GamesRequest]:
        seeds = [whole_number("seed", seed, 0) for seed in self.seeds]
        # Every value is checked before the first configuration is made, so that errors come fast.
        checked = [(lineup, self._rules_for(lineup)) for lineup in self.lineups]
        seated = [
            (variants, {n: list(lineup.tables(n)) for n in {r.seat_count for r in variants}})
            for lineup, variants in checked
        ]
        for variants, tables in seated:
            for rules in variants:
                for each in configurations_of(self.game, rules, tables[rules.seat_count], seeds):
                    yield GamesRequest(each, self.budget)

    def _rules_for(self, lineup: Lineup) -> list[Rules]:
        model, seats = self.simulation.rules, len(lineup.entrants)
        implied = {"players": seats} if lineup.by_seat and "players" in model.model_fields else {}
        if implied and seats < (limit(model.model_fields["players"], "ge") or 1):
            table = quoted("+".join(entrant.name for entrant in lineup.entrants))
            raise BadInput(
                f"the table {table} is too small: {self.game} takes "
                f"{allowed(model.model_fields['players'])} players, got {seats}. "
                "A plus joins seats, and a comma starts another table."
            )
        variants = [self._roster.rules(implied | given) for given in product_of(self.axes)]
        for rules in variants:
            if lineup.by_seat and rules.seat_count != seats:
                has = "players is" if implied else f"{self.game} has"
                raise BadInput(f"seats names {seats} players, but {has} {rules.seat_count}.")
            self._roster.refuse_unsolvable(lineup, rules)
        return variants


def configuration_of(
    game: str, rules: Rules, seats: tuple[SeatChoice, ...], seed: int, *, vets: bool = True
) -> Configuration:
    """Unless it `vets` the plug-ins here and now, that is left to the caller."""
    return next(configurations_of(game, rules, [seats], [seed], vets=vets))


def configurations_of(
    game: str,
    rules: Rules,
    tables: Sequence[tuple[SeatChoice, ...]],
    seeds: Sequence[int],
    *,
    vets: bool = True,
) -> Iterator[Configuration]:
    """Gives one for each table and seed, and checks only once what they have in common."""
    if isinstance(simulation := simulation_of(game), LayoutSimulation):
        simulation.round_of(rules)  # Refuses those that are too large, or are no game.
    distinct = {seat.name: seat for seats in tables for seat in seats}
    players.refuse_unfit(game, rules, distinct.values())
    if vets:
        distinct = {name: players.vetted(game, rules, seat) for name, seat in distinct.items()}
    options, of_rules = rules.stated(), notable(rules)
    for seats in tables:
        names = [seat.name for seat in seats]
        unseeded = Configuration(
            kind="simulate",
            game=game,
            options=options,
            seats=tuple([distinct[name] for name in names]) if vets else seats,
            seed=0,
            code_revision=simulation.revision,
            label=" ".join([table_label(names), *of_rules]),
        )
        named_solves(unseeded)  # Refuses keys that no solve takes.
        yield from unseeded.with_seeds(seeds)


def refuse_unknown_keys(
    keys: Mapping[str, Any], known: Sequence[str], lineups: Sequence[Lineup]
) -> None:
    entrants = [entrant for lineup in lineups for entrant in lineup.entrants]
    for key in keys:
        if key in known or key.startswith("strategy."):
            continue
        for entrant in entrants:
            if key in entrant.keys:
                raise BadInput(
                    f"{key} is a parameter of {entrant.name}. Write strategy.{key}=..., or in "
                    f"a sweep file strategy = {{ name = {quoted(entrant.name)}, {key} = ... }}."
                )
        raise unknown("key", key, known)


def games_budget(keys: Mapping[str, Any]) -> GamesBudget:
    for key in BUDGET_KEYS:
        if is_list(keys.get(key)):
            raise BadInput(f"{key} is a budget and cannot be a list, got {quoted(keys[key])}.")
    given: dict[str, Any] = {}
    if "precision" in keys:
        given.update(games=None, precision=positive_number("precision", keys["precision"]))
    if "games" in keys:
        endless = plain_name(keys["games"]) == "unlimited"
        given["games"] = None if endless else whole_number("games", keys["games"], 1)
    if "keep_games" in keys:
        given["keep_games"] = whole_number("keep_games", keys["keep_games"], 0)
    if "time_limit" in keys:
        given["time_limit"] = duration("time_limit", keys["time_limit"])
    return GamesBudget(**given)
