"""Pig for two: the first to reach the goal wins. Copy this file to start a game for rivals."""

from collections.abc import Mapping

from pydantic import Field

from parlour import games


class DuelRules(games.Rules):
    # A game for more than one has a field named players.
    players: int = Field(2, ge=2, le=2, description="Players, who take turns.")
    goal: int = Field(100, ge=1, le=1000, description="Points that win the game.")


class PigDuel(games.Simulation[DuelRules]):
    revision = 1
    rules = DuelRules
    default_strategy = "hold"
    # Without this the seats are a team, and a strategy is only ever seated among its own kind.
    rivals = True
    columns = ("winner",)
    figures = (
        games.Figure(
            name="win_pct",
            metric="winner",
            # The games whose winner is from seat 0 to seat 0. Without this it is the mean winner.
            within=(0, 0),
            # The winner is the number of a seat, so findings can say what every seat has won.
            seat_metric="winner",
            comment="Percentage of games won by the first seat.",
            higher_is_better=True,
            verdict="wins {amount} percentage points {more} often",
            more=("more", "less"),
            claim="wins {amount}% of games",
        ),
    )
    # What compare, tune and tournaments go by. It must judge seat 0 alone.
    compared_by = "win_pct"
    summary = games.SqlView(comment="Pig for two, a row for each table.", sql="FROM measured")
    games_view = games.SqlView(
        comment="Pig for two, game by game.",
        sql="FROM played",
        columns={"winner": "The seat that won, counted from 0."},
    )
    printouts = (
        games.Printout(
            title="Pig for two: games won by the first seat",
            sql="SELECT label, games, COLUMNS('win_pct.*') FROM shown ORDER BY position",
        ),
    )

    def strategies(self) -> Mapping[str, "games.Strategy"]:
        from parlour_pig.duel_engine import STRATEGIES

        return STRATEGIES

    def table(self, rules: DuelRules, key: int, seats: "games.Seats") -> games.Table:
        from parlour_pig.duel_engine import DuelTable

        return DuelTable(rules.goal, key, seats)


GAME = games.Game(
    name="pig_duel",
    title="Pig for two",
    about="Roll as often as you dare: a one loses the turn's points. The first to the goal wins.",
    simulation=PigDuel(),
)
