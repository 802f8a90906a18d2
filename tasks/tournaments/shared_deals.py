"""Ranks strategies that each play the same deals by themselves, alone or as a team."""

from collections.abc import Mapping, Sequence

import numpy as np

from parlour.games.contract import Figure
from parlour.tasks import estimate
from parlour.tasks.tournaments.standings import Batches, Standings, variances_of_differences


def rate_by_figure(
    figure: Figure, batches: Batches, histograms: Sequence[Mapping[int, int]]
) -> Standings:
    """`batches` and `histograms` are by entrant. A rating is the figure, as a summary gives it."""
    ratings, low, high = np.array([estimate(figure, each) for each in histograms]).T
    deals = batches.deals.sum(axis=-1)
    errors = batches.residuals / deals[:, None]
    # One made-up pair that differs keeps a lead honest when few others do.
    variances = variances_of_differences(errors @ errors.T) + (figure.step / deals.min()) ** 2
    margins = batches.margins(variances) + (0 if batches.filled > 1 else np.inf)
    differences = ratings[:, None] - ratings
    return Standings(
        ratings=ratings,
        low=low,
        high=high,
        order=np.argsort(-ratings if figure.higher_is_better else ratings, kind="stable").tolist(),
        leads=batches.leads(differences if figure.higher_is_better else -differences, variances),
        scores=differences,
        score_low=differences - margins,
        score_high=differences + margins,
        circle=[],
    )
