"""Solitaire Pig: roll a die as often as you dare. A one loses the turn's points.

For a game in which the seats play against each other, start from `duel.py`.
"""

from collections.abc import Mapping

from pydantic import Field

from parlour import games


class PigRules(games.Rules):
    goal: int = Field(100, ge=1, le=1000, description="Points that end the game.")


class Pig(games.Simulation[PigRules]):
    revision = 1
    rules = PigRules
    default_strategy = "hold"
    columns = ("turns",)
    figures = (
        games.Figure(
            name="mean_turns",
            metric="turns",
            comment="Mean turns taken to reach the goal.",
            higher_is_better=False,
            verdict="takes {amount} {more} turns",
        ),
    )
    summary = games.SqlView(comment="Pig, a row for each configuration.", sql="FROM measured")
    games_view = games.SqlView(
        comment="Pig, game by game.", sql="FROM played", columns={"turns": "Turns taken."}
    )
    printouts = (
        games.Printout(
            title="Pig",
            sql="SELECT label, games, COLUMNS('mean_turns.*') FROM shown ORDER BY position",
        ),
    )

    def strategies(self) -> Mapping[str, "games.Strategy"]:
        from parlour_pig.engine import STRATEGIES

        return STRATEGIES

    def table(self, rules: PigRules, key: int, seats: "games.Seats") -> games.Table:
        from parlour_pig.engine import PigTable

        return PigTable(rules.goal, key, seats)


GAME = games.Game(name="pig", title="Pig", simulation=Pig())
