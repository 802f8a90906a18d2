"""The part of the game contract that gives advice on a position."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from parlour.base import BadInput, quoted
from parlour.games.contract.engine import Ints
from parlour.games.contract.logit_model import LogitPolicy
from parlour.games.contract.options import Rules, RulesT
from parlour.games.contract.policy_tree import PolicyTree
from parlour.games.contract.round import Round
from parlour.games.contract.state import GameState

if TYPE_CHECKING:
    from parlour.games.compiler import Player, Seats


class Position:
    """What a user has said of a position: text by key. Whatever cannot be raises `BadInput`."""

    def __init__(self, given: Mapping[str, str], example: str = "") -> None:
        """`example` is a whole command, which is shown if a key is lacking."""
        self._given, self._example = given, example

    def __contains__(self, key: str) -> bool:
        return key in self._given

    def as_typed(self, key: str) -> str:
        self.require(key)
        return self._given[key]

    def text(self, key: str) -> str:
        return self.as_typed(key).strip().lower()

    def require(self, *keys: str) -> None:
        for key in (key for key in keys if key not in self._given):
            example = f" For example: {self._example}" if self._example else ""
            raise BadInput(f"the position needs {key}=.{example}")

    def words(self, key: str) -> list[str]:
        """Those of a list, or none if the key is not given."""
        return re.findall(r"[^\s,;+]+", self.text(key)) if key in self else []

    def numbers(self, key: str, least: int, most: int) -> list[int]:
        """Those of a list, in which `2..5` stands for four of them."""
        numbers: list[int] = []
        for word in self.words(key):
            ends = re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", word)
            low, high = (int(ends[1]), int(ends[2] or ends[1])) if ends else (-1, -1)
            if not least <= low <= high <= most:
                shown = word if ends else quoted(word)
                raise BadInput(f"{key} takes whole numbers from {least} to {most}, got {shown}.")
            numbers += range(low, high + 1)
        return numbers

    def number(self, key: str, least: int, most: int) -> int:
        text, numbers = self.text(key), self.numbers(key, least, most)
        if len(numbers) != 1:
            raise BadInput(f"{key} takes one number from {least} to {most}, got {quoted(text)}.")
        return numbers[0]

    def is_true(self, key: str) -> bool:
        text = self.text(key) if key in self else "false"
        if text not in ("true", "yes", "1", "false", "no", "0"):
            raise BadInput(f"{key} is true or false, got {quoted(text)}.")
        return text in ("true", "yes", "1")


def refuse_repeats(key: str, what: str, numbers: Iterable[int]) -> None:
    for number in (number for number, times in Counter(numbers).items() if times > 1):
        raise BadInput(f"{key} has {what} {number} twice.")


@dataclass(frozen=True, kw_only=True)
class Advice:
    moves: Sequence[Mapping[str, Any]]
    """A row for each legal move, best first. Its first key is `move`."""
    basis: Literal["exact", "solve", "estimate", "reader", "learned", "rule"]
    method: str
    """How the values came about, and what they mean."""
    sentence: str
    """What to do."""
    shown: Sequence[str] = ()
    """The columns for a table that people read, if not all."""
    nash_conv: float | None = None
    always_shown: Sequence[str] = ()
    """The moves that a table for people has, however far down they come."""


@dataclass(frozen=True, kw_only=True)
class SolvedPolicy:
    """A stored solve, in whichever forms it has."""

    label: str
    nash_conv: float
    chances: Callable[[Round], Mapping[str, float]]
    """Of each legal move."""
    logit: LogitPolicy | None
    trees: Sequence[PolicyTree]
    """Each player's tree, in a game that has default moves."""

    @property
    def method(self) -> str:
        return f"From the solve of {self.label}, whose NashConv is {self.nash_conv:.2g}."


class TrainedPlayer(NamedTuple):
    player: Player
    is_fit: bool
    """Whether it was trained under the rules that were asked for."""


