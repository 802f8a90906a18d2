"""The findings as a whole, on made-up results."""

import itertools
from collections import Counter

import numpy as np
import pytest

from parlour.results.findings_of_simulations import finding_of_games
from parlour.results.leads import RISK
from parlour.results.pooled import Pooled

RUNS = 300
CLAIMS = ("more than chance explains", "fewer cards than with", "often than with", "comes first")


def teams(luck, strategies, sizes, games, lead=0.0):
    """Cards left are skewed, as they are in play. The first strategy leaves `lead` fewer."""
    for (number, name), size in itertools.product(enumerate("abcdefgh"[:strategies]), sizes):
        left = Counter(luck.geometric(1 / (8 - lead * (not number)), games).tolist())
        values, rules = {"strategy": name, "hand_size": size}, f"hand_size={size}"
        yield Pooled(
            "the_game", [name], rules, values, values, {0: ""}, {"cards_left": left}, games
        )


def rivals(luck, strategies, sizes, games):
    for seats, dice in itertools.product(itertools.combinations("abcdefgh"[:strategies], 2), sizes):
        wins = int(luck.binomial(games, 0.5))
        counts = {"winner": {0: wins, 1: games - wins}, "won": {1: wins, 0: games - wins}}
        values = {"strategy": "+".join(seats), "dice": dice}
        yield Pooled("liars_dice", seats, f"dice={dice}", values, values, {0: ""}, counts, games)


def said(results):
    return finding_of_games(list(results), RISK, lambda *_: None).text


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
    false = [any(each in text for each in CLAIMS) or "lead under 1" in text for text in texts]
    assert sum(false) <= RUNS / 20


def test_a_real_lead_is_found():
    luck = np.random.default_rng(1)
    texts = [said(teams(luck, 4, [6], 500, lead=2.5)) for _ in range(50)]
    assert all("a comes first of 4" in text for text in texts)
