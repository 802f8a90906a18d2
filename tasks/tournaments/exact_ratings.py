"""Rates a tournament from its tables' exact figures, which owe nothing to the deals."""

import numpy as np

from parlour.games.contract import simulation_of
from parlour.tasks import Lead, Stored, exact_value
from parlour.tasks.tournaments.seating import Seating, Tables
from parlour.tasks.tournaments.standings import Floats, Standings


def exact_standings(seating: Seating, tables: Tables, stored: Stored) -> Standings | None:
    """Gives None unless every table has an exact figure, and for Elo, which goes deal by deal."""
    simulation, figure = simulation_of(seating.game), seating.figure
    if not simulation.has_exact or (simulation.rivals and not figure.is_payoff):
        return None
    exact, values = (
        stored.exact([each.config_id for each in tables.values()]),
        np.zeros(len(tables)),
    )
    for place, table in enumerate(tables.values()):
        if not (chances := exact.get((table.config_id, figure.metric))):
            return None
        values[place] = exact_value(figure, chances)
    circle = []
    if simulation.rivals:
        from parlour.tasks.tournaments import rivals  # SciPy is slow to load.

        scores = rivals.payoff_leads(list(tables), values)
        ratings = rivals.mean_payoffs(scores, seating.rivals).round(9)
        circle = rivals.shortest_circle(_leads(scores))
    else:
        scores, ratings = values[:, None] - values, values
    merits = ratings if figure.higher_is_better else -ratings
    return Standings(
        ratings=ratings,
        low=ratings,
        high=ratings,
        order=np.argsort(-merits, kind="stable").tolist(),
        leads=_leads(merits[:, None] - merits),
        scores=scores,
        score_low=scores,
        score_high=scores,
        circle=circle,
    )


def _leads(by: Floats) -> list[list[Lead]]:
    return [list(map(Lead.exact, row)) for row in by.tolist()]
