"""The fire cards by worked examples, and how the built-in strategies meet them."""

import pytest
from the_game_tables import STUDY, built_in, cards_left, record, shuffled, table_of, view_of
from the_game_twin import Twin, play_twin

from parlour.games import Player, Seats
from parlour.games.the_game import END_TURN, PILES, Ruleset, card_of, is_burning, must_cover, only
from parlour.games.the_game import pile_of, play, play_deck
from parlour.games.the_game.rules.view import MOVE


def scripted(first_cards, moves, players=2, **options):
    """The cards left, and what each view said, when hands of four play these moves."""
    left, seen = list(moves), []

    def mover(view):
        seen.append(
            ([p for p in PILES if is_burning(view, p)], [p for p in PILES if must_cover(view, p)])
        )
        if not left:
            raise StopIteration
        move = left.pop(0)
        return play(*move) if move else END_TURN

    deck = [*first_cards, *(card for card in range(2, 100) if card not in first_cards)]
    table = table_of(
        [Player("", Ruleset(moves=[mover]))] * players, interpreted=True, hand_size=4, **options
    )
    try:
        return table.moves_on(deck)[0], seen
    except StopIteration:
        return None, seen


HANDS = [20, 22, 90, 91, 23, 33, 80, 70]
LIGHTS = [(20, 0), (22, 0), None]


def test_a_fire_that_the_next_turn_leaves_ends_the_game():
    left, seen = scripted(HANDS, [*LIGHTS, (80, 2), (70, 2), None], on_fire=True)
    assert left == 94
    assert seen == [([], [])] * 2 + [([0], [])] + [([0], [0])] * 3


def test_without_the_rule_nothing_burns():
    left, seen = scripted(HANDS, [*LIGHTS, (80, 2), (70, 2), None])
    assert (left, seen) == (None, [([], [])] * 7)


def test_the_last_card_of_the_next_turn_is_in_time():
    left, seen = scripted(HANDS, [*LIGHTS, (80, 2), (23, 0), None], on_fire=True)
    assert (left, seen[-1]) == (None, ([], []))


def test_a_fire_on_a_fire_has_a_turn_of_its_own():
    left, seen = scripted(HANDS, [*LIGHTS, (80, 2), (33, 0), None], on_fire=True)
    assert (left, seen[-2:]) == (None, [([0], []), ([0], [0])])


def lowest_on_pile_0_but(last):
    """Plays the minimum in rising order on pile 0, but for some cards that go on pile 1."""

    def mover(view):
        if view.played_this_turn >= view.minimum and not view.due:
            return END_TURN
        card = min(view.hand, key=lambda card: (card in last, card))
        return play(card, int(card in last))

    return Ruleset(moves=[mover])


@pytest.mark.parametrize("last", [[77], [66, 77]])
def test_playing_the_last_card_wins_even_if_it_burns(last):
    deck = [card for card in range(2, 100) if card not in last] + last
    assert play_deck(deck, strategy=lowest_on_pile_0_but(last), players=1, on_fire=True) == 0


def test_five_players_agree_with_the_twin_to_the_end_where_seats_sit_out():
    table, lefts = table_of([built_in("best_signals")] * 5, on_fire=True), []
    for deck in map(shuffled, range(25)):
        assert record(table, deck) == play_twin(
            deck, [Twin.named("best_signals")] * 5, on_fire=True
        )
        lefts.append(record(table, deck)[0])
    assert 0 in lefts


@pytest.mark.parametrize("name", [*STUDY, "counter", "counter_signals"])
def test_every_strategy_covers_what_is_due_when_it_can(name):
    # 90 is a dreadful card for pile 0, and the only one that fits it.
    view = view_of([3, 4, 90], tops=(33, 1, 100, 100), played=[33], on_fire=True, burning=1, due=1)
    moves = []
    [answer, _] = Seats([built_in(name)] * 2, interpreted=True).answers(MOVE)
    while view.hand and (move := answer(view)) >= 0:
        moves.append(move)
        tops = [*view.tops[: pile_of(move)], card_of(move), *view.tops[pile_of(move) + 1 :]]
        due = view.due & ~(1 << pile_of(move))
        view = view._replace(
            hand=view.hand - only(card_of(move)),
            tops=tuple(tops),
            played_this_turn=len(moves),
            due=due,
            burning=due,
        )
    assert play(90, 0) in moves


def test_the_counters_fire_prices_win_games():
    careless = built_in("counter", fire=0, fire_trap=0, fire_skips=0, kept_fire=0)
    wins = [
        (cards_left(table_of([each] * 4, on_fire=True), 1500) == 0).mean()
        for each in (built_in("counter"), careless)
    ]
    assert wins[0] > wins[1] + 0.03
