"""The findings as a whole, on made-up results."""

import itertools
from collections import Counter

import numpy as np
import pytest

from parlour.results.findings import RISK
from parlour.results.findings_of_simulations import finding_of_games
from parlour.results.pooled import Pooled

RUNS = 300
CLAIMS = ("more than chance explains", "fewer cards than with", "often than with", "comes first")


def teams(luck, strategies, sizes, games, lead=0.0, shared=0.0):
    """Cards left are skewed, as they are in play. The first strategy leaves `lead` fewer.

    In a `shared` part of its games, a strategy leaves what the deal alone decides.
    """
    dealt = luck.geometric(1 / 8, games) if shared else 0
    for (number, name), size in itertools.product(enumerate("abcdefgh"[:strategies]), sizes):
        left = luck.geometric(1 / (8 - lead * (not number)), games)
        left = np.where(luck.random(games) < shared, dealt, left) if shared else left
        yield pooled("the_game", [name], {"hand_size": size}, cards_left=left), left


def rivals(luck, strategies, sizes, games, shared=0.0):
    dealt = luck.integers(0, 2, games)
    for seats, dice in itertools.product(itertools.combinations("abcdefgh"[:strategies], 2), sizes):
        won = np.where(luck.random(games) < shared, dealt, luck.integers(0, 2, games))
        yield pooled("liars_dice", seats, {"dice": dice}, winner=1 - won, won=won), 100 * won


def pooled(game, seats, rules, **metrics):
    values, counts = {"strategy": "+".join(seats), **rules}, {}
    for metric, by_game in metrics.items():
        counts[metric] = Counter(by_game.tolist())
    return Pooled(game, seats, rules, values, values, {0: (str(values), len(by_game))}, counts)


def said(made_up, kept=0):
    """The finding, if the first `kept` games of each result can be paired."""
    scores = dict(made_up)
    by_id = {each.seeds[0][0]: own[:kept] for each, own in scores.items()}

    def read(terms, _most_deals):
        for number, own in itertools.groupby(terms, lambda term: term.matchup) if kept else ():
            by_deal = sum(term.weight * by_id[term.config_id] for term in own)
            yield number, len(by_deal), by_deal.mean(), len(by_deal) * by_deal.var()

    return finding_of_games(list(scores), RISK, read).text


def false_claims(texts):
    return sum(any(each in text for each in CLAIMS) or "lead under 1" in text for text in texts)


@pytest.mark.parametrize("made_up", [teams, rivals])
@pytest.mark.parametrize(
    ("strategies", "sizes", "games"),
    [(2, [6], 3), (2, [6], 500), (8, [6], 50), (3, [4, 5, 6], 200)],
)
def test_among_equals_a_lead_is_claimed_in_at_most_one_run_in_twenty(
    made_up, strategies, sizes, games
):
    luck = np.random.default_rng(1)
    texts = [said(made_up(luck, strategies, sizes, games)) for _ in range(RUNS)]
    assert false_claims(texts) <= RUNS / 20


@pytest.mark.parametrize("made_up", [teams, rivals])
@pytest.mark.parametrize(
    ("shared", "games", "kept"), [(0.0, 200, 200), (0.8, 400, 400), (0.998, 4000, 100)]
)
def test_pairing_claims_no_more_among_equals(made_up, shared, games, kept):
    """In the last case, the few games that are kept seldom include one that differs."""
    luck = np.random.default_rng(1)
    texts = [said(made_up(luck, 2, [4, 5], games, shared=shared), kept) for _ in range(RUNS)]
    assert false_claims(texts) <= RUNS / 20


@pytest.mark.parametrize("kept", [20_000, 5000])
def test_pairing_finds_a_lead_that_the_luck_of_the_deal_hides(kept):
    luck = np.random.default_rng(1)
    runs = [list(teams(luck, 2, [6], 20_000, lead=2.5, shared=0.96)) for _ in range(20)]
    assert not any("comes first" in said(each) for each in runs[:10])
    assert sum("a comes first" in said(each, kept) for each in runs) >= 15


def test_a_real_lead_is_found():
    luck = np.random.default_rng(1)
    texts = [said(teams(luck, 4, [6], 500, lead=2.5)) for _ in range(50)]
    assert all("a comes first of 4" in text for text in texts)
