"""Small lists that compiled code keeps on the stack, with no allocation and no counted references.

Slots start without a value, are not bounds-checked, and must not outlive the function that made
them. So they are for this package alone.
"""

from collections.abc import Callable
from typing import Any

from numba import int64, types
from numba.core import cgutils

from parlour.games._compile import native
from parlour.games.the_game._cards import Cards
from parlour.games.the_game._cards_compiled import CARDS

SLOTS = 128


def _maker(kind: Any) -> Callable[[], list[Any]]:
    def slots() -> list[Any]:
        return [None] * SLOTS

    @native(slots, types.CPointer(kind))
    def _on_the_stack(context: Any, builder: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_data_type(kind), cgutils.intp_t(SLOTS))

    return slots


int_slots: Callable[[], list[int]] = _maker(int64)
card_slots: Callable[[], list[Cards]] = _maker(CARDS)
