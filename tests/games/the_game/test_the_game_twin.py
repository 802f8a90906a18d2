"""The compiled game against its plain twin, move for move."""

import random

import pytest
from hypothesis import given, settings, strategies as st
from the_game_tables import STUDY, built_in, record, shuffled, table_of, view_of
from the_game_twin import Twin, best_plan, legal, play_twin

from parlour.games.the_game import PILES, card_of, pile_of, play_best_plan, play_deck
from parlour.games.the_game.strategies import STRATEGIES


@pytest.mark.parametrize("players", range(1, 6))
@pytest.mark.parametrize("name", STUDY)
def test_same_moves(name, players):
    for seed, empty_hand in enumerate(["sits_out", "ends_game"] * 2):
        deck = shuffled(f"{name} {players} {seed}")
        table = table_of([built_in(name)] * players, empty_hand=empty_hand)
        twins = [Twin.named(name)] * players
        assert record(table, deck) == play_twin(deck, twins, empty_hand=empty_hand)


@pytest.mark.parametrize("seed", range(100))
def test_same_moves_for_mixed_teams_and_any_options(seed):
    luck = random.Random(seed)
    team, twins = [], []
    for name in luck.choices(STUDY, k=luck.randint(1, 5)):
        varied = [each for each in STRATEGIES[name].parameters if each in Twin.__annotations__]
        values = {each: luck.randint(0, 1 if each == "hold_pairs" else 15) for each in varied}
        team.append(built_in(name, **values))
        twins.append(Twin.named(name, **values))
    size = luck.randint(1, 8)
    options = {
        "hand_size": size,
        "min_play": luck.randint(1, min(size, 3)),
        "on_fire": seed % 2 == 1,
    }
    deck = shuffled(seed)
    assert record(table_of(team, **options), deck) == play_twin(deck, twins, **options)


@pytest.mark.parametrize("name", STRATEGIES)
def test_plain_python_plays_the_same_game(name):
    team, deck = [built_in(name)] * 3, shuffled(name)
    compiled = record(table_of(team), deck)
    assert record(table_of(team, interpreted=True), deck) == compiled
    if not team[0].values:
        assert play_deck(deck, strategy=STRATEGIES[name], players=3) == compiled[0]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    hand=st.sets(st.sampled_from([n for n in range(30, 70) if n % 10 < 3]), min_size=1, max_size=6),
    tops=st.tuples(*[st.integers(25, 75)] * 4),
)
def test_best_plan_in_hands_full_of_pairs(hand, tops):
    hand -= set(tops)
    if any(legal(card, tops[pile], pile) for card in hand for pile in PILES):
        move = play_best_plan(view_of(hand, tops))
        assert (card_of(move), pile_of(move)) == best_plan(hand, tops, [0] * 4)[1:]
