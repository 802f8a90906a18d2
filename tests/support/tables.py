"""Sets any game up from names and plays it, without the pipeline."""

import numpy as np

from parlour.games.compiler.seats import Player, Seats
from parlour.games.contract.engine import root_key
from parlour.games.contract.registry import simulation_of


def player(game, strategy, **values):
    """A player from a built-in strategy's name, or from a strategy."""
    if isinstance(strategy, Player):
        return strategy
    if isinstance(strategy, str):
        found = simulation_of(game).strategies()[strategy]
        weights = {"weights": shipped_weights(game)} if found.takes_weights else {}
        return Player(strategy, found, quickened(game, strategy) | values, **weights)
    return Player(f"test-{id(strategy)}", strategy, values)


def quickened(game, strategy):
    """Values with which a slow strategy searches only a little."""
    if strategy not in simulation_of(game).slow_strategies:
        return {}
    return {"play_outs": 12} if game == "liars_dice" else {"deals": 4, "last_cards": 10}


def shipped_weights(game):
    """Those for the game's default rules."""
    learning = simulation_of(game).learning()
    version = learning.shipped_for(simulation_of(game).rules())
    return np.frombuffer(learning.shipped[version].read_bytes(), np.float32)


def table(game, strategies, *, interpreted=False, **options):
    """`strategies` is one for every seat, or a list with one for each."""
    simulation = simulation_of(game)
    if isinstance(strategies, list):
        rules = simulation.rules(players=len(strategies), **options)
    else:
        rules = simulation.rules(**options)
        strategies = [strategies] * rules.seat_count
    seats = Seats([player(game, each) for each in strategies], interpreted=interpreted)
    return simulation.table(rules, root_key(game, 0), seats)


def play(game, strategies, games, **options):
    return table(game, strategies, **options).play(0, games, np.zeros(1, np.int64))
