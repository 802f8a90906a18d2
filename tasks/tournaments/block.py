"""A `[[tournament]]` block: who enters, and the tables at which they meet."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted, unknown
from parlour.games.contract import CarriedGame, Figure, Rules
from parlour.tasks import Block, Goal, SeatChoice
from parlour.tasks.comparisons import figure_named
from parlour.tasks.keys import Lineup, Roster, axis, count_of, is_list, limit, plain_name
from parlour.tasks.keys import product_of, whole_number
from parlour.tasks.learning import learning_of
from parlour.tasks.players import TIME_LIMIT, refuse_unfit, trials_of
from parlour.tasks.simulation import games_budget, refuse_unknown_keys
from parlour.tasks.tournaments.entrants import Entrants, refuse_twice
from parlour.tasks.tournaments.seating import Seating, is_amount
from parlour.tasks.tournaments.tournament import TablesWithoutSolves, Tournament

MOST_ENTRANTS = 64
_OWN_KEYS = (
    "strategy", "against", "tables", "on_error", "seed", "metric", "games", "keep_games",
    "precision", "time_limit",
)  # fmt: skip
_MOST_DEALS = 10_000_000
"""Under a `precision`, unless the block sets `games` or `keep_games`."""


class TournamentBlock(Block):
    """A tournament for each combination of rules and seed.

    Two rivals take turns round the table, and then meet again with their seats swapped. At mixed
    tables each seat has an entrant of its own.
    """

    key = "tournament"

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        roster = Roster(game, folder)
        self._roster, self._simulation = roster, roster.simulation
        options = self._simulation.rules.model_fields
        self._read_budget(keys)
        self._read_format(keys)
        self._is_open = "strategy" not in keys
        """Whether every built-in strategy enters that is quick and can play under the rules."""
        slow = self._simulation.slow_strategies
        given = keys.get("strategy", [n for n in self._simulation.strategies() if n not in slow])
        shared = {key: value for key, value in keys.items() if key.startswith("strategy.")}
        self._entrants = Entrants(roster, self._budget.time_limit)
        self._lineups = self._entrants.lineups(given, shared)
        self._against = self._entrants.lineups(keys.get("against", []), {})
        refuse_unknown_keys(keys, [*options, *_OWN_KEYS], self._lineups)
        self._size = sum(lineup.count for lineup in self._lineups)
        self._rivals = sum(lineup.count for lineup in self._against)
        if "against" in keys and not self._rivals:
            raise BadInput(f"against names no rival that can play.{self._reasons({})}")
        self._refuse_unless_enough(self._size + self._rivals, {})
        self._axes = {key: axis(key, keys[key]) for key in options if key in keys}
        if self._simulation.rivals and "players" in options:
            usual = max(3 if self._is_mixed else 2, self._simulation.usual_players or 0)
            self._axes.setdefault("players", [max(usual, limit(options["players"], "ge") or 2)])
        self._seeds, self._metric = axis("seed", keys.get("seed", 0)), keys.get("metric")

    @property
    def count(self) -> int:
        """Mixed tables are counted as pairs, of which there are about as many."""
        opponents = 2 * self._rivals or self._size - 1 if self._simulation.rivals else 1
        return self._size * opponents * count_of(self._axes) * len(self._seeds)

    def goals(self) -> Iterator[Goal]:
        seeds = [whole_number("seed", seed, 0) for seed in self._seeds]
        variants = dict.fromkeys(self._roster.rules(given) for given in product_of(self._axes))
        for tournament in itertools.starmap(self._tournament, itertools.product(variants, seeds)):
            yield tournament
            if any(each.configuration.may_wait for each in tournament.requests):
                yield TablesWithoutSolves(tournament)

    def _read_budget(self, keys: Mapping[str, Any]) -> None:
        budget = replace(games_budget(keys), is_logged=True)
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

    def _read_format(self, keys: Mapping[str, Any]) -> None:
        game, simulation = self._roster.game, self._simulation
        self._is_mixed = _choice(keys, "tables", ["pairs", "mixed"]) == "mixed"
        self._forfeits = _choice(keys, "on_error", ["fail", "forfeit"]) == "forfeit"
        if (self._is_mixed or "against" in keys) and not simulation.rivals:
            key = "tables=mixed" if self._is_mixed else "against"
            raise BadInput(f"{key} is for a game among rivals, and {game} has none.")
        if self._is_mixed and "against" in keys:
            raise BadInput("give either against or tables=mixed, not both.")
        if self._forfeits and not simulation.can_forfeit:
            raise BadInput(f"{game} does not say how a game is lost by forfeit.")

    def _tournament(self, rules: Rules, seed: int) -> Tournament:
        left_out = dict(self._entrants.left_out)
        rivals = self._seats(self._against, rules, left_out, is_open=False)
        entrants = self._seats(self._lineups, rules, left_out, is_open=self._is_open)
        entrants = [each for each in entrants if each not in rivals]
        if self._against and not (entrants and rivals):
            needs = "a gauntlet needs a rival, and an entrant who is no rival."
            raise BadInput(f"{needs}{self._reasons(left_out)}")
        self._refuse_unless_enough(len(entrants) + len(rivals), left_out)
        if self._is_mixed:
            self._refuse_unless_mixable(rules.seat_count, len(entrants), left_out)
            entrants.sort(key=lambda each: each.name)  # So that their order changes no table.
        seating = Seating(
            game=self._roster.game,
            rules=rules,
            seed=seed,
            figure=self._figure(rules.seat_count),
            entrants=[*entrants, *rivals],
            rivals=len(rivals),
            is_mixed=self._is_mixed,
            forfeit_after=self._budget.time_limit if self._forfeits else None,
            words=self._words(rivals),
        )
        return Tournament(seating, self._budget, self._precision, left_out)

    def _seats(
        self, lineups: Sequence[Lineup], rules: Rules, left_out: dict[str, str], *, is_open: bool
    ) -> list[SeatChoice]:
        """Refuses a named strategy that cannot play under the rules, and leaves out any other."""
        seats = []
        for lineup in lineups:
            [entrant] = lineup.entrants
            is_net = is_open and entrant.strategy.takes_weights
            if is_net and not learning_of(self._roster.game).shipped_for(rules):
                continue  # An open tournament waits for no training.
            own = []
            try:
                own = [table[0] for table in lineup.tables(rules.seat_count)]
                self._roster.refuse_unsolvable(lineup, rules)
                refuse_unfit(self._roster.game, rules, own)
                trials_of(self._roster.game, rules, own[0])
            except BadInput as error:
                if entrant.name in self._entrants.found:
                    left_out[entrant.name] = str(error)
                elif not (is_open and own):
                    raise
            else:
                seats += own
        refuse_twice([seat.name for seat in seats])
        return seats

    def _words(self, rivals: Sequence[SeatChoice]) -> list[str]:
        against = ",".join(sorted(re.sub(r"@[0-9a-f]{6}", "", each.name) for each in rivals))
        time_limit = self._budget.time_limit
        return [
            *[f"against={against}"] * bool(rivals),
            *["tables=mixed"] * self._is_mixed,
            *["on_error=forfeit"] * self._forfeits,
            *[f"time_limit={time_limit:g}s"] * (self._forfeits and time_limit != TIME_LIMIT),
        ]

    def _figure(self, seats: int) -> Figure:
        """With several seats each, two rivals are judged by what all of their seats win."""
        main = self._simulation.main_figure
        if self._simulation.rivals and seats > 2 and self._metric is None and main.seat_metric:
            return main
        figure = figure_named(self._simulation, self._metric)
        if self._is_mixed and not (figure.seat_metric or figure.is_payoff):
            # With a strategy in one seat, a carried game's mean payoff is that of the first seat.
            is_carried = isinstance(self._roster.game, CarriedGame)
            if is_amount(figure) and (is_carried or figure.name == self._simulation.compared_by):
                return replace(figure, is_payoff=True)
            raise BadInput(
                f"mixed tables are rated by who has won or by payoffs, and not by {figure.name}."
            )
        return figure

    def _refuse_unless_enough(self, entrants: int, left_out: Mapping[str, str]) -> None:
        if not 2 <= entrants <= MOST_ENTRANTS:
            raise BadInput(
                f"a tournament takes from 2 to {MOST_ENTRANTS} strategies, got {entrants:,}."
                + (self._reasons(left_out) or " With none named, the built-in ones enter.")
            )

    def _refuse_unless_mixable(
        self, seats: int, entrants: int, left_out: Mapping[str, str]
    ) -> None:
        if seats < 3:
            raise BadInput(f"tables=mixed needs at least 3 players, got {seats}.")
        if entrants < seats:
            raise BadInput(
                f"tables=mixed needs an entrant for each of {seats} seats, got {entrants}."
                + self._reasons(left_out)
            )

    def _reasons(self, left_out: Mapping[str, str]) -> str:
        reasons = {**self._entrants.left_out, **left_out}
        return "".join(f"\n{name} is left out: {why}" for name, why in reasons.items())


def _choice(keys: Mapping[str, Any], key: str, choices: Sequence[str]) -> str:
    """Gives the value of a key, which is the first of its choices by default."""
    if is_list(value := keys.get(key, choices[0])):
        raise BadInput(f"{key} takes one value, got {quoted(value)}. Write a block for each.")
    if plain_name(value) not in choices:
        raise unknown(f"value of {key}", value, choices)
    return plain_name(value)
