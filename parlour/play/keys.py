"""Checks the keys that `parlour play` is given."""

from collections.abc import Mapping, Sequence
from typing import Any

from parlour.base import BadInput, quoted, unknown
from parlour.games.contract import game_named
from parlour.tasks.keys import game_name, plain_name


def check_keys(written: str, keys: Mapping[str, Any], known: Sequence[str]) -> None:
    advising = game_named(game_name(written)).advising
    for key in (key for key in keys if key not in known):
        if advising and key in advising.keys:
            raise BadInput(
                f"unknown key {quoted(key)}: play deals a new game. For advice on a position: "
                f"parlour advise {plain_name(written)} {advising.example}"
            )
        raise unknown("key", key, known)
    for key in (key for key in keys if isinstance(keys[key], list)):
        raise BadInput(f"a game takes one value for {key}. Several bots are written a+b.")
