"""Small lists that compiled code keeps on the stack, with no allocation and no counted references.

Slots start without a value, are not bounds-checked, and must not outlive the function that made
them. So they are for this package alone.
"""

from collections.abc import Callable
from typing import Any

from numba import typeof, types
from numba.core import cgutils

import parlour.games.the_game.rules.cards_compiled  # noqa: F401
from parlour.games.compiler import native
from parlour.games.the_game.rules.cards import NO_CARDS, Cards

SLOTS = 512


def slots_like(example: Any, count: int = SLOTS) -> Callable[[], list[Any]]:
    """A function that makes slots for values of the example's type, which holds no bool."""
    kind = typeof(example)

    def slots() -> list[Any]:
        return [None] * count

    @native(slots, types.CPointer(kind))
    def _on_the_stack(context: Any, builder: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_data_type(kind), cgutils.intp_t(count))

    return slots


int_slots: Callable[[], list[int]] = slots_like(0)
card_slots: Callable[[], list[Cards]] = slots_like(NO_CARDS)
