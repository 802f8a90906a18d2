"""The players at a table, in the form in which an engine takes them."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast, get_type_hints

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler.kernels import Function, borrowing
from parlour.games.compiler.linking import compiled_address, interpreted_answer
from parlour.games.compiler.questions import ADDRESSES, Answer, Answers, Question, View
from parlour.games.compiler.strategy import Memory, PolicyTables, Strategy, Weights

_CACHE_LINE = 64


@dataclass(frozen=True)
class Player:
    """A strategy with values for its parameters. Those left out take their defaults."""

    name: str
    """Equal for two seats just when they play the same strategy with the same values."""
    strategy: Strategy
    values: Mapping[str, Any] = field(default_factory=dict)
    origin: str = ""
    """For a plug-in, stands for its source."""
    policy_tables: PolicyTables = field(
        default_factory=lambda: np.zeros(0, np.int32), compare=False, repr=False
    )
    weights: Weights = field(
        default_factory=lambda: np.zeros(0, np.float32), compare=False, repr=False
    )


class _Lent(NamedTuple):
    """What the seats' rules read and write, which must live for as long as they may be asked."""

    memory: Memory
    compiled: list[NDArray[np.float64]]
    """By seat: its parameters, then the address and length of each of its arrays."""
    interpreted: list[list[Any]]
    """The same, with each array in place of its address."""


class Seats:
    """Hands an engine its players' answers. A table keeps this object for as long as it plays."""

    def __init__(self, players: Sequence[Player], *, interpreted: bool = False) -> None:
        self.players = players
        self.interpreted = interpreted
        self._lend = _lender(players)

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        """What the engine passes to `question.ask`. When interpreted, a list of callables."""
        if self.interpreted:
            given = zip(self.players, self._lend().interpreted, strict=True)
            return [_bound(player, question, values) for player, values in given]
        addresses = [
            (compiled_address(player.strategy, question, player.origin), values.ctypes.data)
            for player, values in zip(self.players, self._lend().compiled, strict=True)
        ]
        return cast(Answers[View, Answer], np.array(addresses, ADDRESSES))

    def memory(self) -> Memory:
        """All seats' scratch memory, for the engine to fill with zeros as each game begins.

        Each thread has its own, so call this and `answers` in the thread that plays.
        """
        return self._lend().memory

    def engine(self, kernel: Function) -> Function:
        """The kernel, or its plain Python form when the players are interpreted."""
        return cast(Function, cast(Any, kernel).py_func) if self.interpreted else kernel


@borrowing
def forget(memory: Memory) -> None:
    for index in range(len(memory)):
        memory[index] = 0


def _lender(players: Sequence[Player]) -> Callable[[], _Lent]:
    """Gives the same every time, but to each thread its own if there is memory to write to."""
    lent, is_by_thread = dict[int, _Lent](), any(each.strategy.memory_size for each in players)

    def lend() -> _Lent:
        thread = threading.get_ident() if is_by_thread else 0
        return lent.get(thread) or lent.setdefault(thread, _lent_to(players))

    return lend


def _lent_to(players: Sequence[Player]) -> _Lent:
    ends = np.cumsum([player.strategy.memory_size for player in players])
    lent = _Lent(np.zeros(ends[-1]), [], [])
    distinct = {each.weights.tobytes(): each.weights for each in players}
    nets = {content: _aligned(weights) for content, weights in distinct.items()}
    for player, memory in zip(players, np.split(lent.memory, ends[:-1]), strict=True):
        given = (
            player.values.get(name, parameter.default_for(len(players)))
            for name, parameter in player.strategy.parameters.items()
        )
        values = [math.nan if value is None else float(value) for value in given]
        # An address has under 53 bits, so a float holds it.
        arrays = (player.policy_tables, memory, nets[player.weights.tobytes()])
        places = [number for a in arrays for number in (a.ctypes.data, len(a))]
        lent.compiled.append(np.array(values + places, np.float64))
        lent.interpreted.append([*values, *(each for a in arrays for each in (a, len(a)))])
    return lent


def _aligned(weights: Weights) -> Weights:
    """Copies weights to the start of a cache line. A net is a quarter slower from anywhere else."""
    room = np.empty(weights.nbytes + _CACHE_LINE, np.uint8)
    copy = np.frombuffer(room.data, weights.dtype, len(weights), -room.ctypes.data % _CACHE_LINE)
    copy[:] = weights
    copy.flags.writeable = weights.flags.writeable
    return copy


def _bound(
    player: Player, question: Question[View, Answer], values: list[Any]
) -> Callable[[View], Answer]:
    answer = interpreted_answer(player.strategy, question)
    convert: Any = getattr(question.answer, "__supertype__", question.answer)
    if hasattr(convert, "_fields"):
        kinds = get_type_hints(convert).values()
        return lambda view: convert(
            *(kind(part) for kind, part in zip(kinds, answer(view, values), strict=True))
        )
    return lambda view: cast(Answer, convert(answer(view, values)))
