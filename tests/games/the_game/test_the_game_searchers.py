"""The searchers: what they may know, what they guess, and that searching wins games."""

import itertools
import random

import numpy as np
import pytest
from the_game_tables import built_in, cards_left, record, shuffled, table_of, view_of
from the_game_twin import legal

from parlour.games.compiler import kernel
from parlour.games.the_game import PILES, Cards, play, signal_by_counting, unseen
from parlour.games.the_game.rules.stack_lists import card_slots
from parlour.games.the_game.search.guessed_deals import guess_deal
from parlour.games.the_game.search.playouts import candidates, hasty_counters, is_lost, play_out

SEARCHERS = {
    "searcher": "counter",
    "searcher_signals": "counter_signals",
    "deep_searcher": "counter",
}


@pytest.mark.parametrize(("searcher", "counter"), SEARCHERS.items())
@pytest.mark.parametrize(
    "options",
    [{}, {"on_fire": True}, {"min_play": 3, "hand_size": 5}, {"empty_hand": "ends_game"}],
)
def test_with_nothing_to_search_it_is_the_counter(searcher, counter, options):
    for players, seed in itertools.product((1, 3, 5), range(3)):
        plain, idle = (
            [each] * players for each in (built_in(counter), built_in(searcher, last_cards=0))
        )
        deck = shuffled(seed)
        assert record(table_of(idle, **options), deck) == record(table_of(plain, **options), deck)


@pytest.mark.parametrize("name", SEARCHERS)
def test_cards_that_nobody_has_drawn_change_no_move(name):
    table = table_of([built_in(name, deals=8, last_cards=98)] * 2)
    counters = table_of([built_in(SEARCHERS[name])] * 2)
    searched = 0
    for seed in range(2):
        deck = shuffled(seed)
        # Fourteen cards are dealt, and one is drawn for each that is played.
        _, moves = record(table, deck)
        _, others = record(table, deck[:60] + deck[:59:-1])
        assert moves[:46] == others[:46]
        assert moves != others
        searched += moves != record(counters, deck)[1]
    assert searched


def test_a_partners_hand_changes_no_move_of_the_first_turn():
    table = table_of([built_in("searcher", deals=16, last_cards=98), built_in("counter")])
    deck = [2, 3, 13, 40, 61, 97, 99]
    rest = [card for card in range(30, 72) if card not in deck]
    turns = set()
    for seed in range(3):
        hidden = random.Random(seed).sample(rest, len(rest))
        hidden += [card for card in range(2, 100) if card not in deck + rest]
        _, moves = record(table, deck + hidden)
        turns.add(tuple(itertools.takewhile(lambda move: move[0] == 0, moves)))
    [turn] = turns
    assert len(turn) > 2


@kernel
def guessed_hands(view, key):
    hands, deck = card_slots(), np.zeros(98, np.int64)
    guess_deal(view, key, True, hands, deck)
    return hands[1], hands[2], deck


@pytest.mark.parametrize("seed", range(10))
def test_guessed_hands_say_what_was_said(seed):
    deck = shuffled(seed)
    tops, played = (22, 35, 81, 70), {22, 35, 81, 70, *range(2, 15), *range(88, 100)}
    own, *others = (set([c for c in deck if c not in played][n : n + 6]) for n in (0, 6, 12))
    sizes = {"players": 3, "hand_sizes": (6, 6, 6, 0, 0), "deck_size": 98 - 18 - len(played)}

    def said(hand):
        return signal_by_counting(view_of(hand, tops, played, **sizes))

    view = view_of(own, tops, played, signals=(0, *map(said, others), 0, 0), **sizes)
    guesses = [guessed_hands(view, key) for key in range(10)]
    for first, second, rest in guesses:
        assert (said(first), said(second)) == view.signals[1:3]
        assert sorted([*first, *second, *rest[-view.deck_size :]]) == list(unseen(view))
    assert len({tuple(first) for first, _, _ in guesses}) > 5


def can_be_won(cards, tops):
    """With every card open to play in any order."""
    return not cards or any(
        can_be_won(cards - {card}, (*tops[:pile], card, *tops[pile + 1 :]))
        for card in cards
        for pile in PILES
        if legal(card, tops[pile], pile)
    )


def test_a_game_that_is_given_up_could_not_be_won():
    luck, given_up = random.Random(1), 0
    for _ in range(3000):
        drawn = luck.sample([n for n in range(20, 80) if n % 10 < 2], 8)
        cards, tops = set(drawn[:4]), tuple(drawn[4:])
        if is_lost(Cards(set(range(2, 100)) - cards), tops):
            given_up += 1
            assert not can_be_won(cards, tops)
    assert given_up > 20


@pytest.mark.parametrize(
    "fields", [{}, {"minimum": 3}, {"minimum": 5, "on_fire": True}, {"on_fire": True}]
)
def test_counters_that_keep_to_their_lines_play_otherwise_and_about_as_well(fields):
    view = view_of([4, 9, 19, 47, 58, 88, 96], deck_size=84, **fields)
    left = []
    for keeps_to_line in (False, True):
        team = hasty_counters(view, False, keeps_to_line)._replace(stop_when_lost=False)
        moves, _, _ = candidates(view, team.moves)
        left.append(play_out(view, team, moves[:1], 0, 600))
    assert (left[0] != left[1]).any()
    assert left[1].mean() < 1.1 * left[0].mean() + 0.3


def test_a_play_out_follows_the_line_that_it_is_given():
    """The last three cards all fit the one pile that is open, but only in their order."""
    played = set(range(2, 100)) - {96, 97, 98}
    sizes = {"deck_size": 0, "minimum": 1, "players": 1, "hand_sizes": (3, 0, 0, 0, 0)}
    view = view_of([96, 97, 98], (95, 99, 2, 3), played, **sizes)
    lines = np.array([play(96, 0) | play(card, 0) << 16 for card in (97, 98)])
    assert play_out(view, hasty_counters(view, False, True), lines, 0, 1).tolist() == [[0, 1]]


@pytest.mark.parametrize("name", ["searcher", "deep_searcher"])
def test_searching_wins_games_that_the_counter_loses(name):
    counted, searched = (
        cards_left(table_of([player] * 4, min_play=3), 150) == 0
        for player in (built_in("counter"), built_in(name, deals=32, last_cards=30))
    )
    assert (searched & ~counted).sum() >= 5 + 2 * (counted & ~searched).sum()
