"""A `[[tournament]]` block: who enters, and the tables at which they meet."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.base import BadInput
from parlour.games.contract import Figure, Rules
from parlour.tasks import Block, Goal, SeatChoice
from parlour.tasks.comparisons import figure_named
from parlour.tasks.keys import Lineup, Roster, axis, count_of, is_list, limit, product_of
from parlour.tasks.keys import whole_number
from parlour.tasks.learning import learning_of
from parlour.tasks.simulation import GamesRequest, Play, configuration_of, games_budget
from parlour.tasks.simulation import refuse_unknown_keys
from parlour.tasks.tournaments.tournament import Tournament

MOST_ENTRANTS = 64
_OWN_KEYS = ("strategy", "seed", "metric", "games", "keep_games", "precision", "time_limit")
_MOST_DEALS = 10_000_000
"""Under a `precision`, unless the block sets `games` or `keep_games`."""


class TournamentBlock(Block):
    """A tournament for each combination of rules and seed.

    Two rivals take turns round the table, and then meet again with their seats swapped.
    """

    key = "tournament"

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        roster = Roster(game, folder)
        self._roster, self._simulation = roster, roster.simulation
        options = self._simulation.rules.model_fields
        self._is_open = "strategy" not in keys
        """Whether every built-in strategy enters that is quick and can play under the rules."""
        slow = self._simulation.slow_strategies
        given = keys.get("strategy", [n for n in self._simulation.strategies() if n not in slow])
        named = list(given) if is_list(given) else [given]
        shared = {key: value for key, value in keys.items() if key.startswith("strategy.")}
        self._lineups = roster.lineups({"strategy": named, **shared})
        refuse_unknown_keys(keys, [*options, *_OWN_KEYS], self._lineups)
        _refuse_twice([each if isinstance(each, str) else repr(each) for each in named])
        if any(lineup.by_seat for lineup in self._lineups):
            raise BadInput("an entrant is one strategy, so it has no +. Name each by itself.")
        self._entrants = sum(lineup.count for lineup in self._lineups)
        _refuse_unless_enough(self._entrants)
        self._axes = {key: axis(key, keys[key]) for key in options if key in keys}
        if self._simulation.rivals and "players" in options:
            self._axes.setdefault("players", [max(2, limit(options["players"], "ge") or 2)])
        self._seeds, self._metric = axis("seed", keys.get("seed", 0)), keys.get("metric")
        budget = games_budget(keys)
        if not budget.keep_games:
            raise BadInput(
                "a tournament is rated on the games that it keeps: keep_games cannot be 0."
            )
        # Standings rest on the games that are kept, since they pair them by deal.
        kept = (
            budget.keep_games if "keep_games" in keys else max(budget.keep_games, budget.games or 0)
        )
        self._budget, self._precision = replace(budget, keep_games=kept), budget.precision
        if self._precision:
            caps = [budget.games, budget.keep_games if "keep_games" in keys else None]
            most = min(filter(None, caps), default=_MOST_DEALS)
            self._budget = replace(budget, games=most, keep_games=most, precision=None)

    @property
    def count(self) -> int:
        tables = self._entrants * (self._entrants - 1 if self._simulation.rivals else 1)
        return tables * count_of(self._axes) * len(self._seeds)

    def goals(self) -> Iterator[Goal]:
        seeds = [whole_number("seed", seed, 0) for seed in self._seeds]
        variants = dict.fromkeys(self._roster.rules(given) for given in product_of(self._axes))
        for tournament in itertools.starmap(self._tournament, itertools.product(variants, seeds)):
            yield tournament
            ready = [each for each in tournament.requests if not each.configuration.may_wait]
            if len(ready) < len(tournament.requests):  # These need not wait for its solves.
                yield from map(Play, ready)

    def _tournament(self, rules: Rules, seed: int) -> Tournament:
        entrants, size = self._entrants_under(rules), rules.seat_count
        tables = {}
        for sides in itertools.permutations(range(len(entrants)), 1 + self._simulation.rivals):
            seats = tuple(entrants[sides[seat % len(sides)]] for seat in range(size))
            configuration = configuration_of(self._roster.game, rules, seats, seed)
            tables[sides] = GamesRequest(configuration, self._budget, is_listed=False)
        return Tournament(self._figure(size), tables, self._precision)

    def _entrants_under(self, rules: Rules) -> list[SeatChoice]:
        lineups = (lineup for lineup in self._lineups if self._may_enter(lineup, rules))
        entrants = [seats[0] for lineup in lineups for seats in lineup.tables(rules.seat_count)]
        _refuse_twice([entrant.name for entrant in entrants])
        _refuse_unless_enough(len(entrants))
        return entrants

    def _may_enter(self, lineup: Lineup, rules: Rules) -> bool:
        """Refuses a named strategy that needs solves which cannot be made, and drops another.

        Nor does an open tournament wait for a training.
        """
        if self._is_open and lineup.entrants[0].strategy.takes_weights:
            return bool(learning_of(self._roster.game).shipped_for(rules))
        try:
            if lineup.entrants[0].strategy.takes_policy_tables:
                self._simulation.solved_rounds(rules)
        except BadInput:
            if self._is_open:
                return False
            raise
        return True

    def _figure(self, seats: int) -> Figure:
        """With several seats each, two rivals are judged by what all of their seats win."""
        main = self._simulation.main_figure
        if self._simulation.rivals and seats > 2 and self._metric is None and main.seat_metric:
            return main
        return figure_named(self._simulation, self._metric)


def _refuse_twice(names: Sequence[str]) -> None:
    for name in (name for name, times in Counter(names).items() if times > 1):
        raise BadInput(f"{name} is entered twice. To vary a strategy, write name(key=value).")


def _refuse_unless_enough(entrants: int) -> None:
    if not 2 <= entrants <= MOST_ENTRANTS:
        raise BadInput(
            f"a tournament takes from 2 to {MOST_ENTRANTS} strategies, got {entrants:,}. "
            "With none named, the built-in ones enter."
        )
