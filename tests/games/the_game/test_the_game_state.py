"""The Game move by move: who starts, signals, and what a review blames."""

import numpy as np
import pytest
from the_game_tables import built_in, table_of

import parlour
from parlour.games import Memory, Player, Seats
from parlour.games.contract import root_key
from parlour.games.the_game import CLAIM, PASS, Ruleset, play_plan_around_claims, signal
from parlour.games.the_game.rules.engine import deal
from parlour.games.the_game.rules.notation import spelt

pytestmark = pytest.mark.usefixtures("workspace")


def offers_when_asked_again(view, asked: Memory):
    asked[0] += 1
    return view.round == 2 and min(view.hand) < 12


def claims_by_its_count(view, asked: Memory):
    asked[0] += 1
    return signal(int(asked[0]) % 4, CLAIM)


def stops_by_its_count(view, asked: Memory):
    asked[0] += 1
    return PASS if asked[0] % 3 else play_plan_around_claims(view, reach=0)


COUNTING = Ruleset(
    start=offers_when_asked_again,
    moves=[stops_by_its_count, play_plan_around_claims(reach=30)],
    signals=[claims_by_its_count],
)


@pytest.mark.parametrize("listens", [False, True])
@pytest.mark.parametrize("players", [1, 3])
def test_strategies_are_asked_just_what_the_engine_asks_them(players, listens):
    team, deck = [Player("", COUNTING)] * players, np.zeros(98, np.int64)
    for index in range(3):
        deal(root_key("the_game", 0), index, deck)
        table, seats = table_of(team, interpreted=True), Seats(team, interpreted=True)
        left, log = table.moves_on(deck)
        state = parlour.start("the_game", players=players, seed=0, game_index=index)
        while state.mover is not None:
            if listens:
                state.listen(seats)
            state.play(state.ask(seats))
        cards = [(seat, move) for seat, move in state.history if " on " in move]
        assert cards == [(seat, spelt(move)) for seat, move in log if move > 0]
        assert state.payoffs() == [-left] * players
        assert seats.memory().tolist() == table.seats.memory().tolist()


@pytest.mark.parametrize(("answers", "first"), [(["no", "yes"], 1), (["pass"] * 4, 0)])
def test_who_starts_is_settled_by_moves(answers, first):
    state = parlour.start("the_game", players=2, seed=0)
    for answer in answers:
        assert state.legal_moves() == ["start", "pass"]
        state.play(answer)
    assert (state.mover, state.view(0)["question"]) == (first, "move")


def test_a_persons_signals_are_moves_until_they_are_left_to_the_adviser():
    table = parlour.table("the_game", seats="best_signals+you", seed=1)
    table.advance()
    while table.state.view(1)["question"] != "signal":
        table.play(parlour.ask("best", table.state))
        table.advance()
    assert len(set(table.state.legal_moves())) == 4**4 * 2 + 1
    assert table.hint().basis == "rule"
    table.play("Stuck bad 3, claim 0")
    assert table.state.history[-1] == (1, "claim 0, bad 3, stuck")
    assert table.advance()[0]["signals"] == ["none", "claim 0, bad 3, stuck"]
    while table.state.mover is not None:
        is_asked = table.state.view(1)["question"] == "signal"
        table.play("auto" if is_asked else parlour.ask("best", table.state))
        table.advance()
    assert [move for _, move in table.state.history].count("auto") == 1
    assert parlour.table(table.saved()).state.history == table.state.history


def test_nobody_signals_to_partners_who_do_not():
    state = parlour.start("the_game", players=2, seed=0)
    state.take_seats([built_in("best"), built_in("counter_signals")], [1])
    state.play("start")
    assert (state.mover, state.view(1)["question"]) == (0, "move")


def test_a_review_blames_a_blunder_and_not_the_counters_moves():
    table = parlour.table("the_game", players=2, seed=4)
    table.play("start")
    for _ in range(2):
        table.play(parlour.ask("counter_signals", table.state))
    hand = table.state.view(0)["hand"]
    table.play(blunder := f"{min(hand)} on 2")
    review = parlour.review(table)
    assert (review.loss > 0).tolist() == [False, False, True]
    assert (review.best == review.move).tolist() == [True, True, False]
    [worst] = review.attrs["worst"]
    assert worst.startswith(f"You chose {blunder}, with {' '.join(map(str, hand))} in hand")
