"""Rates a tournament from its tables' exact figures, which owe nothing to the deals."""

import numpy as np

from parlour.games.contract import Figure, simulation_of
from parlour.tasks import Lead, Stored, exact_value
from parlour.tasks.tournaments.result_rows import Tables, names_at
from parlour.tasks.tournaments.standings import Floats, Standings


def exact_standings(figure: Figure, tables: Tables, stored: Stored) -> Standings | None:
    """Gives None unless every table has an exact figure, and for Elo, which goes deal by deal."""
    simulation = simulation_of(next(iter(tables.values())).game)
    if not simulation.has_exact or (simulation.rivals and not figure.is_payoff):
        return None
    exact, entrants = stored.exact([each.config_id for each in tables.values()]), names_at(tables)
    values = np.zeros([len(entrants)] * (1 + simulation.rivals))
    for sides, table in tables.items():
        if not (chances := exact.get((table.config_id, figure.metric))):
            return None
        values[sides] = exact_value(figure, chances)
    circle = []
    if simulation.rivals:
        from parlour.tasks.tournaments.rivals import shortest_circle  # SciPy is slow to load.

        scores = (values - values.T) / 2
        ratings = (scores.sum(axis=1) / (len(entrants) - 1)).round(9)
        circle = shortest_circle(_leads(scores))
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
