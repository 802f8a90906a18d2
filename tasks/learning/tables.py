"""The tables at which a training plays, and the one at which it is tested."""

from collections.abc import Mapping
from typing import Any

from parlour.base import BadInput
from parlour.games.contract import Learning, Rules, all_games, simulation_of

GAMES_A_BATCH = 20


def learning_of(game: str) -> Learning[Any]:
    if learning := simulation_of(game).learning():
        return learning
    able = (n for n, each in all_games().items() if each.simulation and each.simulation.learning())
    raise BadInput(f"{game} cannot be trained. These can: {', '.join(able)}.")


def rules_of_test(game: str, options: Mapping[str, Any]) -> Rules:
    """A training for tables of all sizes is tested at the game's usual one."""
    rules: Rules = simulation_of(game).rules(**options)
    return rules


def rules_of_tables(game: str, options: Mapping[str, Any]) -> list[Rules]:
    """Those of each game in turn."""
    learning, rules = learning_of(game), rules_of_test(game, options)
    sizes = [rules.seat_count] if "players" in options else learning.table_sizes
    return [learning.at_table_of(rules, players) for players in sizes]
