"""Checks a game's rules and a strategy's parameters, and words what is wrong with them."""

import typing
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from parlour.base import BadInput, quoted, spelled, unknown
from parlour.games.contract import Rules
from parlour.tasks.keys.parse_values import LARGEST, parse_number, plain_name, without_noise

Model = TypeVar("Model", bound=BaseModel)
_COUNTED = ("players", "dice", "tiles", "coins", "faces", "sides")


def validated(owner: str, model: type[Model], given: Mapping[str, Any]) -> Model:
    """The model for what a user wrote. `owner` is the game or strategy, for the message."""
    fields = model.model_fields
    for key in (key for key in given if key not in fields):
        raise unknown(f"key for {owner}", key, fields)
    try:
        return model(**{key: _respelled(model, key, value) for key, value in given.items()})
    except ValidationError as errors:
        error = errors.errors()[0]
    if error["type"] == "value_error":
        raise BadInput(f"{str(error['ctx']['error']).rstrip('.')}.")
    key = str(error["loc"][0])
    value = given.get(key, error["input"])
    if choices := _choices(fields[key]):
        raise unknown(key, value, map(str, choices))
    limits = allowed(fields[key])
    wanted = f"{limits} {key}" if key in _COUNTED and limits[0].isdigit() else f"{key} of {limits}"
    whole = " as a whole number" if error["type"].startswith("int") else ""
    shown = spelled(value) if parse_number(value) is not None else quoted(value)
    raise BadInput(f"{owner} takes {wanted}{whole}, got {shown[:80]}.")


def allowed(field: FieldInfo) -> str:
    """What a field takes, in words: `1 to 5`, `true or false`."""
    if choices := _choices(field):
        return ", ".join(map(str, choices))
    if field.annotation is bool:
        return "true or false"
    least, most = limit(field, "ge"), limit(field, "le")
    if least is not None and most is not None:
        return f"{least} to {most}" if least != most else f"{least}"
    words = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}
    said = [
        f"{words[kind]} {limit(field, kind)}" for kind in words if limit(field, kind) is not None
    ]
    return " and ".join(said) or "any size"


def limit(field: FieldInfo, kind: str) -> float | None:
    found = (getattr(constraint, kind, None) for constraint in field.metadata)
    return next((bound for bound in found if bound is not None), None)


def notable(rules: Rules, always: Collection[str] = ("players",)) -> list[str]:
    """`key=value` for the rules in `always`, and for each other that is not at its default."""
    return [f"{key}={spelled(value)}" for key, value in rules.notable(always).items()]


def _choices(field: FieldInfo) -> tuple[Any, ...]:
    is_choice = typing.get_origin(field.annotation) is Literal
    return typing.get_args(field.annotation) if is_choice else ()


def _respelled(model: type[BaseModel], key: str, value: Any) -> Any:
    """Remembers plain values, which a sweep repeats. A cache would take -0.0 for 0.0."""
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and value != 0)
    return (_remembered if is_plain else _as_its_field_takes_it)(model, key, value)


def _as_its_field_takes_it(model: type[BaseModel], key: str, value: Any) -> Any:
    field = model.model_fields[key]
    if field.annotation is bool:
        return value.strip() if isinstance(value, str) else value
    if field.annotation in (str, str | None) and isinstance(value, str | int | float):
        return value if isinstance(value, str) else spelled(value)
    texts = [choice for choice in _choices(field) if isinstance(choice, str)]
    if alike := [text for text in texts if plain_name(text) == plain_name(value)]:
        return value if value in alike else alike[0]
    if isinstance(value, bool):
        return spelled(value)  # Or pydantic would take true for 1.
    amount = parse_number(value)
    if amount is not None:
        if amount != amount.to_integral_value():
            amount = Decimal(repr(without_noise(float(amount))))
        is_whole = amount == amount.to_integral_value() and abs(amount) <= LARGEST
        return int(amount) if is_whole else float(amount)
    return plain_name(value) if isinstance(value, str) else value


_remembered = lru_cache(maxsize=4096, typed=True)(_as_its_field_takes_it)