class PolicySource:
    """Finds the game's stored solves and weights. This one has none."""

    def stored(self, rules: Rules) -> SolvedPolicy | None:
        """The best, if any is stored. Where that can be waited for, a weak one is improved."""
        return None

    def made(self, rules: Rules) -> SolvedPolicy | None:
        """The same, but where that can be waited for, it solves first what is not stored."""
        return self.stored(rules)

    def made_if_possible(self, rules: Rules) -> SolvedPolicy | None:
        """The same, for advice that can do without: it solves nothing that it could not store."""
        return self.made(rules)

    def trained(self, rules: Rules, *, may_train: bool) -> TrainedPlayer:
        """For a game that can be learnt. It trains first only where that can be waited for."""
        raise NotImplementedError


class Advising(Generic[RulesT]):
    """Values the moves of a state, for `advise`, hints and reviews. It imports lazily."""

    rules: type[RulesT]
    keys: Mapping[str, str]
    """The keys of a position, each with its meaning."""
    example: str
    """A position, as it is typed."""
    judged_by = "value"
    """The column of the advice by which a review judges a move."""
    higher_is_better = True
    slight_loss = 0.05
    """A review blames no move for a loss under this."""
    grave_loss = 0.5
    """From this loss on, a mistake is a blunder."""
    loss_method = "A loss is how much more the best move was worth, by what the player could know."
    unshown: tuple[str, ...] = ("basis",)
    """The columns of a review that a table for people leaves out."""

    def implied(self, position: Position) -> Mapping[str, Any]:
        """Gives the options that follow from a position, unless they are given."""
        return {}

    def state_of(self, rules: RulesT, position: Position) -> GameState:
        """Makes a state of what a user has said of a position. What they cannot see is made up."""
        raise NotImplementedError

    def advice_on(
        self, state: GameState, solves: PolicySource, *, is_hurried: bool = False
    ) -> Advice:
        """Values the mover's moves by the mover's view alone. A hint `is_hurried`."""
        raise BadInput(f"{state.game} gives advice only on a position that is typed in.")

    def advise(self, rules: RulesT, position: Position, solves: PolicySource) -> Advice:
        """Values the moves of a position that a user has typed."""
        return self.advice_on(self.state_of(rules, position), solves)

    def advice_against(self, state: GameState, seats: Seats, cursor: Ints) -> Advice:
        """Values the moves against one bot, in a game that can be learnt and has the key `against`.

        The trained strategy has the mover's seat, and that bot the others. As in `Table.play`,
        `cursor[0]` must keep changing while they answer in time.
        """
        raise NotImplementedError

    def judged(self, state: GameState, move: str, solves: PolicySource) -> dict[str, Any] | None:
        """Gives a review's row for a move, or None if there was no choice or nothing values it.

        Besides `move`, `best` and `loss`, it may have the `noise` of an estimated loss, the
        `reason` for it in words, the `habit` that the move would show, and a `verdict` of its own.
        """
        if len(state.legal_moves()) < 2:
            return None
        row = self.beside_the_best(move, self.advice_on(state, solves, is_hurried=True))
        return row and {**self.situation(state), **row}

    def verdict(self, loss: float, noise: float) -> Literal["fine", "mistake", "blunder"]:
        """Grades the part of a loss that is past its noise."""
        if loss - noise < self.slight_loss:
            return "fine"
        return "blunder" if loss - noise >= self.grave_loss else "mistake"

    def values_in_round(
        self, rules: Any, round_: Round, solved: SolvedPolicy
    ) -> Mapping[str, float] | None:
        """Values the actions of a solved round, if it has a faster way than to try every deal."""
        return None

    def situation(self, state: GameState) -> dict[str, Any]:
        """Gives the columns of a review that say what the mover faced."""
        return {}

    def beside_the_best(self, move: str, advice: Advice) -> dict[str, Any] | None:
        """Gives a move, the best move and the loss between them, if the advice values them."""
        sign = 1 if self.higher_is_better else -1
        values = {
            row["move"]: sign * row[self.judged_by] for row in advice.moves if self.judged_by in row
        }
        if move not in values:
            return None
        best = max([move, *values], key=lambda each: round(values[each], 9))
        loss = values[best] - values[move]
        return {"move": move, "best": best, "loss": loss, "basis": advice.basis}

    def mistake_in_words(self, row: Mapping[str, Any]) -> str:
        """Tells of a costly move, from its row of a review."""
        place, number = next(iter(row.items()))
        return (
            f"{place.capitalize()} {number}: {row['player']} chose {row['move']}. "
            f"The best was {row['best']}, by {row['loss']:.2f}."
        )
