"""Rates a run's tournaments on the games that are stored, and stores their standings."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import numpy as np

from parlour.base import WorkFailed, digest
from parlour.flows.runtime.game_catalog import catalog, figure_column
from parlour.flows.runtime.noisy_values import with_stored_values
from parlour.flows.runtime.progress import Watcher
from parlour.flows.runtime.recording import Recording
from parlour.flows.runtime.seated_policies import with_policies
from parlour.flows.runtime.standings import circle_in_words
from parlour.games.contract import Figure, simulation_of
from parlour.tasks import Configuration
from parlour.tasks.ratings import BATCHES, Batches, Standings, rate_by_figure, rate_rivals
from parlour.tasks.sweeps import Tournament
from parlour.warehouse import HEAD_TO_HEAD, STANDINGS, Connection, publish, reading
from parlour.warehouse.views import scores_sql

_Tables = Mapping[tuple[int, ...], Configuration]


def store_standings(
    recording: Recording, tournaments: Sequence[Tournament], watcher: Watcher
) -> None:
    """Rates the tournaments of a run that has ended. An entrant whose games failed is left out."""
    workspace = recording.workspace
    for tournament in tournaments:
        tables = _without_failures(tournament, recording, watcher)
        rate = partial(_rate, figure=tournament.figure, tables=tables)
        if tables and (rated := reading(workspace, catalog(), rate)):
            _store(recording, tournament.figure, tables, *rated)
            if circle := rated[0].circle:
                watcher.warn(circle_in_words([_names(tables)[each] for each in circle]))
    publish(workspace, catalog())


def _without_failures(tournament: Tournament, recording: Recording, watcher: Watcher) -> _Tables:
    """The tables as they are stored, among the entrants of whom all were played, numbered anew."""
    played = {
        each.job.config_id
        for each in recording.planned
        if each.job.amount and each.job not in recording.failures
    }
    requests = list(tournament.tables.values())
    with suppress(WorkFailed):  # A solve has failed, so those who need it have no games.
        requests = with_policies(requests, recording.workspace)
    stored = (each.configuration for each in with_stored_values(requests, recording.workspace))
    tables = dict(zip(tournament.tables, stored, strict=True))
    names = _names(tables)
    plugged = {sides[0] for sides, each in tables.items() if each.seats[0].plugin}
    while lacking := Counter(n for s, c in tables.items() if c.config_id not in played for n in s):
        worst = max(lacking, key=lambda entrant: (lacking[entrant], entrant in plugged))
        watcher.warn(f"{names[worst]} is left out of the standings, as its games failed.")
        tables = {sides: each for sides, each in tables.items() if worst not in sides}
    left = sorted({entrant for sides in tables for entrant in sides})
    renumbered = {tuple(map(left.index, sides)): each for sides, each in tables.items()}
    return renumbered if len(left) > 1 else {}


def _rate(
    connection: Connection, *, figure: Figure, tables: _Tables
) -> tuple[Standings, int] | None:
    """The standings and the number of deals, unless the tables have no deal in common."""
    first, entrants = next(iter(tables.values())), len(_names(tables))
    is_rivals = simulation_of(first.game).rivals
    scores = scores_sql(first.game, figure_column(figure), [c.config_id for c in tables.values()])
    by_deal = _duels_sql(figure, list(tables)) if is_rivals else "FROM scores"
    rows = connection.sql(f"""
        WITH scores AS NOT MATERIALIZED ({scores})
        SELECT place, game_index % {BATCHES}, count(*), sum(score) FROM ({by_deal}) GROUP BY ALL
    """).fetchnumpy()
    places, numbers, deals, totals = (np.asarray(column) for column in rows.values())
    if not len(deals):
        return None
    sides = np.array(list(tables))[places].T
    batches = Batches(*np.zeros((2, *[entrants] * len(sides), BATCHES)))
    batches.deals[*sides, numbers], batches.totals[*sides, numbers] = deals, totals
    count = int(batches.deals.sum(axis=-1).max())
    if is_rivals:
        swapped = (*sides[::-1], numbers)
        batches.deals[swapped], batches.totals[swapped] = deals, deals - totals
        return rate_rivals(batches), count
    histograms: list[dict[int, int]] = [{} for _ in tables]
    counted = connection.sql(f"SELECT place, metric, count(*) FROM ({scores}) GROUP BY ALL")
    for place, value, games in counted.fetchall():
        histograms[place][value] = games
    return rate_by_figure(figure, batches, histograms), count


def _duels_sql(figure: Figure, tables: Sequence[tuple[int, ...]]) -> str:
    """Scores a deal 1 for whoever did better from the first seat, and a half if neither did.

    Where a game is won or lost, that is the share of the deal's two games that they won.
    """
    places = {sides: place for place, sides in enumerate(tables)}
    pairs = ", ".join(f"({n}, {places[b, a]})" for (a, b), n in places.items() if a < b)
    return f"""
        SELECT own.place, own.game_index,
            (1 {"+" if figure.higher_is_better else "-"} sign(own.score - other.score)) / 2 AS score
        FROM scores AS own JOIN (VALUES {pairs}) AS pairs(place, swapped) USING (place)
        JOIN scores AS other ON other.place = swapped AND other.game_index = own.game_index
    """


def _store(
    recording: Recording, figure: Figure, tables: _Tables, standings: Standings, deals: int
) -> None:
    first, names, order = next(iter(tables.values())), _names(tables), standings.order
    is_rivals = simulation_of(first.game).rivals
    tournament_id = digest(figure.name, sorted(each.config_id for each in tables.values()))
    shared = {"tournament_id": tournament_id, "rated_at": datetime.now(UTC)}
    pairs = [
        {
            "strategy": names[a],
            "opponent": names[b],
            "score": standings.scores[a, b],
            "score_ci_low": _if_finite(standings.score_low[a, b]),
            "score_ci_high": _if_finite(standings.score_high[a, b]),
            "config_id": tables[(a, b) if is_rivals else (a,)].config_id,
        }
        for a, b in itertools.permutations(order, 2)
    ]
    ranks = [
        {
            "game": first.game,
            "label": first.rules_label,
            "rank": rank,
            "strategy": names[own],
            "rating": standings.ratings[own],
            "rating_ci_low": _if_finite(standings.low[own]),
            "rating_ci_high": _if_finite(standings.high[own]),
            "metric": "elo" if is_rivals else figure.name,
            "tied_with_next": after is not None and not standings.is_told_apart[own, after],
            "circle": [names[each] for each in standings.circle] or None,
            "deals": deals,
            "seed": first.seed,
            "params": json.dumps(dict(first.options)),
        }
        for rank, (own, after) in enumerate(zip(order, [*order[1:], None], strict=True), 1)
    ]
    recording.add(HEAD_TO_HEAD, [shared | row for row in pairs])
    recording.add(STANDINGS, [shared | row for row in ranks])
    recording.tournament_ids.append(tournament_id)


def _names(tables: _Tables) -> dict[int, str]:
    return {sides[0]: configuration.seats[0].name for sides, configuration in tables.items()}


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
