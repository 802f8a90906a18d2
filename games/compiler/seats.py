"""The players at a table, in the form in which an engine takes them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast, get_type_hints

import numpy as np

from parlour.games.compiler.kernels import Function
from parlour.games.compiler.linking import compiled_address, interpreted_answer
from parlour.games.compiler.questions import ADDRESSES, Answer, Answers, Question, View
from parlour.games.compiler.strategy import Book, Strategy


@dataclass(frozen=True)
class Player:
    """A strategy with values for its parameters. Those left out take their defaults."""

    name: str
    """Equal for two seats just when they play the same strategy with the same values."""
    strategy: Strategy
    values: Mapping[str, Any] = field(default_factory=dict)
    origin: str = ""
    """For a plug-in, stands for its source."""
    book: Book = field(default_factory=lambda: np.zeros(0, np.int32), compare=False, repr=False)


class Seats:
    """Hands an engine its players' answers. A table keeps this object for as long as it plays."""

    def __init__(self, players: Sequence[Player], *, interpreted: bool = False) -> None:
        self.players = players
        self.interpreted = interpreted
        self._values = [self._values_of(player) for player in players]

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        """What the engine passes to `question.ask`. When interpreted, a list of callables."""
        seated = list(zip(self.players, self._values, strict=True))
        if self.interpreted:
            return [
                _bound(player, question, [*values[:-2].tolist(), player.book])
                for player, values in seated
            ]
        addresses = [
            (compiled_address(player.strategy, question, player.origin), values.ctypes.data)
            for player, values in seated
        ]
        return cast(Answers[View, Answer], np.array(addresses, ADDRESSES))

    def engine(self, kernel: Function) -> Function:
        """The kernel, or its plain Python form when the players are interpreted."""
        return cast(Function, cast(Any, kernel).py_func) if self.interpreted else kernel

    def _values_of(self, player: Player) -> np.typing.NDArray[np.float64]:
        values = [
            player.values.get(name, parameter.default_for(len(self.players)))
            for name, parameter in player.strategy.parameters.items()
        ]
        values += [player.book.ctypes.data, len(player.book)]  # An address has under 53 bits.
        return np.array([math.nan if value is None else value for value in values], np.float64)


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
