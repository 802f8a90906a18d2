from typing import NamedTuple

import numpy as np
import pytest

from parlour.games import Question, Seats, Strategy, Weights, kernel, rule
from parlour.games.compiler.linking import compiled_address
from parlour.games.compiler.questions import PASS
from parlour.games.compiler.seats import Player


class View(NamedTuple):
    number: int


FIRST = Question("first", View, int)
UNION = Question("union", View, int, combine="union")
ask = FIRST.ask


@kernel
def asked(answers, seat, number):
    return ask(answers, seat, View(number))


@rule
def halve_even(view):
    return view.number // 2 if view.number % 2 == 0 else PASS


@rule
def scale(view, by=3, *, plus=0.5, negate=False, cap: float | None = None):
    scaled = int(view.number * by + 2 * plus) * (-1 if negate else 1)
    return scaled if cap is None else min(scaled, int(cap))


@rule
def invert(view):
    if view.number == 0:
        raise ValueError("nothing to invert")
    return 64 // view.number


COLLATZ = Strategy({FIRST: [halve_even, scale], UNION: []})


@pytest.fixture(params=[False, True], ids=["compiled", "interpreted"])
def answer(request):
    def answer(strategy, number, question=FIRST, **values):
        players = [Player("other", COLLATZ, {"by": 100}), Player("it", strategy, values)]
        seats = Seats(players, interpreted=request.param)
        return seats.engine(asked)(seats.answers(question), 1, number)

    return answer


def test_the_first_rule_that_does_not_pass_answers(answer):
    assert [answer(COLLATZ, number) for number in (6, 7)] == [3, 22]


def test_with_no_rule_left_the_answer_is_to_pass(answer):
    assert answer(Strategy({FIRST: [halve_even]}), 7) == PASS
    assert answer(Strategy({FIRST: []}), 7) == PASS


def test_a_union_joins_bits(answer):
    assert answer(Strategy({UNION: [halve_even, invert]}), 2, UNION) == 1 | 32
    assert answer(COLLATZ, 2, UNION) == 0


def test_each_kind_of_parameter_reaches_its_rule(answer):
    assert answer(COLLATZ, 7, by=5, plus=1.5) == 38
    assert answer(COLLATZ, 7, negate=True) == -22
    assert answer(COLLATZ, 7, cap=0.0) == 0


def test_a_rules_exception_reaches_the_caller(answer):
    with pytest.raises(ValueError, match="nothing to invert"):
        answer(Strategy({FIRST: [invert]}), 0)


def test_other_defaults_share_compiled_code_and_other_sources_do_not():
    address = compiled_address(COLLATZ, FIRST, "")
    assert compiled_address(Strategy({FIRST: [halve_even, scale(by=9)]}), FIRST, "") == address
    assert compiled_address(COLLATZ, FIRST, "a plug-in's hash") != address


def test_seats_share_one_copy_of_a_net_that_starts_on_a_cache_line():
    given = []

    def noting(view, weights: Weights):
        given.append(weights)
        return 0

    strategy, cells = Strategy({FIRST: [noting]}), np.zeros(40, np.float32)
    players = [Player("it", strategy, weights=cells[start : start + 32]) for start in (1, 2)]
    for answer in Seats(players, interpreted=True).answers(FIRST):
        answer(View(0))
    assert given[0] is given[1]
    assert (given[0].ctypes.data % 64, len(given[0])) == (0, 32)
