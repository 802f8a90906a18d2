"""What a game records of a learner's decisions, for the trainer to learn from."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import borrowing
from parlour.games.nets.net import Floats, Ints

_DECISIONS, _IS_OVERFULL = 0, 1
_ROWS_A_DECISION = 8


class Experience(NamedTuple):
    """Decisions in the order of play, each with a row for every move that was at all likely."""

    contexts: Floats
    starts: Ints
    """Each decision's first row, and then the end."""
    taken: Ints
    """The row of the move that was made."""
    following: Ints
    """The same player's next decision before a reward, or -1."""
    rewards: Floats
    """Of the decisions that none follows."""
    rows: Floats
    """A move's features, and then those that only the critic may see."""
    chances: Floats
    known: Floats
    """The reward of each row's move if that is certain, and else NaN."""
    counts: Ints

    @property
    def is_overfull(self) -> bool:
        """Whether some decision found no room."""
        return bool(self.counts[_IS_OVERFULL])

    def clear(self) -> None:
        self.counts[:] = 0


def empty_experience(shape: tuple[int, int, int], decisions: int) -> Experience:
    """`shape` is the game's `NetShape`."""
    (context, move, hidden), rows = shape, decisions * _ROWS_A_DECISION
    return Experience(
        contexts=np.zeros(decisions * context, np.float32),
        starts=np.zeros(decisions + 1, np.int64),
        taken=np.zeros(decisions, np.int64),
        following=np.zeros(decisions, np.int64),
        rewards=np.zeros(decisions, np.float32),
        rows=np.zeros(rows * (move + hidden), np.float32),
        chances=np.zeros(rows, np.float32),
        known=np.zeros(rows, np.float32),
        counts=np.zeros(2, np.int64),
    )


@borrowing
def decisions_in(experience: Experience) -> int:
    return int(experience.counts[_DECISIONS])


@borrowing
def add_decision(experience: Experience, context: Floats, rows: int) -> int:
    """Gives the new decision's number, or -1 if there is no room. Its rows are yet to be filled."""
    number = decisions_in(experience)
    end = experience.starts[number] + rows
    if number == len(experience.taken) or end > len(experience.known):
        experience.counts[_IS_OVERFULL] = 1
        return -1
    for feature in range(len(context)):
        experience.contexts[number * len(context) + feature] = context[feature]
    experience.starts[number + 1], experience.following[number] = end, -1
    experience.counts[_DECISIONS] += 1
    return number
