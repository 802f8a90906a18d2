"""Rates rivals from every pairing's results: by payoffs, or by Bradley-Terry on the Elo scale.

That model gives A the chance 1 / (1 + 10^((B - A) / 400)) of beating B.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.special import expit

from parlour.tasks import Lead
from parlour.tasks.tournaments.standings import Batches, Floats, Standings, are_clear
from parlour.tasks.tournaments.standings import variances_of_differences

_ELO, _MEAN_RATING = 400 / math.log(10), 1500
_MADE_UP = 0.5
"""The wins that each side of a pairing is given, so that one who never wins has a finite rating."""
_MOST_STEPS = 200


def rate_rivals(batches: Batches) -> Standings:
    """`batches` is by entrant and opponent. A deal scores the share won of its two games.

    At mixed tables a game is half a deal, and counts for those pairs of whom one has won it.
    """
    has_games = batches.deals.sum(axis=-1) > 0
    have_met = has_games if batches.sizes is None else 1 - np.eye(len(has_games))
    made_up: Floats = np.where(have_met, _MADE_UP, 0.0)
    wins, residuals = 2 * batches.totals.sum(axis=-1) + made_up, 2 * batches.residuals
    strengths = _most_likely(wins)
    # The sandwich estimate, which holds even if the model does not. The made-up wins are as
    # uncertain as they are many, which is what counts where the real ones all went one way.
    shares = np.where(has_games, batches.means, 0.5)
    misfit = shares - expit(strengths[:, None] - strengths)
    by_entrant = (residuals + 2 * batches.surplus * misfit[..., None]).sum(axis=1)
    inverse = _inverse_information(wins, strengths)
    covariance = inverse @ (by_entrant @ by_entrant.T + _laplacian(made_up)) @ inverse
    margins, ratings = _ELO * batches.margins(np.diag(covariance)), _MEAN_RATING + _ELO * strengths

    games = np.maximum(2 * batches.deals.sum(axis=-1), 1)
    variances = ((residuals**2).sum(axis=-1) + 2 * made_up) / games**2
    return Standings(
        ratings=ratings,
        low=ratings - margins,
        high=ratings + margins,
        order=np.argsort(-ratings.round(9), kind="stable").tolist(),
        leads=batches.leads(
            ratings[:, None] - ratings, _ELO**2 * variances_of_differences(covariance)
        ),
        scores=100 * shares,
        score_low=100 * np.maximum(shares - batches.margins(variances), 0),
        score_high=100 * np.minimum(shares + batches.margins(variances), 1),
        circle=shortest_circle(batches.leads(shares - 0.5, variances)),
    )


def rate_by_payoff(batches: Batches, rivals: int = 0) -> Standings:
    """`batches` is by entrant and opponent. The ratings are those of `mean_payoffs`."""
    payoffs = batches.means
    errors = batches.residuals / np.maximum(batches.deals.sum(axis=-1), 1)[..., None]
    ratings, by_entrant = mean_payoffs(payoffs, rivals), mean_payoffs(errors, rivals)
    covariance, variances = by_entrant @ by_entrant.T, (errors**2).sum(axis=-1)
    unknown = 0 if batches.filled > 1 else np.inf
    margins, each = (batches.margins(v) + unknown for v in (np.diag(covariance), variances))
    made_up = 1 / batches.deals.sum(axis=-1).max() ** 2  # In case all deals have paid alike.
    return Standings(
        ratings=ratings,
        low=ratings - margins,
        high=ratings + margins,
        order=np.argsort(-ratings.round(12), kind="stable").tolist(),
        leads=batches.leads(
            ratings[:, None] - ratings, variances_of_differences(covariance) + made_up
        ),
        scores=payoffs,
        score_low=payoffs - each,
        score_high=payoffs + each,
        circle=shortest_circle(batches.leads(payoffs, variances + made_up)),
    )


def mean_payoffs(by_pairing: Floats, rivals: int) -> Floats:
    """Gives each entrant's mean over its opponents.

    In a gauntlet the last are the `rivals`. They are put on the others' scale, with a mean of 0.
    """
    totals: Floats = by_pairing.sum(axis=1)
    if not rivals:
        return totals / (len(totals) - 1)
    own = totals[-rivals:] / (len(totals) - rivals)
    return np.concatenate([totals[:-rivals] / rivals, own - own.mean(axis=0)])


def payoff_leads(tables: Sequence[Sequence[int]], first_seats: Floats) -> Floats:
    """Gives by entrant and opponent how much more one is paid than the other where both sit.

    `first_seats` is by table. It is scaled so that its mean over opponents is a mean payoff.
    """
    sides = np.array(tables)
    entrants, seats = sides.max() + 1, sides.shape[1]
    totals, shared = np.zeros((2, entrants, entrants, *first_seats.shape[1:]))
    for seat in range(1, seats):
        np.add.at(totals, (sides[:, 0], sides[:, seat]), first_seats)
        np.add.at(shared, (sides[:, 0], sides[:, seat]), 1)
    means = totals / np.maximum(shared, 1)
    leads: Floats = (means - means.swapaxes(0, 1)) * ((seats - 1) / seats)
    return leads


def wins_at_mixed_tables(
    tables: Sequence[Sequence[int]], named: Floats, sizes: Floats, *, is_a_win: bool
) -> Batches:
    """Breaks games into pairs: a winner has beaten each of the others, and a loser lost to each.

    `named` counts, by table, seat and batch, the games that the seat has won or else lost. If a
    seat's chance is in proportion to its strength, the pairs follow Bradley and Terry's model.
    """
    sides = np.array(tables)
    wins = np.zeros((sides.max() + 1, sides.max() + 1, len(sizes)))
    for seat, other in itertools.permutations(range(sides.shape[1]), 2):
        np.add.at(wins, (sides[:, seat], sides[:, other]), named[:, seat if is_a_win else other])
    return Batches((wins + wins.swapaxes(0, 1)) / 2, wins / 2, sizes)


def _most_likely(wins: Floats) -> Floats:
    """Newton's method, with steps kept short. The strengths are log odds, with a mean of 0."""
    strengths = np.zeros(len(wins))
    for _ in range(_MOST_STEPS):
        surplus = (wins - (wins + wins.T) * expit(strengths[:, None] - strengths)).sum(axis=1)
        step = _inverse_information(wins, strengths) @ surplus
        strengths += step / max(1, np.ptp(step))
        if np.ptp(step) < 1e-10:
            break
    return strengths


def _inverse_information(wins: Floats, strengths: Floats) -> Floats:
    """Its inverse among the strengths whose mean is 0, as adding to all changes no chance."""
    chances = expit(strengths[:, None] - strengths)
    information = _laplacian((wins + wins.T) * chances * chances.T)
    inverse: Floats = np.linalg.inv(information + 1 / len(wins)) - 1 / len(wins)
    return inverse


def _laplacian(by_pairing: Floats) -> Floats:
    laplacian: Floats = np.diag(by_pairing.sum(axis=1)) - by_pairing
    return laplacian


def shortest_circle(pairings: Sequence[Sequence[Lead]]) -> list[int]:
    """Of very many pairings some would seem won by chance, so all are held to 95% together."""
    beats = are_clear(pairings, 0.05 / math.comb(len(pairings), 2))
    steps, before = shortest_path(beats, unweighted=True, return_predecessors=True)
    lengths = np.where(beats.T, steps, np.inf)
    first, last = map(int, np.unravel_index(lengths.argmin(), lengths.shape))
    circle = [last] if np.isfinite(lengths[first, last]) else []
    while circle and circle[0] != first:
        circle.insert(0, int(before[first, circle[0]]))
    return circle
