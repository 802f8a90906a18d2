"""Python's garbage collector, in the processes that are ours alone."""

import gc


def collect_less_often() -> None:
    """Makes the garbage collector run rarely.

    Importing and compiling make many objects that last, and collecting finds none of them.
    """
    gc.set_threshold(50_000, 5, 5)
