"""Reads how fast earlier runs were, to estimate the time of one that is planned."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from parlour.tasks import Configuration, unmarked
from parlour.warehouse import Connection

_WORK = """
    SELECT config_id, kind, game, seats, sum(work_seconds),
        sum(amount_after - amount_before)
    FROM _stored.run_configs() JOIN configs USING (config_id)
    WHERE work_seconds > 0 AND amount_after > amount_before GROUP BY ALL
"""


def seconds_a_unit(connection: Connection, planned: Sequence[Configuration]) -> dict[str, float]:
    """By `config_id`, a worker's seconds for one game or iteration, where that is known.

    Games that have no rate of their own take that of the same strategies under other rules.
    """
    seconds, amounts = defaultdict[object, float](float), Counter[object]()
    for config_id, kind, game, seats, its_seconds, amount in connection.sql(_WORK).fetchall():
        for key in [config_id, _alike(game, tuple(seats))] if kind == "simulate" else [config_id]:
            seconds[key] += its_seconds
            amounts[key] += amount
    rates = {}
    for each in planned if amounts else ():
        key = each.config_id
        if key not in amounts and each.kind == "simulate":
            key = _alike(each.game, tuple([seat.name for seat in each.seats]))
        if key in amounts:
            rates[each.config_id] = seconds[key] / amounts[key]
    return rates


@lru_cache(maxsize=1024)
def _alike(game: str, seats: tuple[str, ...]) -> tuple[str, ...]:
    """Stands for a game's configurations that have the same strategies."""
    return game, *sorted(set(map(unmarked, seats)))
