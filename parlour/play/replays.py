"""Plays a stored game again, in words, and checks that it ends as it did."""

from collections.abc import Callable, Generator, Iterator, Mapping
from itertools import chain

import numpy as np

from parlour.base import WorkFailed
from parlour.games.agents import table_of
from parlour.games.contract import Line, Rules, root_key, simulation_of
from parlour.play.bots import Bots
from parlour.play.seating import table_of_bots
from parlour.play.stored_games import find_games, made_ready
from parlour.tasks import Configuration
from parlour.tasks.keys import titled
from parlour.tasks.players import has_forfeits
from parlour.warehouse import Workspace


def replayed(
    workspace: Workspace,
    prefix: str,
    game_index: int,
    ask_leave: Callable[[Configuration], None] | None,
) -> Iterator[list[Line]]:
    """Yields the heading's lines, then those of each event as it is played, then the result's.

    `ask_leave` raises unless the configuration's plug-ins may be run.
    """
    stored = find_games(workspace, prefix, [game_index])
    if not stored.holds(game_index):
        raise stored.lacks(game_index)
    configuration = stored.configuration
    rules = made_ready(configuration, workspace, ask_leave)
    title, label = titled(configuration.game, configuration.label, configuration.options)
    names = [seat.name for seat in configuration.seats]
    names[0] = "counter" if configuration.counter_key else names[0]
    seats = [Line(f"  Seat {n}: {name}") for n, name in enumerate(names) if len(set(names)) > 1]
    yield [Line(f"{title}: {label}, game {game_index}", "heading"), *seats]
    try:
        result = yield from _told(
            configuration, rules, game_index, may_have_failed=stored.has_failed
        )
    except WorkFailed as error:
        if not has_forfeits(configuration) or game_index not in stored.results:
            raise
        forfeit = stored.worded(stored.results[game_index])
        yield [Line(f"{error}\nSo it has forfeited the game: {forfeit}")]
        return
    stored.check(game_index, result)
    if game_index in stored.results:
        yield [Line(f"Matches the stored result: {stored.worded(stored.results[game_index])}")]
        return
    why = "kept one by one" if game_index < stored.games else "stored"
    yield [
        Line(f"This game was not {why}, so there is nothing to check."),
        Line(f"Result: {stored.worded(result)}"),
    ]


def _told(
    configuration: Configuration, rules: Rules, game_index: int, *, may_have_failed: bool
) -> Generator[list[Line], None, Mapping[str, int]]:
    """Yields a game move by move, and returns its result. A game with no state has only that.

    An engine may ask a strategy more than the moves need, so it too plays a game that may fail.
    """
    simulation, bots = simulation_of(configuration.game), Bots(configuration)
    key = root_key(configuration.game, configuration.seed)
    if simulation.start(rules, key, game_index):
        table = table_of_bots(configuration, rules, game_index, bots.players, bots.move_in)
        table.listen = bots.signals_in
        words = simulation.words(rules, table.names, None)
        for event in chain(list(table.events), table.bots_moves()):
            if lines := list(words.tell(event)):
                yield lines
        if not may_have_failed:
            return table.state.result()
    with bots.blamed():
        played = table_of(simulation, rules, key, bots).play(game_index, 1, np.zeros(1, np.int64))
    return {name: int(values[0]) for name, values in played.items()}
