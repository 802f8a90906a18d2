"""A `[[train]]` block."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from parlour.base import BadInput, unknown
from parlour.games.contract import Rules
from parlour.tasks import Block, SeatChoice, players
from parlour.tasks.keys import Roster, axis, count_of, product_of, whole_number
from parlour.tasks.learning import TrainingBudget, TrainRequest, learning_of, training_of
from parlour.tasks.learning import usual_budget
from parlour.tasks.simulation import Play, games_budget


class TrainBlock(Block):
    """A training for each combination of rules, opponent and seed."""

    key = "train"

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        self._roster = roster = Roster(game, folder)
        learning_of(roster.game)
        options = roster.simulation.rules.model_fields
        known = [*options, "against", "games", "seed", "time_limit"]
        for key in (key for key in keys if key not in known):
            raise unknown("key", key, known)
        self._axes = {key: axis(key, keys[key]) for key in options if key in keys}
        self._seeds = axis("seed", keys.get("seed", 0))
        self._rivals = roster.lineups({"strategy": keys["against"]}) if "against" in keys else []
        if any(lineup.by_seat for lineup in self._rivals):
            raise BadInput("against takes one strategy, so it has no +. Commas name several.")
        self._budget, self._has_games = games_budget(keys), "games" in keys

    @property
    def count(self) -> int:
        rivals = sum(lineup.count for lineup in self._rivals) or 1
        return count_of(self._axes) * rivals * len(self._seeds)

    def goals(self) -> Iterator[Play]:
        seeds = [whole_number("seed", seed, 0) for seed in self._seeds]
        game, for_all_tables = self._roster.game, "players" not in self._axes
        for rules in [self._roster.rules(given) for given in product_of(self._axes)]:
            for rival, seed in itertools.product(self._rivals_under(rules), seeds):
                training = training_of(game, rules, rival, seed, for_all_tables=for_all_tables)
                games = (self._budget if self._has_games else usual_budget(training)).games
                yield Play(TrainRequest(training, TrainingBudget(games, self._budget.time_limit)))

    def _rivals_under(self, rules: Rules) -> list[SeatChoice | None]:
        for lineup in self._rivals:
            self._roster.refuse_unsolvable(lineup, rules)
        tables = (table for lineup in self._rivals for table in lineup.tables(rules.seat_count))
        rivals = [table[0] for table in tables]
        for rival in rivals:
            players.refuse_unless_ruled(self._roster.game, rival, "a training")
        return [*(players.vetted(self._roster.game, rules, rival) for rival in rivals)] or [None]
