"""A tournament's standings as the rows that are stored, and as a race."""

import itertools
import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from parlour.base import digest, heading_of
from parlour.games.contract import CarriedGame, Figure, simulation_of
from parlour.tasks import Configuration, Race, Rows
from parlour.tasks.keys import titled
from parlour.tasks.tournaments.seating import Seating, Tables, names_at
from parlour.tasks.tournaments.standings import Standings


@dataclass(frozen=True)
class Rated:
    seating: Seating
    tables: Tables
    """Its tables, with the policies that were played at them."""
    standings: Standings
    deals: int
    forfeits: Mapping[int, int]
    """By entrant, the games that it has lost by a fault."""
    left_out: Sequence[str]

    @property
    def figure(self) -> Figure:
        return self.seating.figure

    @property
    def tournament_id(self) -> str:
        config_ids = sorted(each.config_id for each in self.tables.values())
        return digest(self.figure.name, config_ids, *self.seating.words)

    @property
    def title(self) -> str:
        first = self._first
        rules = ", ".join(filter(None, titled(first.game, self.seating.label, first.options)))
        return f"The tournament of {rules}"

    def rows(self, run_id: str, *, is_cut_short: bool) -> dict[str, Rows]:
        """By kind."""
        shared = {"tournament_id": self.tournament_id, "rated_at": datetime.now(UTC)}
        pairs = self._pairs()
        whole = {"is_cut_short": is_cut_short, "pairings": len(pairs)}
        ranks = [shared | row | whole for row in self._ranks()]
        return {
            "head_to_head": [shared | row for row in pairs],
            "standings": ranks,
            "standings_history": [{"run_id": run_id, **row} for row in ranks],
        }

    def race(self, newcomers: Collection[str]) -> Race:
        first, names = self._first, [names_at(self.tables)[n] for n in self.standings.order]
        best, *others = self.standings.order
        # Many looks are counted in deals, though the error comes from batches of them.
        leads = [self.standings.leads[best][n] for n in others]
        in_deals = [each._replace(games=self.deals) for each in leads]
        unit = "Elo" if self._is_elo else f"in {heading_of(self._metric)}"
        rules = first.game, first.options, first.seed, self.figure.name, *self.seating.words
        return Race(
            key=digest("tournament", *rules),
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

    @property
    def _metric(self) -> str:
        """What a rating is. Only where payoffs add up to 0 is it the payoff itself."""
        if self._is_elo:
            return "elo"
        is_lead = self.figure.is_payoff and isinstance(self.seating.game, CarriedGame)
        return "payoff_above_mean" if is_lead else self.figure.name

    def _pairs(self) -> list[dict[str, object]]:
        names, standings, met_at = names_at(self.tables), self.standings, self._meetings()
        return [
            {
                "strategy": names[a],
                "opponent": names[b],
                "score": standings.scores[a, b],
                "score_ci_low": _if_finite(standings.score_low[a, b]),
                "score_ci_high": _if_finite(standings.score_high[a, b]),
                "config_id": met_at[a, b].config_id,
            }
            for a, b in itertools.permutations(standings.order, 2)
            if (a, b) in met_at
        ]

    def _meetings(self) -> dict[tuple[int, int], Configuration]:
        """Gives a table for each two who have met, with the first as early as it ever sits."""
        if not self._is_rivals:
            return {(a, b): each for (a,), each in self.tables.items() for (b,) in self.tables}
        return {
            (sides[seat], other): table
            for seat in reversed(range(len(next(iter(self.tables)))))
            for sides, table in self.tables.items()
            for other in sides
        }

    def _ranks(self) -> list[dict[str, object]]:
        first, names, standings = self._first, names_at(self.tables), self.standings
        is_told_apart, label = standings.is_told_apart, self.seating.label
        followed = zip(standings.order, [*standings.order[1:], None], strict=True)
        return [
            {
                "game": first.game,
                "label": label,
                "rank": rank,
                "strategy": names[own],
                "rating": standings.ratings[own],
                "rating_ci_low": _if_finite(standings.low[own]),
                "rating_ci_high": _if_finite(standings.high[own]),
                "metric": self._metric,
                "figure": self.figure.name,
                "tied_with_next": after is not None and not is_told_apart[own, after],
                "circle": [names[each] for each in standings.circle] or None,
                "deals": self.deals,
                "is_exact": standings.is_exact,
                "forfeits": self.forfeits.get(own, 0),
                "is_rival": self.seating.is_rival(own),
                "left_out": list(self.left_out) or None,
                "seed": first.seed,
                "params": json.dumps(dict(first.options)),
            }
            for rank, (own, after) in enumerate(followed, 1)
        ]


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
