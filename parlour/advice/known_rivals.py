"""Gives advice against rivals who play as some bot does."""

from pathlib import Path
from typing import Any

import numpy as np

from parlour.advice.seating_now import with_policies_kept
from parlour.base import BadInput, tell
from parlour.games.contract import Advice, Ints, Position, Rules, game_named
from parlour.tasks import Configuration
from parlour.tasks.keys import Roster, is_list, seats_in
from parlour.tasks.learning import learning_of
from parlour.tasks.players import (
    TIME_LIMIT,
    blaming_rival,
    compile_players,
    fetch_data,
    guarded,
    rival_failure,
)
from parlour.tasks.simulation import configuration_of
from parlour.warehouse import Workspace


def advice_against(
    game: str, rules: Rules, position: Position, bot: Any, workspace: Workspace
) -> Advice:
    """A plug-in is asked in a guarded process."""
    if is_list(bot) or seats_in(bot)[1:]:
        raise BadInput("against takes one strategy, which all your rivals are taken to play.")
    table = [learning_of(game).strategy, *[bot] * (rules.seat_count - 1)]
    [lineup] = Roster(game, Path()).lineups({"seats": [table]})
    if lineup.count > 1:
        raise BadInput("against takes one value for each parameter, not a range.")
    unseated = configuration_of(game, rules, next(lineup.tables(rules.seat_count)), 0)
    seated = with_policies_kept(unseated, workspace)
    if not seated.plugins:
        return _advise_here((seated, rules, position), np.zeros(1, np.int64))
    asked, needs = (seated, rules, position), fetch_data(seated)
    return guarded(
        _advise_here, asked, TIME_LIMIT, lambda _, why: rival_failure(seated, why), needs
    )


def _advise_here(asked: tuple[Configuration, Rules, Position], cursor: Ints) -> Advice:
    configuration, rules, position = asked
    advising, compiled = game_named(configuration.game).advising, compile_players(configuration)
    assert advising
    for warning in compiled.warnings:
        tell(f"Warning: {warning}")
    with blaming_rival(configuration):
        return advising.advise_against(rules, position, compiled.seats(), cursor)
