"""The Game as the rest of Parlour sees it: its options, figures, views and tables."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from parlour import games
from parlour.games.the_game._charts import CHARTS


class TheGameRules(games.Rules):
    players: int = Field(default=4, ge=1, le=5, description="Players in the team.")
    hand_size: int = Field(
        default_factory=lambda rules: {1: 8, 2: 7}.get(rules["players"], 6),
        ge=1,
        le=16,
        description="Cards in a full hand. By the box: 8 alone, 7 for two, else 6.",
    )
    min_play: int = Field(
        default=2,
        ge=1,
        le=16,
        description="Cards that a turn must play while the deck lasts. 3 is the expert game.",
    )
    empty_hand: Literal["sits_out", "ends_game"] = Field(
        default="sits_out",
        description="Whether a player with no cards sits out, as the box says, or ends the game.",
    )

    @model_validator(mode="after")
    def _hand_holds_the_minimum(self) -> Self:
        if self.min_play > self.hand_size:
            raise ValueError(
                f"min_play can be at most hand_size, which is {self.hand_size}, "
                f"got {self.min_play}."
            )
        return self


_SUMMARY = """
SELECT measured.*, min_cards_left, max_cards_left
FROM measured
LEFT JOIN (
    SELECT config_id, min(value) AS min_cards_left, max(value) AS max_cards_left
    FROM histograms
    WHERE metric = 'cards_left' AND games > 0
    GROUP BY config_id
) USING (config_id)
"""

# A label without the two options that are shown apart, nor a seed that all rows share.
_VARIANT = r"""regexp_replace(
    if((SELECT count(DISTINCT seed) FROM shown) = 1, regexp_replace(label, ' seed=\d+', ''), label),
    ' (players|empty_hand)=\S+', '', 'g'
)"""

_RESULTS = f"""
SELECT {_VARIANT} AS strategy, players, games,
    COLUMNS('^mean_cards_left'), COLUMNS('^excellent_pct'), COLUMNS('^perfect_pct')
FROM shown
WHERE empty_hand = '{{}}'
ORDER BY position
"""

_HEADLINE = f"""
WITH team_sizes AS (
    SELECT {_VARIANT} AS variant, empty_hand, players,
        sum(excellent_pct * games) / sum(games) AS excellent_pct, min(position) AS position
    FROM shown
    WHERE players >= 2
    GROUP BY ALL
), averages AS (
    SELECT variant, empty_hand, avg(excellent_pct) AS excellent_pct, min(position) AS position
    FROM team_sizes
    GROUP BY ALL
    HAVING count(*) = 4
)
SELECT variant AS strategy,
    any_value(excellent_pct) FILTER (empty_hand = 'sits_out') AS sits_out_pct,
    any_value(excellent_pct) FILTER (empty_hand = 'ends_game') AS ends_game_pct
FROM averages
GROUP BY variant
ORDER BY min(position)
"""


class TheGame(games.Simulation[TheGameRules]):
    revision = 1
    rules = TheGameRules
    default_strategy = "best"
    columns = ("cards_left",)
    starter = Path(__file__).with_name("_starter.py")
    figures = (
        games.Figure(
            name="mean_cards_left",
            metric="cards_left",
            comment="Mean cards left in the hands and the deck at the end.",
            higher_is_better=False,
            verdict="leaves {amount} {more} cards",
        ),
        games.Figure(
            name="excellent_pct",
            metric="cards_left",
            within=(0, 9),
            comment="Percentage of games that leave fewer than 10 cards.",
            higher_is_better=True,
            verdict="ends under 10 cards in {amount} {more} games in 100",
        ),
        games.Figure(
            name="perfect_pct",
            metric="cards_left",
            within=(0, 0),
            comment="Percentage of games in which every card is played.",
            higher_is_better=True,
            verdict="wins {amount} {more} games in 100",
        ),
    )
    summary = games.SqlView(
        comment="The Game, a row for each configuration.",
        sql=_SUMMARY,
        columns={
            "min_cards_left": "Cards left in the best game.",
            "max_cards_left": "Cards left in the worst game.",
        },
    )
    games_view = games.SqlView(
        comment="The Game, game by game.",
        sql="FROM played",
        columns={"cards_left": "Cards left in the hands and the deck at the end."},
    )
    printouts = (
        games.Printout(title="The Game: an empty hand sits out", sql=_RESULTS.format("sits_out")),
        games.Printout(title="The Game: an empty hand ends it", sql=_RESULTS.format("ends_game")),
        games.Printout(title="The Game: excellent %, averaged over 2-5 players", sql=_HEADLINE),
    )
    charts = CHARTS
    hosting = games.Hosting(adviser="best_full_signals", company=("best_full_signals",))

    def strategies(self) -> Mapping[str, games.Strategy]:
        from parlour.games.the_game._strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: TheGameRules, key: int, seats: games.Seats) -> games.Table:
        from parlour.games.the_game._table import TheGameTable

        return TheGameTable(rules, key, seats)

    def narrator(self, sitting: games.Sitting[TheGameRules]) -> games.Narrator[TheGameRules]:
        from parlour.games.the_game._narrator import TheGameNarrator

        return TheGameNarrator(sitting)


GAME = games.Game(name="the_game", title="The Game", simulation=TheGame())
