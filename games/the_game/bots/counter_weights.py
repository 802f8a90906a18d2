"""The card counters' weights, where they differ from those of `play_by_counting` for a team."""

from typing import Any

from parlour.games.compiler import ByPlayers, Rule
from parlour.games.the_game.bots.card_counter import Prices, play_by_counting
from parlour.games.the_game.rules import View

_WEIGHTS: dict[str, tuple[Any, Any, Any]] = {
    "dead": (100.0, None, 99.0),
    "one_pile": (8.1, None, 5.7),
    "two_piles": (3.9, None, 2.3),
    "three_piles": (23.0, None, 16.0),
    "room": (7.5, None, 29.0),
    "early_room": (36.0, None, 20.0),
    "spread": (5.4, None, 8.9),
    "top_spread": (3.0, None, 0.44),
    "pair_ahead": (0.22, None, 0.35),
    "open_trick": (5.3, None, 2.9),
    "late_open_trick": (11.0, None, 6.3),
    "rescue": (11.0, None, 15.0),
    "own_one_pile": (-7.4, None, 7.8),
    "own_pair": (8.8, None, 5.6),
    "pair_span": (1.3, None, 1.5),
    "partner": (4.0, None, 0.58),
    "own_skips": (3.2, (0.0, 0.87, 0.0, 0.0), None),
    "each_card": (-2.3, (5.0, 7.4, 5.0, 5.0), (8.4, 8.6, 8.6, 8.6)),
    "early_card": (16.0, (12.0, 8.5, 12.0, 12.0), 2.6),
    "endgame_card": (-2.4, None, 7.6),
    "going_out": (16.0, None, 32.0),
    "last_draw": (-4.0, None, 6.8),
    "claim_price": (None, None, 39.0),
    "good_move_price": (None, None, (18.0, 12.0, 12.0, 12.0)),
    "bad_move_discount": (None, None, 0.36),
    "bad_move_credit": (None, None, (3.1, 1.3, 1.3, 1.3)),
    "stuck_credit": (None, None, 5.2),
    "fade": (None, None, 0.57),
    "depth": (4, None, None),
    "fire": (10.0, None, 2.1),
    "fire_trap": (150.0, None, 440.0),
    "fire_skips": (8.0, None, 3.4),
    "kept_fire": (0.0, None, 13.0),
}
"""Alone, in a silent team, and in a signalling one. None leaves a weight as it is for a team.

A tuple holds the values for two, three, four and five players.
"""


def _counting(column: int) -> Rule[View, int]:
    defaults = {}
    for name, row in _WEIGHTS.items():
        given = play_by_counting.parameters[name].default if row[column] is None else row[column]
        together = given if isinstance(given, tuple) else (given,)
        values = (together[0] if row[0] is None else row[0], *together)
        defaults[name] = ByPlayers(*values) if len(set(values)) > 1 else values[0]
    return play_by_counting(**defaults)


counting_in_silence, counting_with_signals = _counting(1), _counting(2)


def _by_team_size(counting: Rule[View, int]) -> tuple[Prices, ...]:
    parameters = counting.parameters.values()
    return tuple(Prices(*(p.kind(p.default_for(size)) for p in parameters)) for size in range(1, 6))


_HASTY = {"depth": ByPlayers(2, 3), "slack": ByPlayers(14.0, 5.0)}
"""Takes about a third less time, and wins about one game in 100 fewer."""
PRICES = tuple(_by_team_size(each) for each in (counting_in_silence, counting_with_signals))
"""For a silent team and then a signalling one, by the number of players from 1."""
HASTY_PRICES = tuple(
    _by_team_size(each(**_HASTY)) for each in (counting_in_silence, counting_with_signals)
)
