"""Seats a person at round after round of a solved game, each at a table of its own."""

from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from random import Random
from typing import Any

from parlour.advice import OnProgress, Review, reviewed, solution_for_play
from parlour.base import BadInput, Location, unknown
from parlour.games.contract import YOU, Decision, PolicySource, Round, Rules, SolvedPolicy, Words
from parlour.games.contract import game_named, root_key
from parlour.games.layout_games import LayoutAdvising, LayoutSimulation, LayoutState, LayoutWords
from parlour.play.bots import Bots
from parlour.play.seating import BOTS, check_keys, seated_now, with_level_seated
from parlour.play.table import GameTable
from parlour.results.policies import solved_policy
from parlour.tasks.keys import game_name, plain_name, refuse_unsolved_options, rules_for, seats_in
from parlour.tasks.keys import whole_number
from parlour.warehouse import workspace_at


class SolvedRounds(PolicySource):
    """The rounds of `parlour play`. One solve gives the hints, and plays unless a bot is named."""

    def __init__(self, written: str, keys: Mapping[str, Any], workspace: Location | None) -> None:
        self.game = game = game_named(game_name(written))
        if game.solving is None:
            raise BadInput(f"{game.name} has no solved policy to play against.")
        self._solving, self._seed, options = game.solving, keys["seed"], game.solving.rules
        refuse_unsolved_options(game.name, keys)
        own = ["strategy", "level", "seat", "rounds", "seed"]
        check_keys(written, keys, [*options.model_fields, *own])
        given = {key: keys[key] for key in options.model_fields if key in keys}
        self._rules = rules_for(written, options, given)
        self._layout = game.solving.layout(self._rules)
        players = len(self._layout.hands)
        self.person = whole_number("seat", keys.get("seat", 0), 0, players - 1)
        self.most = whole_number("rounds", keys["rounds"], 1) if "rounds" in keys else None
        self.names = list(islice(cycle(BOTS), players - 1))
        self.names.insert(self.person, YOU)
        self.strategy = with_level_seated(written, players, keys).get("strategy", "solved")
        self.bots = self._named_bots(self.strategy, workspace)
        self.solution = solution_for_play(game.name, self._rules, workspace_at(workspace))
        self._policy = solved_policy(workspace_at(workspace), self.solution)
        self._advising = LayoutAdvising(game.solving, whole_game=game.advising)
        self.tables: list[GameTable] = []

    def stored(self, rules: Rules) -> SolvedPolicy:
        return self._policy

    def next_table(self) -> tuple[GameTable, Words[Any]]:
        """Deals another round, which no earlier play has a bearing on, and gives its words too."""
        # In every nth game, each of the n players sits in the seat of their own number.
        key, number = root_key(self.game.name, self._seed), len(self.tables) * len(self.names)
        dealt = Round.dealt(self._layout, Random(f"{self._seed} deal {len(self.tables) + 1}"))
        state = LayoutState(self._solving, self._rules, dealt, key, number)
        table = GameTable(
            state=state,
            ask=self.bots.move_in if self.bots else self._by_the_policy,
            names=self.names,
            person=self.person,
            advising=self._advising,
            policies=self,
        )
        self.tables.append(table)
        return table, LayoutWords(self._solving, self._rules, self.names, self.person)

    def decisions(self) -> Iterator[Decision]:
        """Gives the person's moves in all the rounds so far."""
        for number, table in enumerate(self.tables, 1):
            for state, move, _ in table.decisions():
                yield Decision(state, move, {"round": number, "player": YOU})

    def review(self, progress: OnProgress | None = None) -> Review:
        """Sets each of the `decisions` beside the advice for it."""
        return reviewed(self._advising, self.decisions(), self, progress)

    def _by_the_policy(self, state: Any) -> str:
        return str(state.drawn(self._policy.chances(state.round)))

    def _named_bots(self, strategy: Any, workspace: Location | None) -> Bots | None:
        if plain_name(strategy) == "solved":
            return None
        if not isinstance(self.game.simulation, LayoutSimulation):
            raise unknown("strategy", strategy, ["solved"])
        if seats_in(strategy)[1:]:
            raise BadInput("all the others play one strategy. For several, give seats=you+a+b.")
        rules = self.game.simulation.rules(**self._rules.model_dump())
        self.game.simulation.round_of(rules)  # Refuses rules that are too large to tabulate.
        return Bots(seated_now(self.game.name, rules, [strategy] * len(self.names), {}, workspace))
