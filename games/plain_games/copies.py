"""Copies what a game holds, as `deepcopy` does, but several times as fast for plain data."""

from copy import deepcopy
from typing import Any

_UNCHANGING = frozenset({int, float, bool, str, bytes, type(None), range})


def copied(value: Any, made: dict[int, Any]) -> Any:
    """Gives a copy. `made` has those so far by their originals' `id`, which keeps aliases."""
    kind = type(value)
    if kind in _UNCHANGING or (kind is tuple and _UNCHANGING.issuperset(map(type, value))):
        return value
    if (new := made.get(id(value))) is not None:
        return new
    if kind is list:
        new = made[id(value)] = value.copy()
        if not _UNCHANGING.issuperset(map(type, value)):
            new[:] = [copied(item, made) for item in value]
    elif kind is dict and _UNCHANGING.issuperset(map(type, value)):
        new = made[id(value)] = value.copy()
        for key, item in value.items():
            if type(item) not in _UNCHANGING:
                new[key] = copied(item, made)
    else:
        new = deepcopy(value, made)
    return new
