"""Reads how fast earlier runs were, to estimate the time of one that is planned."""

from collections import defaultdict
from collections.abc import Sequence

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
    work = defaultdict(list)
    for config_id, kind, game, seats, seconds, amount in connection.sql(_WORK).fetchall():
        work[config_id].append((seconds, amount))
        if kind == "simulate":
            work[kind, game, *sorted(set(map(unmarked, seats)))].append((seconds, amount))
    rates = {}
    for each in planned:
        alike = (each.kind, each.game, *sorted({unmarked(seat.name) for seat in each.seats}))
        if known := work.get(each.config_id) or work.get(alike):
            rates[each.config_id] = sum(own[0] for own in known) / sum(own[1] for own in known)
    return rates
