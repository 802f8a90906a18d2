"""Makes the data frames that the functions give."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from pandas import DataFrame

from parlour.results import TOPICS, Outcome, PlayedPair, Selection, views_shown
from parlour.tasks import Configuration, SeatChoice
from parlour.warehouse import Connection

Swept = Mapping[str, Sequence[Any]]
"""For each parameter, its value in each row."""


def as_frame(connection: Connection, query: str) -> DataFrame:
    frame: DataFrame = connection.execute(query).df()
    return frame


def frames_of(outcome: Outcome) -> dict[str, DataFrame]:
    """A run's rows of each summary, and of each other view that it has added to."""
    outcome.raise_any_error()
    by_id = {each.config_id: each for each in outcome.configurations}

    def read(connection: Connection, selection: Selection) -> dict[str, DataFrame]:
        queries, own = views_shown(connection, selection), {topic.view for topic in TOPICS}
        frames = {view: as_frame(connection, query) for view, query in queries.items()}
        for view in frames.keys() - own:
            with_swept_parameters(frames[view], _swept_in_rows(frames[view], by_id))
        return frames

    return outcome.read(read)


def first_frame_of(outcome: Outcome) -> DataFrame:
    return next(iter(frames_of(outcome).values()))  # Added solves come last.


def with_swept_parameters(frame: DataFrame, swept: Swept) -> DataFrame:
    """A parameter's column has its name, or `strategy.` and that if the name is taken."""
    for name, values in swept.items():
        frame[f"strategy.{name}" if name in frame else name] = list(values)
    return frame


def swept_in_pairs(frame: DataFrame, pairs: Sequence[PlayedPair], names: Collection[str]) -> Swept:
    """For the rows of `compare`, in which a parameter has one value for both sides."""
    seats = {(a.config_id, b.config_id): (*b.seats, *a.seats) for a, b in pairs}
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
