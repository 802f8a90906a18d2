"""The card counters' weights, where they differ from those of `play_by_counting` for a team."""

from collections.abc import Mapping

from parlour.games.compiler import ByPlayers, Rule
from parlour.games.the_game.card_counter import Prices, play_by_counting
from parlour.games.the_game.view import View

_Team = Mapping[str, float | tuple[float, ...]]
"""A tuple holds the values for two, three, four and five players."""

_ALONE = {
    "dead": 100.0,
    "one_pile": 8.1,
    "two_piles": 3.9,
    "three_piles": 23.0,
    "room": 7.5,
    "early_room": 36.0,
    "spread": 5.4,
    "top_spread": 3.0,
    "pair_ahead": 0.22,
    "open_trick": 5.3,
    "late_open_trick": 11.0,
    "rescue": 11.0,
    "own_one_pile": -7.4,
    "own_pair": 8.8,
    "pair_span": 1.3,
    "partner": 4.0,
    "own_skips": 3.2,
    "each_card": -2.3,
    "early_card": 16.0,
    "endgame_card": -2.4,
    "going_out": 16.0,
    "last_draw": -4.0,
    "depth": 4,
    "fire": 10.0,
    "fire_trap": 150.0,
    "fire_skips": 8.0,
    "kept_fire": 0.0,
}

_SILENT_TEAM: _Team = {
    "own_skips": (0.0, 0.87, 0.0, 0.0),
    "each_card": (5.0, 7.4, 5.0, 5.0),
    "early_card": (12.0, 8.5, 12.0, 12.0),
}
_SIGNALLING_TEAM: _Team = {
    "dead": 99.0,
    "one_pile": 5.7,
    "two_piles": 2.3,
    "three_piles": 16.0,
    "room": 29.0,
    "early_room": 20.0,
    "spread": 8.9,
    "top_spread": 0.44,
    "pair_ahead": 0.35,
    "open_trick": 2.9,
    "late_open_trick": 6.3,
    "rescue": 15.0,
    "own_one_pile": 7.8,
    "own_pair": 5.6,
    "pair_span": 1.5,
    "partner": 0.58,
    "each_card": (8.4, 8.6, 8.6, 8.6),
    "early_card": 2.6,
    "endgame_card": 7.6,
    "going_out": 32.0,
    "last_draw": 6.8,
    "claim_price": 39.0,
    "good_move_price": (18.0, 12.0, 12.0, 12.0),
    "bad_move_discount": 0.36,
    "bad_move_credit": (3.1, 1.3, 1.3, 1.3),
    "stuck_credit": 5.2,
    "fade": 0.57,
    "fire": 2.1,
    "fire_trap": 440.0,
    "fire_skips": 3.4,
    "kept_fire": 13.0,
}


def _counting(team: _Team) -> Rule[View, int]:
    defaults = {}
    for name, parameter in play_by_counting.parameters.items():
        given = team.get(name, parameter.default)
        together = given if isinstance(given, tuple) else (given,)
        values = (_ALONE.get(name, together[0]), *together)
        defaults[name] = ByPlayers(*values) if len(set(values)) > 1 else values[0]
    return play_by_counting(**defaults)


counting_in_silence = _counting(_SILENT_TEAM)
counting_with_signals = _counting(_SIGNALLING_TEAM)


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
