"""A real game, which a `RealTable` follows as a person taps it in."""

from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path
from typing import Any

from parlour.base import BadInput, spaced
from parlour.games.contract import Advice, Line
from parlour.play import RealTable
from parlour.web.core import Progress
from parlour.web.table.kept_games import Action
from parlour.web.table.offered_games import OfferedGame
from parlour.web.table.session import Board, Session, Setting, in_sections

MOST_TYPED = 300
"""The characters in one entry, or in the list of the players."""
MOST_ENTRIES = 2000


def new_real_game(game: OfferedGame, fields: Mapping[str, str], workspace: Path) -> dict[str, Any]:
    """Gives what is saved of a game that begins, from options and the `names` of its players."""
    first_keys = game.records.first_keys if game.records else None
    keys = game.checked(fields, ["names", *(first_keys or ())])
    names = _one_line(keys.pop("names", str(game.rules({}).seat_count)))
    table = RealTable.begun(game.written, names, keys, workspace)
    return {"record": table.game.record, "entries": []}


class RealGame(Session):
    """It is saved as the first lines of its record and all entries since, so undo outlasts it."""

    def __init__(self, setting: Setting, saved: Mapping[str, Any], progress: Progress) -> None:
        super().__init__(setting, saved, progress)
        self._first_lines, self._entries = saved["record"], list[tuple[str, list[Line]]]()
        self._table = RealTable(self.game.written, saved["record"], {}, setting.workspace)
        self._latest: list[Line] = []
        for done, text in enumerate(saved["entries"]):
            progress(done, len(saved["entries"]))
            self.act({"move": text}, progress)

    def act(self, action: Action, progress: Progress) -> None:
        if "undo" in action:
            self._latest = self._table.game.undo()
            self._entries.pop()
            return
        if len(self._entries) >= MOST_ENTRIES:
            raise BadInput(f"A game has at most {MOST_ENTRIES:,} entries.")
        text = _one_line(action.get("move", ""))
        self._latest = self._table.game.enter(text)
        self._entries.append((text, self._latest))

    def saved(self) -> dict[str, Any]:
        return {"record": self._first_lines, "entries": [text for text, _ in self._entries]}

    def status(self) -> str:
        view = self._table.game.view()
        when = f"round {view['round'] + 1}" if self._table.game.prompt() else "over"
        return f"{', '.join(view['names'])}: {when}"

    def page(self) -> dict[str, Any]:
        game = self._table.game
        view, prompt = game.view(), game.prompt()
        board = Board(
            rules=self._table.rules,
            names=view["names"],
            seat=view["seat"],
            view=view,
            moves=view["legal_moves"],
            question=prompt.question if prompt else "",
        )
        told = (line for _, lines in self._entries for line in lines)
        return {
            "board": board,
            "log": in_sections([*game.opening, *told]),
            "latest": self._latest,
            "can_undo": bool(self._entries),
            "text": game.record,
        }

    def adviser(self) -> Callable[[], Advice | None] | None:
        table = copy(self._table)
        table.game = copy(table.game)
        return table.advice if table.game.state else None


def _one_line(text: str) -> str:
    if len(text) > MOST_TYPED:
        raise BadInput(f"Type at most {MOST_TYPED} characters, not {len(text):,}.")
    return spaced(text.split())
