"""The call that workers make on a training.

The coordinator imports this file, so the compiled code is imported only when the call is made.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from parlour.games.contract import Ints, root_key, simulation_of
from parlour.tasks import Configuration, estimate
from parlour.tasks.learning.progress import CurvePoint, Progress
from parlour.tasks.learning.tables import learning_of, rules_of_tables, rules_of_test
from parlour.tasks.players import blaming_rival, here_or_guarded

if TYPE_CHECKING:
    from parlour.games.compiler import Player

_FIRST_MILESTONE, _MILESTONES = 100, (1, 2, 3, 5, 7, 10)
"""The games after which every training is tested: these times each power of ten."""
_FEWEST_TEST_GAMES, _MOST_TEST_GAMES = 200, 4000


@dataclass(frozen=True, kw_only=True)
class Slice:
    configuration: Configuration
    """Its one seat, if it has any, is the bot that is to be countered."""
    start: Progress | None
    last_game: int
    seconds: float
    wants_test: bool
    time_limit: float


class Trained(NamedTuple):
    progress: Progress
    warnings: Sequence[str]


def train(order: Slice) -> Trained:
    """Takes a training further: here, or in a guarded process if it is against a plug-in."""
    configuration, limit = order.configuration, order.time_limit
    return here_or_guarded(_train_here, order, configuration, limit, blames_rival=True)


def _train_here(order: Slice, cursor: Ints) -> Trained:
    from parlour.games.compiler import Player
    from parlour.tasks.players import compile_players

    configuration, game = order.configuration, order.configuration.game
    with blaming_rival(configuration):
        compiled, yardstick = compile_players(configuration), learning_of(game).yardstick
        [rival] = compiled.players or [
            Player(yardstick, simulation_of(game).strategies()[yardstick])
        ]
        is_interpreted = bool(compiled.warnings)
        progress = _trained(order, rival, is_interpreted, cursor)
        is_due = progress.games == order.last_game or _is_milestone(progress.games)
        if (is_due or order.wants_test) and not progress.is_tested:
            passed = (point for point in progress.curve if _is_milestone(point.games))
            latest = _tested(configuration, progress, rival, is_interpreted, cursor)
            progress = replace(progress, curve=(*passed, latest))
    return Trained(progress, compiled.warnings)


def _trained(order: Slice, rival: Player, is_interpreted: bool, cursor: Ints) -> Progress:
    from parlour.games.compiler import Seats
    from parlour.tasks.learning.trainer import Trainer, untrained

    configuration, game = order.configuration, order.configuration.game
    learning, tables = learning_of(game), rules_of_tables(game, configuration.options)
    key, is_counter = root_key(f"{game} training", configuration.seed), bool(configuration.seats)
    practices = {}
    for rules in set(tables):
        seats = Seats([rival] * rules.seat_count, interpreted=is_interpreted)
        practices[rules] = learning.practice(
            rules, key, seats, 1 if is_counter else rules.seat_count
        )
    trainer = Trainer(learning.shape, [practices[rules] for rules in tables], is_counter=is_counter)
    start = order.start or untrained(learning.shape, root_key(f"{game} net", configuration.seed))
    last = min(order.last_game, _milestone_after(start.games))
    return trainer.trained(start, last, order.seconds, cursor)


def _tested(
    configuration: Configuration,
    progress: Progress,
    rival: Player,
    is_interpreted: bool,
    cursor: Ints,
) -> CurvePoint:
    """Plays the average policy, as one seat among rivals, on deals that no training sees."""
    from parlour.games.compiler import Player, Seats
    from parlour.tasks.learning.trainer import read_only

    game, name = configuration.game, learning_of(configuration.game).strategy
    simulation, rules = simulation_of(game), rules_of_test(game, configuration.options)
    weights = read_only(progress.arrays["average"])
    players = [Player("learner", simulation.strategies()[name], weights=weights)]
    seats = Seats(players + [rival] * (rules.seat_count - 1), interpreted=is_interpreted)
    games = min(_MOST_TEST_GAMES, max(_FEWEST_TEST_GAMES, progress.games // 10))
    table = simulation.table(rules, root_key(f"{game} test", configuration.seed), seats)
    figure = simulation.compared_figure
    wins = estimate(figure, Counter(table.play(0, games, cursor)[figure.metric].tolist()))
    return CurvePoint(progress.games, progress.decisions, progress.seconds, games, *wins)


def _milestone_after(games: int) -> int:
    power: int = max(_FIRST_MILESTONE, 10 ** (len(str(games)) - 1))
    return next(each * power for each in _MILESTONES if each * power > games)


def _is_milestone(games: int) -> bool:
    return _milestone_after(games - 1) == games
