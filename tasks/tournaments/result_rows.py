"""A tournament's standings as the rows that are stored, and as a race."""

import itertools
import json
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from parlour.base import digest, heading_of
from parlour.games.contract import Figure, simulation_of
from parlour.tasks import Configuration, Race, Rows
from parlour.tasks.keys import titled
from parlour.tasks.tournaments.standings import Standings

Tables = Mapping[tuple[int, ...], Configuration]
"""A table's key is its entrant's number. Among rivals it is two, the first seat's first."""


def names_at(tables: Tables) -> dict[int, str]:
    return {sides[0]: configuration.seats[0].name for sides, configuration in tables.items()}


@dataclass(frozen=True)
class Rated:
    figure: Figure
    tables: Tables
    standings: Standings
    deals: int

    @property
    def tournament_id(self) -> str:
        return digest(self.figure.name, sorted(each.config_id for each in self.tables.values()))

    @property
    def title(self) -> str:
        first = self._first
        rules = ", ".join(filter(None, titled(first.game, first.rules_label, first.options)))
        return f"The tournament of {rules}"

    def rows(self, run_id: str, *, is_cut_short: bool) -> dict[str, Rows]:
        """By kind."""
        shared = {"tournament_id": self.tournament_id, "rated_at": datetime.now(UTC)}
        ranks = [shared | row | {"is_cut_short": is_cut_short} for row in self._ranks()]
        return {
            "head_to_head": [shared | row for row in self._pairs()],
            "standings": ranks,
            "standings_history": [{"run_id": run_id, **row} for row in ranks],
        }

    def race(self, newcomers: Collection[str]) -> Race:
        first, names = self._first, [names_at(self.tables)[n] for n in self.standings.order]
        best, *others = self.standings.order
        # Many looks are counted in deals, though the error comes from batches of them.
        leads = [self.standings.leads[best][n] for n in others]
        in_deals = [each._replace(games=self.deals) for each in leads]
        unit = "Elo" if self._is_elo else f"in {heading_of(self.figure.name)}"
        return Race(
            key=digest("tournament", first.game, first.options, first.seed, self.figure.name),
            title=self.title,
            names=names,
            leads=in_deals,
            lead_in_words=f"{leads[0].in_words} {unit}",
            newcomers=[name for name in names if name in newcomers],
        )

    @property
    def _first(self) -> Configuration:
        return next(iter(self.tables.values()))

    @property
    def _is_rivals(self) -> bool:
        return simulation_of(self._first.game).rivals

    @property
    def _is_elo(self) -> bool:
        return self._is_rivals and not self.figure.is_payoff

    def _pairs(self) -> list[dict[str, object]]:
        names, standings = names_at(self.tables), self.standings
        return [
            {
                "strategy": names[a],
                "opponent": names[b],
                "score": standings.scores[a, b],
                "score_ci_low": _if_finite(standings.score_low[a, b]),
                "score_ci_high": _if_finite(standings.score_high[a, b]),
                "config_id": self.tables[(a, b) if self._is_rivals else (a,)].config_id,
            }
            for a, b in itertools.permutations(standings.order, 2)
        ]

    def _ranks(self) -> list[dict[str, object]]:
        first, names, standings = self._first, names_at(self.tables), self.standings
        is_told_apart = standings.is_told_apart
        followed = zip(standings.order, [*standings.order[1:], None], strict=True)
        return [
            {
                "game": first.game,
                "label": first.rules_label,
                "rank": rank,
                "strategy": names[own],
                "rating": standings.ratings[own],
                "rating_ci_low": _if_finite(standings.low[own]),
                "rating_ci_high": _if_finite(standings.high[own]),
                "metric": "elo" if self._is_elo else self.figure.name,
                "figure": self.figure.name,
                "tied_with_next": after is not None and not is_told_apart[own, after],
                "circle": [names[each] for each in standings.circle] or None,
                "deals": self.deals,
                "is_exact": standings.is_exact,
                "seed": first.seed,
                "params": json.dumps(dict(first.options)),
            }
            for rank, (own, after) in enumerate(followed, 1)
        ]


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
