"""The simulation of a game in plain Python. Reading results imports this file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from parlour.base import BadInput
from parlour.games import agents
from parlour.games.contract import Game, GameState, Rules, Simulation, Table
from parlour.games.plain_games import reporting
from parlour.games.plain_games.descriptions import Description
from parlour.games.plain_games.hiding import secret_in
from parlour.games.plain_games.state import PlainState, Seating, seed_of
from parlour.games.plain_games.words import PlainWords

if TYPE_CHECKING:
    from parlour.games.compiler import Seats, Strategy

REVISION = 1
_WEAKEST_FIRST = ("random", "mcts(simulations=30)", "mcts(simulations=1000)")


class PlainSimulation(Simulation[Any]):
    """Without a `state_class`, it serves only to read stored results."""

    default_strategy = "random"
    company = ("mcts",)
    seats_agents = True
    starter = Path(__file__).with_name("agent_starter.py")
    columns = reporting.COLUMNS
    games_view = reporting.GAMES

    def __init__(
        self,
        name: str,
        description: Description,
        rules: type[Rules],
        state_class: type[GameState] | None = None,
    ) -> None:
        self.name, self.description = name, description
        self.rules, self.state_class, self.written = rules, state_class, description.written
        self.revision, self.rivals = description.revision, description.rivals
        self.summary = reporting.summary_of(description.title, rivals=self.rivals)
        self.printouts = (reporting.printout_of(description.title, rivals=self.rivals),)
        self.figures = reporting.OF_RIVALS if self.rivals else reporting.OF_A_TEAM
        self.levels = _WEAKEST_FIRST if self.rivals else _WEAKEST_FIRST[::-1]
        if self.rivals:
            self.compared_by, self.main_row = "first_seat_payoff", "first_seat = 0"
            self.charts = (reporting.chart_of(name),)
            self.usual_players = rules().seat_count
        self.seatings = cache(self._seatings)
        """Gives the ways in which the seats may be turned under some rules."""
        self._latest: tuple[Rules | None, Sequence[Seating]] = None, ()

    def as_game(self) -> Game:
        return Game(
            name=self.name,
            title=self.description.title,
            about=self.description.about,
            simulation=self,
            advising=agents.SearchAdvising(self.name, self) if self.state_class else None,
        )

    def strategies(self) -> Mapping[str, Strategy]:
        return agents.COMMON

    def table(self, rules: Rules, key: int, seats: Seats) -> Table:
        from parlour.games.plain_games.table import PlainTable

        return PlainTable(self, rules, key, seats, self.seatings(rules))

    def start(self, rules: Rules, key: int, game_index: int) -> PlainState:
        latest, seatings = self._latest
        if rules is not latest:  # To hash the rules would take as long as several moves.
            self._latest = rules, (seatings := self.seatings(rules))
        seed = seed_of(key, game_index)
        state = PlainState(seatings[game_index % len(seatings)], Random(seed))
        state.seed = seed
        return state

    def metrics(self, state: GameState, names: Sequence[str]) -> Mapping[str, int]:
        return reporting.metrics_of(names, state.payoffs(), len(state.history))

    def forfeited(
        self, rules: Rules, names: Sequence[str], out: Sequence[int], metrics: Mapping[str, int]
    ) -> Mapping[str, int]:
        return reporting.forfeited(names, out, metrics)

    def words(self, rules: Rules, names: Sequence[str], person: int | None) -> PlainWords:
        return PlainWords(rules, names, person)

    def _seatings(self, rules: Rules) -> Sequence[Seating]:
        if not self.state_class:
            raise BadInput(f"to play {self.name}, name it as {self.description.written}.")
        refusal = partial(_refuse_redeal, cache(partial(self._why_a_search_cheats, rules)))
        shifts = range(rules.seat_count if self.rivals else 1)
        return [Seating(self.state_class, rules, shift, refusal) for shift in shifts]

    def _why_a_search_cheats(self, rules: Rules) -> str | None:
        """Unlike `why_no_redeal` this runs an author's code, so it waits for a guarded search."""
        seating = Seating(self.state_class, rules, 0)
        secret = None if seating.has_redeal else secret_in(seating)
        return secret.lacks_redeal if secret else None


def _refuse_redeal(find_reason: Any) -> None:
    if reason := find_reason():
        raise agents.GameFault(reason)
