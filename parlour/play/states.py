"""Starts a game by its name, and puts questions about a state to strategies and to the coach."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from parlour.advice import OnProgress, Review, WorkspacePolicies, reviewed
from parlour.base import BadInput, Location
from parlour.games.contract import YOU, Decision, GameState, advising_of, dealt, simulation_of
from parlour.play.bots import Bots
from parlour.play.seating import check_keys, seated_now, with_seed
from parlour.tasks.keys import game_name, rules_for, whole_number


def started(written: str, keys: Mapping[str, Any]) -> GameState:
    """Deals a game from its options, a `seed` and a `game_index`."""
    game, keys = game_name(written), with_seed(keys)
    model = simulation_of(game).rules
    check_keys(written, keys, [*model.model_fields, "seed", "game_index"])
    seed, game_index = keys.pop("seed"), whole_number("game_index", keys.pop("game_index", 0), 0)
    return dealt(game, rules_for(written, model, keys), seed, game_index)


def move_of(strategy: Any, state: GameState, workspace: Location | None) -> str:
    """Gives a strategy's move. One with memory is first shown its seat's earlier turns."""
    if state.mover is None:
        raise BadInput("The game is over.")
    seats = [{"name": YOU} if strategy == YOU else strategy] * state.rules.seat_count
    bots = Bots(seated_now(state.game, state.rules, seats, {}, workspace))
    if bots.players[0].strategy.memory_size:
        with suppress(BadInput):  # Then it has no past, as at a position that was typed in.
            for earlier in list(_earlier_states(state)):
                if earlier.mover == state.mover:
                    bots.move_in(earlier)
    return bots.move_in(state)


def review_of_state(
    state: GameState, workspace: Location | None, progress: OnProgress | None = None
) -> Review:
    """Reviews every seat's moves in a game that was dealt by a seed."""
    turns = zip(_earlier_states(state), state.history, strict=True)
    decisions = [
        Decision(earlier, move, {"turn": turn, "player": f"Seat {seat}"})
        for turn, (earlier, (seat, move)) in enumerate(turns)
    ]
    policies = WorkspacePolicies(state.game, workspace, may_wait=True)
    return reviewed(advising_of(state.game), decisions, policies, progress)


def _earlier_states(state: GameState) -> Iterator[GameState]:
    """Gives the state before each move, or raises `BadInput` if its seed no longer leads to it."""
    with suppress(BadInput):
        if state.dealt_by:
            again = dealt(state.game, state.rules, *state.dealt_by)
            for _, move in state.history:
                yield again.copy()
                again.play(move)
            if all(again.view(n) == state.view(n) for n in range(state.rules.seat_count)):
                return
    raise BadInput(
        "this game's seed and moves do not lead to it, so its earlier hands are not known. "
        "If it was played at a table, review the table."
    )
