"""The words of Liar's Dice, at a full table and in a solved round."""

from parlour.games._hosting import Mistake, numbers_in

BIDDING = (
    "A bid of 3x5 says that at least three dice on the table show a five. Raise it with more dice, "
    "or as many of a higher face, or call it."
)


def read_move(text: str) -> tuple[int, int] | None:
    """A bid's quantity and face, or None for a call."""
    if text.rstrip("!") in ("c", "call", "liar"):
        return None
    expected = "Type a quantity and a face, such as 3 5 for three fives, or call, or help."
    numbers = numbers_in(text, expected)
    if len(numbers) != 2:
        raise Mistake(expected)
    return numbers[0], numbers[1]
