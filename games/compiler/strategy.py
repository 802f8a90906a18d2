"""Strategies: lists of rules, whose arguments after the view are parameters that sweeps vary."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Generic, TypeAlias, overload

import numpy as np
from numba.core.registry import cpu_target
from numba.extending import typeof_impl
from numpy.typing import NDArray

from parlour.base import AddedLater, BadInput, unknown
from parlour.games.compiler.kernels import compiled
from parlour.games.compiler.questions import Answer, Question, View

PolicyTables: TypeAlias = NDArray[np.int32]
"""Solved policies, as the game lays them out. A rule gets them in an argument of this type."""

Weights: TypeAlias = NDArray[np.float32]
"""A trained net's weights. A rule gets them in an argument of this type."""

Memory: TypeAlias = NDArray[np.float64]
"""Numbers that a seat's rules share and may write, which are zeros as each game begins.

A rule gets them in an argument of this type, or named `memory` and with no default. There are
1,024, unless it asks for another number: `Annotated[Memory, MinLen(5000)]`.
"""
_USUAL_MEMORY, _MOST_MEMORY = 1024, 2**20


class ByPlayers:
    """A default that depends on the number of players: the first value is for one player."""

    def __init__(self, *values: float) -> None:
        self.values = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByPlayers) and self.values == other.values

    def __repr__(self) -> str:
        return "/".join(map(str, self.values))


@dataclass(frozen=True)
class Parameter:
    annotation: Any
    """`int`, `float`, `bool` or `float | None`, perhaps `Annotated` with limits."""
    default: Any

    @property
    def kind(self) -> Any:
        bare = typing.get_origin(self.annotation) is not Annotated
        return self.annotation if bare else typing.get_args(self.annotation)[0]

    @property
    def is_added_later(self) -> bool:
        return AddedLater.is_among(getattr(self.annotation, "__metadata__", ()))

    def default_for(self, players: int) -> Any:
        if isinstance(self.default, ByPlayers):
            return self.default.values[min(players, len(self.default.values)) - 1]
        return self.default


@dataclass(frozen=True)
class Rule(Generic[View, Answer]):
    """A function of a view. Called with keywords alone, it gives a copy with those defaults."""

    function: Callable[..., Answer]
    defaults: Mapping[str, Any] = field(default_factory=dict)

    @overload
    def __call__(self, /, **defaults: Any) -> Rule[View, Answer]: ...
    @overload
    def __call__(self, view: View, /, *values: Any, **named: Any) -> Answer: ...
    def __call__(self, /, *values: Any, **named: Any) -> Rule[View, Answer] | Answer:
        if values:
            return self.function(*values, **{**self.defaults, **named})
        for name in named.keys() - self.parameters.keys():
            raise unknown(f"parameter of {self.function.__name__}", name, self.parameters)
        return Rule(self.function, {**self.defaults, **named})

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        given = (self.policy_tables_argument, self.memory_argument, self.weights_argument)
        named = (each for each in self._arguments if each.name not in given)
        return {argument.name: self._parameter(argument) for argument in named}

    @cached_property
    def policy_tables_argument(self) -> str | None:
        return next(
            (each.name for each in self._arguments if each.annotation is PolicyTables), None
        )

    @cached_property
    def weights_argument(self) -> str | None:
        return next((each.name for each in self._arguments if each.annotation is Weights), None)

    @cached_property
    def memory_argument(self) -> str | None:
        return next((each.name for each in self._arguments if _memory_asked(each)), None)

    @cached_property
    def memory_size(self) -> int:
        return max(map(_memory_asked, self._arguments), default=0)

    @cached_property
    def _arguments(self) -> Sequence[inspect.Parameter]:
        arguments = list(inspect.signature(self.function, eval_str=True).parameters.values())
        if not arguments:
            raise BadInput(f"{self.function.__name__} must take the view as its first argument.")
        return arguments[1:]

    def _parameter(self, argument: inspect.Parameter) -> Parameter:
        default = self.defaults.get(argument.name, argument.default)
        annotated = argument.annotation is not argument.empty
        parameter = Parameter(argument.annotation if annotated else type(default), default)
        if default is argument.empty or parameter.kind not in (int, float, bool, float | None):
            raise BadInput(
                f"the parameter {argument.name} of {self.function.__name__} must be an int, "
                "a float or a bool, and have a default."
            )
        return parameter


def _memory_asked(argument: inspect.Parameter) -> int:
    """How many numbers of scratch memory an argument stands for: 0 if it is something else."""
    is_marked = typing.get_origin(argument.annotation) is Annotated
    kind, *marks = typing.get_args(argument.annotation) if is_marked else [argument.annotation]
    if kind != Memory and (argument.name != "memory" or argument.default is not argument.empty):
        return 0
    size = next((m.min_length for m in marks if hasattr(m, "min_length")), _USUAL_MEMORY)
    if not isinstance(size, int | float | np.integer) or not 1 <= size <= _MOST_MEMORY or size % 1:
        got = f"{size:,}" if isinstance(size, int) else repr(size)
        raise BadInput(f"scratch memory holds from 1 to {_MOST_MEMORY:,} numbers, got {got}.")
    return int(size)


def rule(function: Callable[typing.Concatenate[View, ...], Answer]) -> Rule[View, Answer]:
    """Marks a rule, so that a strategy can give it other defaults: `play_close_card(reach=5)`."""
    return Rule(compiled(function))


def about_of(answer: Callable[..., Any]) -> str:
    """The first line of a rule's docstring, or of a plain function's."""
    function = answer.function if isinstance(answer, Rule) else answer
    return (inspect.getdoc(function) or "").partition("\n")[0]


@typeof_impl.register(Rule)  # type: ignore[untyped-decorator]
def _type_of_rule(value: Rule[Any, Any], _context: Any) -> Any:
    """Lets one compiled rule call another, unless its changed defaults would be lost on the way."""
    return None if value.defaults else cpu_target.typing_context.resolve_value_type(value.function)


class Strategy:
    """A way of playing: for each question that its game asks, the rules that answer it.

    Rules that name the same parameter share it.
    """

    def __init__(
        self, rules: Mapping[Question[Any, Any], Sequence[Callable[..., Any]]], *, about: str = ""
    ) -> None:
        self.about = about
        self.rules: Mapping[Question[Any, Any], Sequence[Rule[Any, Any]]] = {
            question: [
                each if isinstance(each, Rule) else Rule(getattr(each, "py_func", each))
                for each in listed
            ]
            for question, listed in rules.items()
        }
        self.parameters: dict[str, Parameter] = {}
        self.takes_policy_tables, self.takes_weights, self.memory_size = False, False, 0
        for each in (each for listed in self.rules.values() for each in listed):
            self.takes_policy_tables |= each.policy_tables_argument is not None
            self.takes_weights |= each.weights_argument is not None
            self.memory_size = max(self.memory_size, each.memory_size)
            for name, parameter in each.parameters.items():
                shared = self.parameters.setdefault(name, parameter)
                if shared.default != parameter.default:
                    raise BadInput(
                        f"two rules give {name} the defaults {shared.default} and "
                        f"{parameter.default}. Give both the same one, or rename one."
                    )
