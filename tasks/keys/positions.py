"""Reads what `parlour advise` is given: a game's options, and a position."""

from collections.abc import Mapping
from typing import Any

from parlour.base import BadInput, quoted, spelled, unknown
from parlour.games.contract import Advising, Position, Rules, advising_of
from parlour.tasks.keys.game_names import game_name, rules_for
from parlour.tasks.keys.parse_values import by_name, is_list, plain_name


def read_position(written: str, keys: Mapping[str, Any]) -> tuple[Advising[Any], Rules, Position]:
    game, keys = game_name(written), by_name(keys)
    advising = advising_of(game)
    options = advising.rules.model_fields
    for key, value in keys.items():
        if key not in advising.keys and key not in options:
            raise unknown("key", key, [*advising.keys, *options])
        if key in options and is_list(value):
            raise BadInput(f"a position has one value for {key}, got {quoted(value)}.")
    texts = {key: _as_text(keys[key]) for key in advising.keys if key in keys}
    position = Position(texts, f"parlour advise {plain_name(written)} {advising.example}")
    given = {key: keys[key] for key in options if key in keys}
    rules = rules_for(written, advising.rules, {**advising.implied(position), **given})
    return advising, rules, position


def _as_text(value: Any) -> str:
    """As it would be typed. From Python, a bid may be a pair of numbers."""
    items = value if is_list(value) else [value]
    return ",".join("x".join(map(str, each)) if is_list(each) else spelled(each) for each in items)
