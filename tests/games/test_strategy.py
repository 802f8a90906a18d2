from typing import Annotated

import pytest
from annotated_types import Interval

from parlour.base.errors import BadInput
from parlour.games import Strategy, rule
from parlour.games.compiler.strategy import ByPlayers, Parameter, about_of


@rule
def reach_out(view, reach: Annotated[int, Interval(ge=0)] = 3, eager=True):
    """Reaches out.

    And no further.
    """
    return view + reach * eager


def hold_back(view, reach: int = 3, margin: float | None = None):
    return view - reach


def test_arguments_after_the_view_are_parameters():
    parameters = Strategy({"question": [reach_out, hold_back]}).parameters
    assert {name: (each.kind, each.default) for name, each in parameters.items()} == {
        "reach": (int, 3),
        "eager": (bool, True),
        "margin": (float | None, None),
    }


def test_other_defaults_make_a_copy():
    further = reach_out(reach=5)
    assert (further(10), further(10, reach=1), reach_out(10)) == (15, 11, 13)
    assert further.parameters["reach"].default == 5


def test_an_unknown_parameter_gets_a_hint():
    with pytest.raises(BadInput, match=r'"raech"\. Did you mean "reach"'):
        reach_out(raech=5)


def test_rules_must_agree_on_a_shared_default():
    with pytest.raises(BadInput, match="two rules give reach the defaults 5 and 3"):
        Strategy({"one": [reach_out(reach=5)], "another": [hold_back]})


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: 0, "must take the view"),
        (lambda view, reach: 0, "parameter reach .* have a default"),
        (lambda view, style="bold": 0, "parameter style .* must be an int"),
    ],
)
def test_unusable_rules_are_refused(function, message):
    with pytest.raises(BadInput, match=message):
        Strategy({"question": [function]})


def test_a_default_by_players_keeps_its_last_value():
    parameter = Parameter(int, ByPlayers(4, 5, 6))
    assert [parameter.default_for(players) for players in range(1, 6)] == [4, 5, 6, 6, 6]


def test_about_is_the_docstrings_first_line():
    assert (about_of(reach_out), about_of(hold_back)) == ("Reaches out.", "")
