"""Makes the data frames that the functions give."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from parlour.base import WorkFailed
from parlour.flows.runtime import catalog
from parlour.warehouse import reading

if TYPE_CHECKING:
    from pandas import DataFrame

    from parlour.flows.runtime import Outcome, Pair
    from parlour.tasks import Configuration, SeatChoice
    from parlour.warehouse import Connection

Swept = Mapping[str, Sequence[Any]]
"""For each parameter, its value in each row."""


def as_frame(connection: Connection, query: str) -> DataFrame:
    frame: DataFrame = connection.execute(query).df()
    return frame


def frames_of(outcome: Outcome) -> dict[str, DataFrame]:
    """A run's rows of each summary, and of `standings`."""
    from parlour.flows.runtime import shown_sql, standings_sql, summaries_of

    if outcome.error:
        raise WorkFailed(outcome.error)
    config_ids, by_id = outcome.config_ids, {c.config_id: c for c in outcome.configurations}

    def read(connection: Connection) -> dict[str, DataFrame]:
        frames, rows = {}, "SELECT * EXCLUDE position FROM ({}) ORDER BY position, COLUMNS(*)"
        for summary in summaries_of(connection, config_ids):
            frame = as_frame(connection, rows.format(shown_sql(summary.view, config_ids)))
            frames[summary.view] = with_swept_parameters(frame, _swept_in_rows(frame, by_id))
        if outcome.tournament_ids:
            frames["standings"] = as_frame(connection, standings_sql(outcome.tournament_ids))
        return frames

    return reading(outcome.workspace, catalog(), read)


def first_frame_of(outcome: Outcome) -> DataFrame:
    return next(iter(frames_of(outcome).values()))  # Added solves come last.


def with_swept_parameters(frame: DataFrame, swept: Swept) -> DataFrame:
    """A parameter's column has its name, or `strategy.` and that if the name is taken."""
    for name, values in swept.items():
        frame[f"strategy.{name}" if name in frame else name] = list(values)
    return frame


def swept_in_pairs(frame: DataFrame, pairs: Sequence[Pair], names: Collection[str]) -> Swept:
    """For the rows of `compare`, in which a parameter has one value for both sides."""
    seats = {
        (a.configuration.config_id, b.configuration.config_id): (
            *b.configuration.seats,
            *a.configuration.seats,
        )
        for a, b in pairs
    }
    rows = [seats[pair] for pair in zip(frame["config_a"], frame["config_b"], strict=True)]
    return {name: [_value(name, row) for row in rows] for name in names}


def _swept_in_rows(frame: DataFrame, by_id: Mapping[str, Configuration]) -> Swept:
    """The parameters that some row has off their defaults.

    A row's value is that of its own strategy, or else of the first at its table that has one.
    """
    tables = [by_id[config_id].seats for config_id in frame["config_id"]]
    firsts = frame["first_seat"] if "first_seat" in frame else [0] * len(frame)
    rows = [
        (*seats[first : first + 1], *seats) for seats, first in zip(tables, firsts, strict=True)
    ]
    names = dict.fromkeys(name for seats in tables for seat in seats for name in seat.changed)
    return {name: [_value(name, row) for row in rows] for name in names}


def _value(name: str, seats: Iterable[SeatChoice]) -> Any:
    return next((seat.parameters[name] for seat in seats if name in seat.parameters), None)
