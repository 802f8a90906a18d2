"""Gives advice against rivals who play as some bot does."""

from pathlib import Path
from typing import Any

from parlour.advice.seated_tables import with_policies_kept
from parlour.base import BadInput, tell
from parlour.games.contract import Advice, GameState, Ints, advising_of, simulation_of
from parlour.tasks import Configuration
from parlour.tasks.keys import Roster, is_list, seats_in
from parlour.tasks.learning import learning_of
from parlour.tasks.players import TIME_LIMIT, blaming_rival, compile_players, here_or_guarded
from parlour.tasks.players import refuse_unless_ruled
from parlour.tasks.simulation import configuration_of
from parlour.warehouse import Workspace


def advice_against(game: str, state: GameState, bot: Any, workspace: Workspace) -> Advice:
    """A plug-in is asked in a guarded process."""
    if is_list(bot) or seats_in(bot)[1:]:
        raise BadInput("against takes one strategy, which all your rivals are taken to play.")
    rules, own = state.rules, learning_of(game).strategy
    table = [own if seat == state.mover else bot for seat in range(rules.seat_count)]
    [lineup] = Roster(game, Path()).lineups({"seats": [table]})
    if lineup.count > 1:
        raise BadInput("against takes one value for each parameter, not a range.")
    unseated = configuration_of(game, rules, next(lineup.tables(rules.seat_count)), 0)
    for seat in unseated.seats:
        refuse_unless_ruled(game, seat, "advice against a bot")
        if seat.strategy in simulation_of(game).slow_strategies:
            raise BadInput(f"{seat.strategy} is too slow to be asked about every hand. Try {own}.")
    seated = with_policies_kept(unseated, workspace)
    return here_or_guarded(_advise_here, (seated, state), seated, TIME_LIMIT, blames_rival=True)


def _advise_here(asked: tuple[Configuration, GameState], cursor: Ints) -> Advice:
    configuration, state = asked
    advising, compiled = advising_of(configuration.game), compile_players(configuration)
    for warning in compiled.warnings:
        tell(f"Warning: {warning}")
    with blaming_rival(configuration):
        return advising.advice_against(state, compiled.seats(), cursor)
