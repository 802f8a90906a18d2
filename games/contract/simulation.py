"""The contract of a game that can be simulated, joined from its two parts.

Every command imports the module that subclasses it, so that module loads neither Numba nor NumPy:
its methods import the engine and the strategies when they are called.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from parlour.games.contract.coaching import Card
from parlour.games.contract.engine import Engine
from parlour.games.contract.exploiting import Exploiting
from parlour.games.contract.learning import Learning
from parlour.games.contract.options import RulesT
from parlour.games.contract.record_format import RecordFormat
from parlour.games.contract.reporting import Figure, Reporting
from parlour.games.contract.state import GameState
from parlour.games.contract.words import Words

_PERCENTAGE = re.compile(r"pct$|^percent|percent(age)?$|%", re.IGNORECASE | re.MULTILINE)


class Simulation(Engine[RulesT], Reporting):
    """A game that is played many times over.

    A small game fills in both parts in one subclass. A large one subclasses `Reporting` in a
    file of its own, and names that class before this one among its bases.
    """

    playtest_games = 2000
    """The games of a playtest by default. Fewer suit a game that is slow to play move by move."""
    adviser: str | None = None
    """The built-in strategy that stands behind a person's seat, if not the default one."""
    company: tuple[str, ...] = ()
    """The strategies that fill the seats beside a person, in turn, if not the `adviser`."""
    levels: tuple[str, ...] = ()
    """The strategies beside a person at `level=easy`, `medium` and `hard`, if it has such."""
    usual_players: int | None = None
    """How many play in a tournament that does not say, if that is not as few as can."""
    seats_agents = False
    """Whether its own `table` can seat the strategies that answer from a state."""
    written = ""
    """What a user calls the game, if that is not its name: `race.py`."""

    def start(self, rules: RulesT, key: int, game_index: int) -> GameState | None:
        """Deals the game that `table` plays under this number, in a game that has a state."""
        return None

    @property
    def has_state(self) -> bool:
        """Whether it has a `GameState`, and so can seat an `Agent`, `random` and `mcts`."""
        return type(self).start is not Simulation.start

    def metrics(self, state: Any, names: Sequence[str]) -> Mapping[str, int]:
        """Gives what `table` would measure in a finished game, with players of these names."""
        result: Mapping[str, int] = state.result()
        return result

    @property
    def can_forfeit(self) -> bool:
        """Whether `forfeited` can say how a game is lost by a fault."""
        return bool(self.seat_figure) or type(self).forfeited is not Simulation.forfeited

    def forfeited(
        self, rules: RulesT, names: Sequence[str], out: Sequence[int], metrics: Mapping[str, int]
    ) -> Mapping[str, int]:
        """Gives the metrics of a game that the strategies whose first seats are `out` have lost.

        `metrics` are those of the game with stand-ins for them. A win of theirs goes to the next
        seat, a loss is theirs, and whatever is counted for their seats alone is 0.
        """
        figure = self.seat_figure
        assert figure
        seat, gone = metrics[figure.seat_metric] % len(names), [names[each] for each in out]
        if figure.higher_is_better:
            in_turn = [*range(seat, len(names)), *range(seat)]
            seat = next(each for each in in_turn if names[each] not in gone)
        elif names[seat] not in gone:
            seat = out[0]
        own = {name: 0 for name in metrics if name.endswith(tuple(f"_{each}" for each in out))}
        named = {figure.seat_metric: seat, figure.metric: int(names[seat] == names[0])}
        return {**metrics, **own, **named}

    def exact_optimum(self, rules: RulesT) -> Mapping[str, Mapping[int, float]]:
        """Gives the part of `Table.exact` that is the same whoever plays."""
        return {}

    def why_no_redeal(self, rules: RulesT) -> str | None:
        """Gives the reason, as a clause, if a state cannot be redealt and so cannot be searched."""
        return None

    def words(self, rules: RulesT, names: Sequence[str], person: int | None) -> Words[RulesT]:
        """Gives the words in which one game is told to a person, or to someone who watches."""
        return Words(rules, names, person)

    def exploiting(self) -> Exploiting[RulesT] | None:
        """How `parlour exploit` finds a counter, in a game that can."""
        return None

    def learning(self) -> Learning[RulesT] | None:
        """How `parlour train` learns to play it, in a game that can be learnt."""
        return None

    def record_format(self) -> RecordFormat[RulesT] | None:
        """Gives the way in which people write a real game down, in a game that has one."""
        return None

    def card(self, rules: RulesT) -> Card | None:
        """What `parlour card` prints, in a game that has the strategy `card`."""
        return None

    @property
    def warnings(self) -> list[str]:
        """What it leaves unsaid that makes its results mislead. Each follows the game's name."""
        warnings = [
            f"gives its figure {figure.name} no `within`, so that is the mean of {figure.metric}, "
            "and no percentage. Name the values that count, such as within=(1, 1)."
            for figure in self.figures
            if not figure.within and _PERCENTAGE.search(f"{figure.name}\n{figure.comment}")
        ]
        owners = (each for each in (self, *type(self).__mro__) if each is not Engine)
        if "players" in self.rules.model_fields and all("rivals" not in vars(o) for o in owners):
            warnings.append(
                "has several seats, but does not say whether they are `rivals`. They are taken for "
                "a team, so a strategy only meets its own kind. Set rivals = True, or False."
            )
        if self.rivals and self.figures[1:] and not self.compared_by:
            warnings.append(
                "has rivals but no `compared_by`, so strategies are compared by its main figure, "
                f"{self.main_figure.name}. Name the figure that judges seat 0."
            )
        return warnings

    @property
    def compared_figure(self) -> Figure:
        """The figure that `compare` and `tune` judge by, unless they are given a `metric`."""
        if self.compared_by:
            return {figure.name: figure for figure in self.figures}[self.compared_by]
        return self.main_figure
