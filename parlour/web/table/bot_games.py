"""A game against bots, at a `GameTable`."""

import json
import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from parlour.base import BadInput, counted, spaced, unknown
from parlour.games.contract import Advice, Words
from parlour.play import LEVELS, table_taken_up, with_seed
from parlour.tasks.keys import notable
from parlour.web.core import Progress
from parlour.web.table.kept_games import Action
from parlour.web.table.offered_games import OfferedGame
from parlour.web.table.session import Board, Session, Setting, Told, in_sections


def new_bot_game(game: OfferedGame, fields: Mapping[str, str]) -> dict[str, Any]:
    """Gives what is saved of a game before its deal, from options, a `seed` and the `bots`."""
    keys = game.checked(fields, ["bots", "seed"])
    players, bots = game.rules(keys).seat_count, keys.pop("bots", None)
    if bots and bots not in game.bots:
        raise unknown("bots", bots, game.bots)
    if bots and players > 1:
        keys["level" if bots in LEVELS else "strategy"] = bots
    if "seed" not in keys and (game_index := secrets.randbelow(players)):
        keys["game_index"] = game_index  # This decides who opens.
    return {"keys": with_seed(keys), "moves": []}


class BotGame(Session):
    def __init__(self, setting: Setting, saved: Mapping[str, Any], progress: Progress) -> None:
        super().__init__(setting, saved, progress)
        self._keys, keys = saved["keys"], self.game.keys_for_play(saved["keys"])
        taken_up = {"game": self.game.written, "keys": keys, "moves": saved["moves"]}
        self._table = table_taken_up(taken_up, setting.workspace)
        if self._table.person is None:
            raise BadInput("you have no seat in that game.")
        self._seat: int = self._table.person
        self._seen: int = saved.get("seen", 0)
        """How many events there had been before the person's last move."""
        self._advance()

    def act(self, action: Action, progress: Progress) -> None:
        seen = len(self._table.events)
        self._table.play(action.get("move", ""))
        self._seen = seen
        self._advance()

    def saved(self) -> dict[str, Any]:
        return {"keys": self._keys, "seen": self._seen} | self._moves()

    def status(self) -> str:
        if self._table.state.mover is None:
            return [line for told in self._told()[1] for line in told.lines][-1].text.strip()
        made = sum(seat == self._seat for seat, _ in self._table.state.history)
        return f"Your turn, after {counted(made, 'move')}"

    def page(self) -> dict[str, Any]:
        table, state, (words, told) = self._table, self._table.state, self._told()
        view, moves = state.view(self._seat), state.legal_moves()
        prompt = words.prompt(view, moves) if moves else None
        board = Board(
            rules=state.rules,
            names=table.names,
            seat=self._seat,
            view=view,
            moves=moves,
            question=prompt.question if prompt else "",
            recent=told[self._seen :],
        )
        again = dict(self._keys)
        deal = [f"{key}={again.pop(key)}" for key in ("seed", "game_index") if key in again]
        bots = again.pop("level", None) or again.pop("strategy", "")
        return {
            "board": board,
            "log": in_sections(line for each in told for line in each.lines),
            "ending": [] if moves else told[-1].lines,
            "rules": prompt.guide.partition("\n")[0] if prompt else "",
            "label": spaced([*notable(state.rules), *deal]),
            "bots": bots,
            "text": self._text(),
            "again": again | {"bots": bots},
        }

    def adviser(self) -> Callable[[], Advice] | None:
        state, policies = self._table.state.copy(), self._table.policies
        hint = partial(self.game.advising.advice_on, state, policies, is_hurried=True)
        return None if state.mover is None else hint

    def _text(self) -> str:
        """Gives the game as a record, or else as JSON, with no folder of this machine in it."""
        if self._table.record_format:
            return self._table.record()
        return json.dumps({"game": self.game.name, "keys": self._keys} | self._moves()) + "\n"

    def _moves(self) -> dict[str, list[str]]:
        return {"moves": [move for _, move in self._table.state.history]}

    def _advance(self) -> None:
        self._table.advance()
        self.is_spare = self._table.state.mover is None

    def _told(self) -> tuple[Words[Any], list[Told]]:
        """Tells the game from its start, as words depend on those that came before."""
        table = self._table
        words = self.game.simulation.words(table.state.rules, table.names, self._seat)
        words.repeats_own_moves = True
        return words, [Told(event, list(words.tell(event))) for event in table.events]
