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
    # As in `compare`, one made-up pair that differs keeps a percentage honest when few others do.
    made_up = (100 / deals.min()) ** 2 if figure.within else 0
    margins = batches.margins(variances_of_differences(errors @ errors.T) + made_up)
    margins = margins if batches.filled > 1 else np.full_like(margins, np.inf)
    differences = ratings[:, None] - ratings
    return Standings(
        ratings=ratings,
        low=low,
        high=high,
        order=np.argsort(-ratings if figure.higher_is_better else ratings, kind="stable").tolist(),
        gap_margins=margins,
        scores=differences,
        score_low=differences - margins,
        score_high=differences + margins,
        circle=[],
    )
