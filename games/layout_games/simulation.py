"""The simulation of a game that has only a layout. Every command imports this file."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model

from parlour.base import BadInput
from parlour.games.contract import Game, GameState, IllegalMove, Rules, Simulation, Solving
from parlour.games.layout_games import reporting
from parlour.games.layout_games.advice import LayoutAdvising
from parlour.games.layout_games.words import LayoutWords

if TYPE_CHECKING:
    from parlour.games.compiler import PolicyTables, Seats, Strategy
    from parlour.games.layout_games.table import LayoutTable

_MOST_INFOSETS, _MOST_TURNS_BY_DEALS = 200_000, 50_000_000


def completed(game: Game) -> Game:
    """The game with a simulation and advice, if it has only a layout to get them from."""
    if game.simulation or not game.solving:
        return game
    has_those_views = {"summary", "games"} & dict(game.solving.views).keys()
    if has_those_views or any(f.is_required() for f in game.solving.rules.model_fields.values()):
        return game
    simulation = LayoutSimulation(game.name, game.title, game.solving)
    return replace(
        game, simulation=simulation, advising=game.advising or LayoutAdvising(game.solving)
    )


class LayoutSimulation(Simulation[Any]):
    default_strategy = "solved"
    levels = ("random", "solved(algorithm=cfr, iterations=10)", "solved")
    rivals = True
    columns = (reporting.PAYOFF,)
    has_exact = True
    starter = Path(__file__).with_name("starter.py")
    figures = (reporting.MEAN_PAYOFF,)
    games_view = reporting.GAMES
    main_row = "first_seat = 0"

    def __init__(self, name: str, title: str, solving: Solving[Any]) -> None:
        self.solving, self.revision = solving, solving.revision
        self.summary = reporting.summary_of(title)
        self.printouts, self.charts = reporting.printouts_of(title), (reporting.chart_of(name),)

    @cached_property
    def rules(self) -> type[Any]:  # type: ignore[override]
        """Those of the solves. A game that does not say how many play is for two."""
        own = self.solving.rules
        if "players" in own.model_fields:
            return own
        players = Field(2, ge=2, le=2, description="Players.")
        return create_model(own.__name__, __base__=own, players=(int, players))

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.layout_games.mix import STRATEGIES

        return STRATEGIES

    def table(self, rules: Rules, key: int, seats: Seats) -> LayoutTable:
        from parlour.games.layout_games.table import LayoutTable

        return LayoutTable(self.solving, self.round_of(rules), key, seats)

    def start(self, rules: Rules, key: int, game_index: int) -> GameState:
        from parlour.games.layout_games.state import LayoutState
        from parlour.games.layout_games.table import round_dealt

        own = _round_rules(self, rules)
        dealt = round_dealt(self.solving, own, key, game_index)
        state = LayoutState(self.solving, own, dealt, key, game_index)
        state.rules = rules
        return state

    def metrics(self, state: GameState, names: Sequence[str]) -> Mapping[str, int]:
        import numpy as np

        from parlour.games.layout_games.table import metrics_of

        return {k: int(own[0]) for k, own in metrics_of(names, np.array([state.payoffs()])).items()}

    def forfeited(
        self, rules: Rules, names: Sequence[str], out: Sequence[int], metrics: Mapping[str, int]
    ) -> Mapping[str, int]:
        """They pay the most that anyone can lose, so a fault is no way out of a bad hand."""
        import numpy as np

        from parlour.games.layout_games.table import metrics_of

        is_out, worst = np.isin(names, [names[seat] for seat in out]), _worst_payoff(self, rules)
        payoffs = np.where(is_out, worst, max(0, -worst) * is_out.sum() / (~is_out).sum())
        return {name: int(own[0]) for name, own in metrics_of(names, payoffs[None]).items()}

    def words(self, rules: Rules, names: Sequence[str], person: int | None) -> LayoutWords:
        return LayoutWords(self.solving, self.round_of(rules), names, person)

    def round_of(self, rules: Rules) -> Rules:
        """The rules as a solve has them. Raises `BadInput` if they cannot be simulated."""
        model = self.solving.rules
        own: Rules = model(**{key: getattr(rules, key) for key in model.model_fields})
        size, hands = self.solving.size(own), self.solving.layout(own).hands
        if len(hands) != rules.seat_count:
            raise BadInput(
                f"the layout is for {len(hands)}, so its rules must say so in `players`."
            )
        deals = math.prod(map(len, hands))
        if size.infosets > _MOST_INFOSETS or size.turns * deals > _MOST_TURNS_BY_DEALS:
            raise BadInput(
                f"these rules are too large to simulate, with {size.infosets:,} infosets and "
                f"{size.turns * deals:,} turns over all deals. The limits are {_MOST_INFOSETS:,} "
                f"and {_MOST_TURNS_BY_DEALS:,}."
            )
        return own

    def refuse_stray_rows(self, rules: Rules, strategy: Strategy) -> None:
        """Raises `BadInput` if the strategy is a table with a row that could never be played."""
        from parlour.games.layout_games.mix import TableMix
        from parlour.games.layout_games.policies import infosets_of
        from parlour.games.trees import model_of

        if isinstance(strategy, TableMix):
            infosets = infosets_of(model_of(self.solving, self.round_of(rules)))
            strategy.refuse_stray_rows([(each.player, each.name) for each in infosets])

    def solved_rounds(self, rules: Rules) -> list[Rules]:
        return [self.round_of(rules)]

    def policy_tables(self, policies: Mapping[Any, Any]) -> PolicyTables:
        import numpy as np

        from parlour.games.layout_games.mix import TableMix
        from parlour.games.layout_games.policies import tabulated
        from parlour.games.trees import model_of

        [(rules, rows)] = policies.items()
        try:
            return tabulated(model_of(self.solving, rules), TableMix(rows, ""), {}).view(np.int32)
        except IllegalMove as error:
            raise BadInput(f"the solve {error}. Seat solved(algorithm=dcfr).") from None


@lru_cache(maxsize=16)
def _worst_payoff(simulation: LayoutSimulation, rules: Rules) -> float:
    from parlour.games.compiler import Player, Seats

    players = [Player(str(n), simulation.strategies()["random"]) for n in range(rules.seat_count)]
    return (
        min(simulation.table(rules, 0, Seats(players)).exact()[reporting.PAYOFF])
        / reporting.MILLION
    )


_round_rules = lru_cache(maxsize=4)(LayoutSimulation.round_of)
"""To check the rules anew would take as long as the rest of a deal."""
