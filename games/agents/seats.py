"""Seats of both kinds at one game: strategies that answer from a state, and those with rules."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from parlour.base import WorkFailed
from parlour.games.agents.context import GameContext
from parlour.games.agents.faults import GameFault, SeatFault, deed_of, stuck
from parlour.games.agents.strategies import Chooser, StateStrategy
from parlour.games.compiler import Answer, Answers, Memory, Player, Question, Seats, View
from parlour.games.contract import GameState, IllegalMove, root_key

_MOST_NAMED = 12


class StateSeats(Seats):
    """Asks any seat for its move in a `GameState`. A seat that gives none raises `SeatFault`."""

    def __init__(self, players: Sequence[Player], *, interpreted: bool = False) -> None:
        self._ruled = [
            n for n, p in enumerate(players) if not isinstance(p.strategy, StateStrategy)
        ]
        # A state wants every seat's answers, so a stand-in, who is never asked, fills the gaps.
        stand_in = players[min(self._ruled, default=0)]
        ruled = [player if n in self._ruled else stand_in for n, player in enumerate(players)]
        self._with_stand_ins = Seats(ruled, interpreted=interpreted)
        super().__init__(players, interpreted=interpreted)
        self._has_memory = any(player.strategy.memory_size for player in players)

    @cached_property
    def choosers(self) -> Sequence[Chooser]:
        """By seat, what picks its moves."""
        return [self._chooser(seat, player) for seat, player in enumerate(self.players)]

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        return self._with_stand_ins.answers(question)

    def memory(self) -> Memory:
        return self._with_stand_ins.memory()

    def begin(self, state: GameState) -> None:
        """Seats the players at a new game, with their scratch memory cleared."""
        if self._has_memory:
            self.memory().fill(0)
        state.take_seats(self.players, ())

    def move_in(self, state: GameState) -> str:
        """Gives the move of the strategy in the mover's seat, as a sweep would get it."""
        if not (moves := state.legal_moves()):
            raise stuck(state)
        seed, game_index = state.dealt_by or (0, 0)
        context = GameContext(root_key(state.game, seed), game_index)
        return self.choosers[state.mover or 0](state, moves, context, len(state.history))

    def _chooser(self, seat: int, player: Player) -> Chooser:
        strategy = player.strategy
        if not isinstance(strategy, StateStrategy):
            return _blaming(seat, lambda state, *_: state.ask(self))
        own = strategy.chooser(values_of(player, len(self.players)))
        checked = _blaming(seat, lambda state, moves, *more: legal(own(state, moves, *more), moves))
        choose = own if strategy.is_trusted else checked
        if not self._ruled:
            return choose

        def after_listening(state: GameState, *asked: Any) -> str:
            try:
                state.listen(self)
            except Exception as error:
                raise _fault(self._ruled[0], error) from error
            return choose(state, *asked)

        return after_listening


def values_of(player: Player, seats: int) -> dict[str, Any]:
    """Gives a value for each of a player's parameters, at a table of so many."""
    parameters = player.strategy.parameters.items()
    return {key: player.values.get(key, each.default_for(seats)) for key, each in parameters}


def legal(answer: object, moves: Sequence[str]) -> str:
    """Gives the move that an answer is, or raises `IllegalMove`."""
    if isinstance(answer, str) and answer in moves:
        return moves[moves.index(answer)]
    named = ", ".join(map(repr, moves[:_MOST_NAMED])) + ", ..." * (len(moves) > _MOST_NAMED)
    raise IllegalMove(f"answered {answer!r:.60}, which is not one of its moves: {named}")


def _blaming(seat: int, choose: Chooser) -> Chooser:
    def blamed(state: GameState, moves: Sequence[str], context: GameContext, turn: int) -> str:
        try:
            return choose(state, moves, context, turn)
        except (GameFault, MemoryError, WorkFailed):
            raise
        except (Exception, SystemExit) as error:
            raise _fault(seat, error) from error

    return blamed


def _fault(seat: int, error: BaseException) -> SeatFault:
    return SeatFault(seat, deed_of(error)).with_traceback(error.__traceback__)
