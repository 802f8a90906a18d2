"""The rules hold whatever the players do."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import chisquare
from the_game_tables import built_in, cards_left, record, shuffled, table_of
from the_game_twin import legal

from parlour.base.errors import BadInput
from parlour.games import IllegalMove, rule
from parlour.games.compiler.seats import Player
from parlour.games.the_game import CLAIM, END_TURN, GOOD_MOVE, PASS, PILES, STUCK, Ruleset
from parlour.games.the_game import level_of, loudest, play, play_best_plan, play_deck, playable
from parlour.games.the_game import signal
from parlour.games.the_game.rules.engine import deal
from parlour.games.the_game.rules.signals import allowed
from parlour.games.the_game.strategies import STRATEGIES

IN_ORDER = list(range(2, 100))


def check_rules(deck, left, moves, players, hand_size, min_play, empty_hand):
    """Follows a game with lists, as a referee would."""
    deck = list(deck)
    hands = [[deck.pop(0) for _ in range(hand_size)] for _ in range(players)]
    tops, turn, count = [1, 1, 100, 100], moves[0][0], 0
    for seat, *move in moves:
        assert seat == turn
        if move:
            card, pile = move
            assert legal(card, tops[pile], pile)
            hands[seat].remove(card)
            tops[pile], count = card, count + 1
            continue
        assert count >= (min_play if deck else 1)
        hands[seat] += deck[:count]
        deck, count, turn = deck[count:], 0, (turn + 1) % players
        while empty_hand == "sits_out" and any(hands) and not hands[turn]:
            turn = (turn + 1) % players
    assert left == len(deck) + sum(map(len, hands))
    assert count < (min_play if deck else 1)
    assert not any(legal(card, tops[pile], pile) for card in hands[turn] for pile in PILES)


@st.composite
def options(draw):
    size = draw(st.integers(1, 16))
    return {
        "hand_size": size,
        "min_play": draw(st.integers(1, min(size, 4))),
        "empty_hand": draw(st.sampled_from(["sits_out", "ends_game"])),
    }


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    deck=st.permutations(IN_ORDER),
    names=st.lists(st.sampled_from(list(STRATEGIES)), min_size=1, max_size=5),
    chosen=options(),
)
def test_built_in_teams_keep_the_rules(deck, names, chosen):
    left, moves = record(table_of([built_in(name) for name in names], **chosen), deck)
    check_rules(deck, left, moves, len(names), **chosen)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(seed=st.integers(), players=st.integers(1, 5), chosen=options())
def test_players_who_move_at_random_keep_the_rules(seed, players, chosen):
    luck = random.Random(seed)

    def any_move(view):
        moves = [play(card, pile) for pile in PILES for card in playable(view, pile)]
        assert moves, "a seat is asked only if it can play"
        return luck.choice(moves + [END_TURN, PASS] * 9 * (view.played_this_turn >= view.minimum))

    team, deck = [Player("any", Ruleset(moves=[any_move]))] * players, shuffled(seed)
    left, moves = record(table_of(team, interpreted=True, **chosen), deck)
    check_rules(deck, left, moves, players, **chosen)


def test_deals_hold_every_card_once_and_favour_no_place():
    decks = np.zeros((1000, 98), np.int64)
    for number, deck in enumerate(decks):
        deal(7, number, deck)
    assert (np.sort(decks) == IN_ORDER).all()
    counts = np.array([np.bincount(column, minlength=100)[2:] for column in decks.T])
    assert 0.001 < chisquare(counts.ravel(), ddof=97).pvalue < 0.999


def test_a_game_depends_only_on_its_seed_and_number():
    team = [built_in("best_signals")] * 3
    whole = cards_left(table_of(team), 40)
    assert (cards_left(table_of(team), 15, first=25) == whole[25:]).all()
    assert (cards_left(table_of(team, interpreted=True), 2, first=7) == whole[7:9]).all()
    assert (cards_left(table_of(team, seed=1), 40) != whole).any()


def test_views_are_from_the_seat_that_is_asked():
    moving, signalling = [], []

    def watch(view):
        moving.append(view)
        return PASS

    def tell_of_lowest_card(view):
        signalling.append(view)
        return signal(min(view.hand) // 6 % 4, CLAIM)

    ruleset = Ruleset(moves=[watch, play_best_plan(reach=0)], signals=[tell_of_lowest_card])
    table_of([Player("", ruleset)] * 3, interpreted=True).moves_on(IN_ORDER)

    view, (next_seat, last_seat) = moving[1], signalling[2:4]
    assert (list(view.hand), list(view.played)) == ([3, 4, 5, 6, 7], [2])
    assert view[3:9] == (
        1,
        2,
        80,
        3,
        (5, 6, 6, 0, 0),
        (0, signal(1, CLAIM), signal(2, CLAIM), 0, 0),
    )
    assert (list(next_seat.hand), next_seat.hand_sizes) == (IN_ORDER[6:12], (6, 6, 5, 0, 0))
    assert (list(last_seat.hand), last_seat.hand_sizes) == (IN_ORDER[12:18], (6, 5, 6, 0, 0))
    assert all(each.hand and not any(each.signals) for each in signalling)


def test_signals_carry_four_levels_a_pile_and_stuck():
    heard = {allowed(bits) for bits in [*range(1 << 17), -1, 1 << 40]}
    assert len(heard) == 4**4 * 2
    assert level_of(signal(2, GOOD_MOVE) | signal(2, CLAIM) | STUCK, 2) == CLAIM


def test_the_engine_rounds_what_is_said():
    heard = set()

    def listen(view):
        heard.add((view.signals[1], loudest(view, 0)))
        return PASS

    ruleset = Ruleset(moves=[listen, play_best_plan], signals=[lambda view: -1])
    play_deck(shuffled(0), strategy=ruleset, players=2, empty_hand="ends_game")
    assert heard - {(0, 0)} == {(STUCK | sum(signal(pile, CLAIM) for pile in PILES), CLAIM)}


@rule
def misplay(view, card=0, pile=0, answer=0):
    """Opens with 7 on pile 0, and then does as it is told."""
    if not view.played:
        return play(7, 0)
    return play(card, pile) if card else answer


MISPLAYER = Ruleset(moves=[misplay])


@pytest.mark.parametrize("interpreted", [False, True])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"card": 50}, "played 50, which seat 0 does not hold"),
        ({"card": 7, "pile": 1}, "played 7, which seat 0 does not hold"),
        ({"card": 3}, "played 3 from seat 0 on pile 0, which rises from 7"),
        ({"card": 100}, "a card that is not one of 2 to 99"),
        ({"card": 3, "pile": 4}, "a pile that is not one of 0 to 3"),
        ({"card": 3, "pile": -1}, "a pile that is not one of 0 to 3"),
        ({"answer": END_TURN}, "ended the turn of seat 0 under the minimum"),
        ({"answer": PASS}, "ended the turn of seat 0 under the minimum"),
        ({"answer": 3}, "answered 3 for seat 0"),
        ({"answer": play(3, 1) + 4}, "answered 773 for seat 0"),
        ({"answer": -(2**40)}, "answered -1099511627776 for seat 0"),
    ],
)
def test_illegal_moves_are_named(values, message, interpreted):
    table = table_of([Player("", MISPLAYER, values, origin=__file__)], interpreted=interpreted)
    with pytest.raises(IllegalMove, match=message) as caught:
        table.moves_on(IN_ORDER)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("deck", "keys", "message"),
    [
        (IN_ORDER[1:], {}, r"Got 97 cards, without \[2\]"),
        ([3, *IN_ORDER[1:]], {}, r"Got 98 cards, without \[2\]"),
        (IN_ORDER, {"strategy": "bset"}, 'Did you mean "best"'),
        (IN_ORDER, {"player": 2}, 'Did you mean "players"'),
        (IN_ORDER, {"players": 6}, "players=6: .* 5"),
        (IN_ORDER, {"min_play": 7}, "min_play can be at most hand_size, which is 6, got 7"),
    ],
)
def test_play_deck_refuses_bad_input(deck, keys, message):
    with pytest.raises(BadInput, match=message):
        play_deck(deck, **keys)
