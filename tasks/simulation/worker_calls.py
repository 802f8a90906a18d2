"""The calls that workers make on a simulation."""

from dataclasses import replace

import numpy as np

from parlour.base import grid_blocks, without
from parlour.games.contract import simulation_of
from parlour.tasks import Configuration
from parlour.tasks.players import Observer, StrategyFailed, here_or_guarded
from parlour.tasks.simulation.chunk import Chunk, Played, play_here


def play_chunk(chunk: Chunk) -> Played:
    """Plays a chunk: here, or in a guarded process if a plug-in takes part.

    If a crash or a hang is to lose only its game, a new process plays the chunk up to that game.
    """
    from parlour.tasks.players import WORKING_OUT, has_forfeits

    own, observer, put_off = chunk.configuration, Observer(), list[range]()
    if chunk.logged is not None:
        observer = Observer.logging(own.seats, f"{own.config_id}: {own.label}", chunk.logged)
    while True:
        try:
            played = here_or_guarded(play_here, chunk, own, chunk.time_limit, observer=observer)
            return replace(played, unplayed=[*played.unplayed, *put_off], printed=observer.printed)
        except StrategyFailed as error:
            fault, error.printed = error.fault, observer.printed
            known = [(each.game_index, each.name) for each in chunk.faults]
            if not (fault and has_forfeits(own)) or (fault.game_index, fault.name) in known:
                raise
        chunk = replace(chunk, faults=[*chunk.faults, fault])
        if fault.game_index != WORKING_OUT:
            observer.add(fault.name, fault.log_entry)
            later = [range(fault.game_index + 1, 2**63)]
            put_off = [*grid_blocks(without(chunk.blocks, [range(later[0].start)])), *put_off]
            chunk = replace(chunk, blocks=list(grid_blocks(without(chunk.blocks, later))))


def compile_kernels(configuration: Configuration) -> None:
    """Compiles what a configuration needs, ahead of its work, and plays nothing."""
    from parlour.tasks.players import table_for

    table_for(configuration).play(0, 0, np.zeros(1, np.int64))


def compile_engine(configuration: Configuration) -> None:
    """Compiles a configuration's engine alone, and ends the process."""
    from parlour.games.compiler import EmptySeats, Player

    simulation, rules = simulation_of(configuration.game), configuration.rules
    anyone = Player("", simulation.strategies()[simulation.default_strategy])
    table = simulation.table(rules, 0, EmptySeats([anyone] * rules.seat_count))
    table.play(0, 0, np.zeros(1, np.int64))
