"""A game's options, and all that is needed to read its results, as data for a workspace to keep."""

import typing
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from parlour.base import BadInput
from parlour.games.contract import CarriedGame, Rules, simulation_of

NAME = "^[a-z][a-z0-9]*(_[a-z0-9]+)*$"
"""The names of these games and of their options, which SQL and commands take as they are."""
KINDS: dict[str, type] = {"bool": bool, "float": float, "int": int, "str": str}


class CarriedRules(Rules):
    """The options of a carried game, whose class no other process could import."""

    __game__: ClassVar[CarriedGame]

    def notable(self, always: Collection[str] = ("players",)) -> dict[str, Any]:
        """Ends with the mark of the game's file, so that labels tell its versions apart."""
        mark = self.__game__.mark
        return super().notable(always) | ({"source": mark} if mark else {})

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_of, (self.__game__, self.model_dump())


def _rules_of(game: CarriedGame, options: dict[str, Any]) -> Any:
    return simulation_of(game).rules(**options)


class _Described(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Option(_Described):
    kind: Literal["bool", "float", "int", "str"]
    default: bool | int | float | str | None
    comment: str | None


class Description(_Described):
    written: str
    """The game's name as a user gives it, with no folder: `race.py`, or `openspiel:go`."""
    title: str
    about: str
    rivals: bool
    revision: int
    options: dict[Annotated[str, Field(pattern=NAME)], Option]


def options_of(rules: type[Rules]) -> dict[str, Option]:
    """Describes some options, or raises `BadInput` for one that could be no key or column."""
    defaults, options = rules().model_dump(), {}
    for name, field in rules.model_fields.items():
        kinds = _kinds_in(field.annotation) - {type(None)}
        kinds = {float} if kinds == {int, float} else kinds
        if len(kinds) != 1 or (kind := kinds.pop()) not in KINDS.values():
            raise BadInput(
                f"the option {name} must be an int, a float, a bool, a str or a Literal of one of "
                "those, as it becomes a key and a column."
            )
        described = {"kind": kind.__name__, "default": defaults[name], "comment": field.description}
        options[name] = Option.model_validate(described)
    return options


def _kinds_in(annotation: Any) -> set[Any]:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return set(map(type, parts))
    if origin is Annotated:
        return _kinds_in(parts[0])
    is_union = getattr(origin, "__name__", "") in ("Union", "UnionType")
    return set().union(*map(_kinds_in, parts)) if is_union else {annotation}
