"""The review of a record or of a saved game, whose bad lines can be mended."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from parlour.advice import Review, WorkspacePolicies, reviewed
from parlour.base import BadInput, counted, sheet_of
from parlour.games.contract import Decision, RecordFormat
from parlour.play import rules_of_record, table_taken_up
from parlour.tasks.keys import game_name
from parlour.web.core import Progress
from parlour.web.table.kept_games import Action
from parlour.web.table.offered_games import OfferedGame, OfferedGames
from parlour.web.table.session import Board, Session, Setting, as_data

MOST_BYTES = RecordFormat.most_bytes
MOST_SAVED_MOVES = 2000
NUMBER = "decision"
"""The column of a kept review that says which of the game's decisions a row judges."""


class WrittenGame(NamedTuple):
    names: Sequence[str]
    decisions: Sequence[Decision]
    remarks: Sequence[str]
    """What is wrong or doubtful in it. A remark about one line begins with `line 7:`."""


class Step(NamedTuple):
    """A move that has been judged."""

    row: Mapping[str, Any]
    board: Board
    reason: str


def new_review(games: OfferedGames, name: str, text: str) -> tuple[OfferedGame, dict[str, Any]]:
    """Gives the game and what is saved of a review. A saved game says itself what it is of."""
    text = _checked(text)
    if (saved := _saved_game(text)) is None:
        game = games.named(name)
    else:
        game = games.named(saved["game"])
        game.keys_for_play(saved["keys"])
    return game, {"text": text}


def read_game(game: OfferedGame, text: str, workspace: Path) -> WrittenGame:
    """Reads a record or a saved game. One that cannot be judged at all has only remarks."""
    remarks = list[str]()
    try:
        if saved := _saved_game(text):
            keys = game.keys_for_play(saved["keys"])
            table = table_taken_up(saved | {"game": game.written, "keys": keys}, workspace)
            return WrittenGame(table.names, list(table.decisions()), [])
        if not (records := game.records):
            raise BadInput(f"{game.title} is not written down. Give a game that was saved as JSON.")
        rules = rules_of_record(game.written, records, text, {})
        decisions = list(records.decisions(rules, text, remarks.append))
        return WrittenGame(records.players(text), decisions, remarks)
    except BadInput as error:
        return WrittenGame([], [], str(error).split("\n"))


class GameReview(Session):
    """A game with no remark is judged at once, and another when it is asked for."""

    def __init__(self, setting: Setting, saved: Mapping[str, Any], progress: Progress) -> None:
        super().__init__(setting, saved, progress)
        self.is_spare = saved.get("is_copy", False)
        self._read(saved["text"], Review(**saved["review"]) if saved.get("review") else None)
        if not self._review and not self._written.remarks:
            self._judge(progress)

    def act(self, action: Action, progress: Progress) -> None:
        """Takes a whole new `text`, or some lines as `line-7`. A line that is emptied goes."""
        lines: list[str | None] = [*action.get("text", self._text).split("\n")]
        for number in range(len(lines)):
            if (mended := action.get(f"line-{number + 1}")) is not None:
                lines[number] = mended if mended.strip() or mended == lines[number] else None
        text = _checked("\n".join(line for line in lines if line is not None))
        if text != self._text:
            self._read(text, None)
            self.is_spare = False
        may_judge = not self._written.remarks or ("judge" in action and self._written.decisions)
        if may_judge and not self._review:
            self._judge(progress)

    def saved(self) -> dict[str, Any]:
        review = self._review and as_data(self._review)
        return {"text": self._text, "review": review, "is_copy": self.is_spare}

    def status(self) -> str:
        if not self._review:
            return f"{counted(len(self._written.remarks), 'remark')} to look at"
        return next(iter(self._review.summary), "No move to judge").partition(" Costliest")[0]

    def page(self) -> dict[str, Any]:
        lines, by_line, others = self._text.split("\n"), dict[int, list[str]](), []
        for remark in self._written.remarks:
            found = re.fullmatch(r"line ([0-9]+): (.*)", remark)
            if found and 0 < int(found[1]) <= len(lines):
                by_line.setdefault(int(found[1]), []).append(found[2])
            else:
                others.append(remark)
        rows = self._review.moves if self._review else []
        shown = [name for name in self._review.shown if name != NUMBER] if self._review else []
        return {
            "text": self._text,
            "lines": lines,
            "remarks_by_line": by_line,
            "other_remarks": others,
            "can_judge": bool(self._written.decisions),
            "review": self._review,
            "sheet": sheet_of("", shown, [[row[name] for name in shown] for row in rows], places=2),
            "step_at": partial(_step, self.game, self._written, rows),
        }

    def _read(self, text: str, review: Review | None) -> None:
        self._written = read_game(self.game, text, self.setting.workspace)
        is_whole = review and all(
            row[NUMBER] < len(self._written.decisions) for row in review.moves
        )
        self._text, self._review = text, review if is_whole else None

    def _judge(self, progress: Progress) -> None:
        numbered = [
            Decision(state, move, {**where, NUMBER: number})
            for number, (state, move, where) in enumerate(self._written.decisions)
        ]
        name = game_name(self.game.written)
        policies = WorkspacePolicies(name, self.setting.workspace, may_wait=True)
        self._review = reviewed(self.game.advising, numbered, policies, progress)


def _step(
    game: OfferedGame, written: WrittenGame, rows: Sequence[Mapping[str, Any]], place: int
) -> Step:
    row = rows[place]
    reason = (
        row.get("reason", "") if row["verdict"] == "fine" else game.advising.mistake_in_words(row)
    )
    return Step(row, Board.of(written.decisions[row[NUMBER]].state, written.names), reason)


def _checked(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if (size := len(text.encode())) > MOST_BYTES:
        raise BadInput(f"A record has at most {MOST_BYTES:,} bytes, got {size:,}.")
    if not text.strip():
        raise BadInput("The record is empty. Paste one, or choose a file.")
    return text


def _saved_game(text: str) -> dict[str, Any] | None:
    """Gives the parts of a game that was saved as JSON, or None for any other text."""
    if not text.lstrip().startswith("{"):
        return None
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        saved = None
    match saved:
        case {"game": str(game), "keys": dict(keys), "moves": list(moves)}:
            if len(moves) > MOST_SAVED_MOVES:
                raise BadInput(f"A saved game has at most {MOST_SAVED_MOVES:,} moves.")
            return {"game": game, "keys": keys, "moves": moves}
    raise BadInput("That is no saved game. `parlour play --save FILE.json` makes one.")
