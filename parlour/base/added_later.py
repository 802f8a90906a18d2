"""The mark of an option or a parameter that is newer than some stored results."""

from collections.abc import Iterable


class AddedLater:
    """Marks an option or a parameter that stored results predate: `Annotated[int, AddedLater()]`.

    At its default it is left out of `params`, so those results keep their `config_id`. The default
    must be a plain value that plays as the game did before, and may never change.
    """

    @staticmethod
    def is_among(marks: Iterable[object]) -> bool:
        return any(mark is AddedLater or isinstance(mark, AddedLater) for mark in marks)
