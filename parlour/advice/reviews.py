"""Reviews a game: each move is set beside the advice for the state in which it was made."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from parlour.base import counted
from parlour.games.contract import Advising, Decision, PolicySource

OnProgress: TypeAlias = Callable[[int, int], None]
"""Is told how many of a review's moves have been judged, and how many there are."""
_Row: TypeAlias = Mapping[str, Any]
_MOST_WORST = 3
_NEVER_SHOWN = ("noise", "habit", "reason")


@dataclass(frozen=True, kw_only=True)
class Review:
    moves: Sequence[_Row]
    """A row for each move that could be judged, with its `move`, `best`, `loss` and `verdict`."""
    shown: Sequence[str]
    """The columns for a table that people read."""
    method: str
    worst: Sequence[str]
    """The costliest mistakes, each in words."""
    players: Sequence[_Row]
    """A row for each player, with their `accuracy_pct` and their costliest `habit`, if any."""
    warnings: Sequence[str] = ()
    """The lines of a record that could not be read or could be meant otherwise, each in words."""

    @property
    def columns(self) -> dict[str, list[Any]]:
        """Its rows, by column."""
        names = dict.fromkeys(name for row in self.moves for name in row)
        names = names or dict.fromkeys(("move", "best", "loss", "verdict"))
        return {name: [row.get(name) for row in self.moves] for name in names}

    @property
    def summary(self) -> list[str]:
        """Each of the `players` in words."""
        return list(map(_player_in_words, self.players))


def reviewed(
    advising: Advising[Any],
    decisions: Iterable[Decision],
    solves: PolicySource,
    progress: OnProgress | None = None,
) -> Review:
    """Judges each decision that the game's advice can value. They may be of several games."""
    decisions, rows = list(decisions), list[_Row]()
    for done, (state, move, where) in enumerate(decisions):
        if progress:
            progress(done, len(decisions))
        if judged := advising.judged(state, move, solves):
            rows.append({**where, **_with_verdict(advising, judged)})
    if progress:
        progress(len(decisions), len(decisions))
    blamed = (row for row in rows if row["verdict"] != "fine")
    worst = sorted(blamed, key=lambda row: -row["loss"])[:_MOST_WORST]
    by_player = defaultdict(list)
    for row in rows:
        by_player[row["player"].casefold()].append(row)
    unshown = (*advising.unshown, *_NEVER_SHOWN)
    return Review(
        moves=rows,
        shown=[name for row in rows[:1] for name in row if name not in unshown],
        method=advising.loss_method,
        worst=[_mistake_in_words(advising, row) for row in worst],
        players=list(map(_player_row, by_player.values())),
    )


def verdict_of(advising: Advising[Any], judged: _Row) -> str:
    """Gives a judged move's own verdict, or else the one that its loss and noise earn."""
    return judged.get("verdict") or advising.verdict(judged["loss"], judged.get("noise", 0.0))


def _with_verdict(advising: Advising[Any], judged: _Row) -> _Row:
    """Puts the verdict after the loss. A move that is fine shows no habit."""
    verdict, row = verdict_of(advising, judged), {}
    for name, value in judged.items():
        row[name] = None if name == "habit" and verdict == "fine" else value
        if name == "loss":
            row["verdict"] = verdict
    return row


def _mistake_in_words(advising: Advising[Any], row: _Row) -> str:
    words = advising.mistake_in_words({name: row[name] for name in row if name != "file"})
    return f"{row['file']}: {words}" if "file" in row else words


def _player_row(rows: Sequence[_Row]) -> _Row:
    verdicts, losses = Counter(row["verdict"] for row in rows), defaultdict(list)
    for row in (row for row in rows if row.get("habit")):
        losses[row["habit"]].append(row["loss"])
    habit = max(losses, key=lambda each: sum(losses[each]), default=None)
    return {
        "player": rows[0]["player"],
        "moves": len(rows),
        "accuracy_pct": 100 * verdicts["fine"] / len(rows),
        "mistakes": verdicts["mistake"],
        "blunders": verdicts["blunder"],
        "habit": habit,
        "habit_moves": len(losses[habit]),
        "habit_loss": float(sum(losses[habit])),
    }


def _player_in_words(row: _Row) -> str:
    fine = row["moves"] - row["mistakes"] - row["blunders"]
    faults = [counted(row[f"{kind}s"], kind) for kind in ("mistake", "blunder") if row[f"{kind}s"]]
    words = f"{row['player']}: accuracy {row['accuracy_pct']:.0f}%, with {fine:,} of "
    words += (
        f"{counted(row['moves'], 'move')} fine" + f" ({', '.join(faults)})" * bool(faults) + "."
    )
    if not row["habit"]:
        return words
    cost = f"{row['habit_loss']:.2f} in {counted(row['habit_moves'], 'move')}"
    return f"{words} Costliest habit: {row['habit']}, with a loss of {cost}."
