"""Rates a tournament from the games that its tables have stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parlour.games.contract import CarriedGame, simulation_of
from parlour.tasks import DealScores, Stored, is_interval_sound
from parlour.tasks.players import FORFEITED
from parlour.tasks.tournaments.exact_ratings import exact_standings
from parlour.tasks.tournaments.result_rows import Rated
from parlour.tasks.tournaments.seating import Seating, Tables, is_amount
from parlour.tasks.tournaments.shared_deals import rate_by_figure
from parlour.tasks.tournaments.standings import BATCHES, Batches, Floats, Standings

_WIN_DRAW_OR_LOSS = {-1, -0.5, 0, 0.5, 1}
"""The payoffs that say no more than who has won. A forfeit of a draw pays 1 less than the draw."""


def rate(
    seating: Seating, tables: Tables, stored: Stored, left_out: Sequence[str]
) -> tuple[Rated | None, bool]:
    """Gives any ratings, and whether enough games have differed for their intervals to be sound."""
    if _pays_amounts(seating, tables, stored):
        seating = replace(seating, figure=replace(seating.figure, is_payoff=True))
    figure = seating.figure
    scores = stored.deal_scores(figure, tables, BATCHES)
    if not len(scores.deals):
        return None, False
    own = scores.tables == scores.tables[0]
    sizes = np.bincount(scores.batches[own], scores.deals[own], BATCHES).astype(float)
    exact = exact_standings(seating, tables, stored)
    standings = exact or _standings(seating, tables, scores, sizes)
    forfeits = _forfeits(tables, stored) if seating.forfeit_after else {}
    is_sound = bool(exact) or all(is_interval_sound(figure, each) for each in scores.histograms)
    return Rated(seating, tables, standings, int(sizes.sum()), forfeits, left_out), is_sound


def _pays_amounts(seating: Seating, tables: Tables, stored: Stored) -> bool:
    """Tells by the stored games, for a game that does not say whether it is played for a score."""
    simulation, is_carried = simulation_of(seating.game), isinstance(seating.game, CarriedGame)
    if not (is_carried and simulation.rivals and is_amount(seating.figure)):
        return False
    paid = simulation.compared_figure
    counted = stored.histograms([each.config_id for each in tables.values()])
    values = (n for (_, metric), own in counted.items() if metric == paid.metric for n in own)
    return any(value / paid.divisor not in _WIN_DRAW_OR_LOSS for value in values)


def _standings(seating: Seating, tables: Tables, scores: DealScores, sizes: Floats) -> Standings:
    from parlour.tasks.tournaments import rivals  # SciPy is slow to load.

    figure, entrants, places = seating.figure, len(seating.entrants), scores.batches
    if scores.seats is not None:
        named = np.zeros((len(tables), seating.fewest, BATCHES))
        some = np.isin(scores.seats, range(seating.fewest))  # A draw names no seat.
        named[scores.tables[some], scores.seats[some], places[some]] = scores.deals[some]
        is_a_win = figure.higher_is_better
        return rivals.rate_rivals(
            rivals.wins_at_mixed_tables(list(tables), named, sizes, is_a_win=is_a_win)
        )
    if seating.is_mixed:
        first_seats = np.zeros((len(tables), BATCHES))
        first_seats[scores.tables, places] = scores.totals
        leads = rivals.payoff_leads(list(tables), first_seats)
        return rivals.rate_by_payoff(Batches((1 - np.eye(entrants))[..., None] * sizes, leads))
    sides = np.array(list(tables))[scores.tables].T
    deals, totals = np.zeros((2, *[entrants] * len(sides), BATCHES))
    deals[*sides, places], totals[*sides, places] = scores.deals, scores.totals
    if not simulation_of(seating.game).rivals:
        return rate_by_figure(figure, Batches(deals, totals), scores.histograms)
    swapped = (*sides[::-1], places)
    deals[swapped] = scores.deals
    totals[swapped] = (0 if figure.is_payoff else scores.deals) - scores.totals
    if figure.is_payoff:
        return rivals.rate_by_payoff(Batches(deals, totals), seating.rivals)
    return rivals.rate_rivals(Batches(deals, totals))


def _forfeits(tables: Tables, stored: Stored) -> Counter[int]:
    counted, forfeits = stored.histograms([t.config_id for t in tables.values()]), Counter[int]()
    for sides, table in tables.items():
        for seat, entrant in enumerate(sides):
            forfeits[entrant] += counted.get((table.config_id, f"{FORFEITED}{seat}"), {}).get(1, 0)
    return forfeits
