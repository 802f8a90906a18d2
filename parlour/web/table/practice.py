"""Sets a person's own mistakes, and then positions in which one move is clearly best."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

from parlour.advice import WorkspacePolicies, verdict_of
from parlour.base import BadInput, digest
from parlour.games.contract import YOU, Advice, Advising, GameState, PolicySource
from parlour.play import table_for_play, table_taken_up
from parlour.tasks.keys import game_name
from parlour.web.core import Progress
from parlour.web.table.kept_games import Action
from parlour.web.table.reviews import NUMBER, read_game
from parlour.web.table.session import Board, Session, Setting, advice_sheet, as_data

MOST_TRIED = 150
"""How many positions are looked at for one that is clear."""
_RIVALS_JUDGED = 3
_DRAWN_A_GAME, _NARROW_A_GAME = 2, 4
"""A game gives positions at random, and then those with the fewest moves, as more are clear."""
_MOST_MOVES_A_GAME = 1000
_REPEATS_PASSED_OVER = 3
"""So many clear positions are passed over for having the same answer as the last one."""


class _Position(NamedTuple):
    source: Mapping[str, Any]
    """A record's `text`, with a `decision`, its `move` and the `mistake` in words; or else the
    `seed` and the `moves` of a game between bots."""
    state: GameState
    names: Sequence[str]


def is_clear(
    advising: Advising[Any], state: GameState, advice: Advice, solves: PolicySource
) -> bool:
    """Whether a review would blame even the best of the moves that are not advised.

    Their losses must also be a third of a blunder's, as some games blame the slightest slip.
    """
    best, least = _best_of(advice), max(advising.slight_loss, advising.grave_loss / 3)
    rivals = [row["move"] for row in advice.moves if row["move"] != best]

    def is_costly(row: Mapping[str, Any] | None) -> bool:
        return bool(row and row["best"] == best and row["loss"] >= least)

    if valued := {move: row for move in rivals if (row := advising.beside_the_best(move, advice))}:
        if not all(map(is_costly, valued.values())):
            return False
        rivals = sorted(valued, key=lambda move: valued[move]["loss"])
    elif not rivals or _is_close(*advice.moves[:2]):
        return False
    judged = (advising.judged(state, move, solves) for move in rivals[:_RIVALS_JUDGED])
    return all(row and is_costly(row) and not _is_fine(advising, row) for row in judged)


def _is_close(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """Whether the second move's estimate is in the first's interval, which saves judging it."""
    lows = (name for name in first if name.endswith("_ci_low"))
    return any(second[low.removesuffix("_ci_low")] >= first[low] for low in lows)


def _is_fine(advising: Advising[Any], row: Mapping[str, Any]) -> bool:
    return verdict_of(advising, row) == "fine"


def _best_of(advice: Advice) -> str:
    return str(
        next((row for row in advice.moves if row.get("is_advised")), advice.moves[0])["move"]
    )


class Practice(Session):
    """A mistake may have several good answers, so there any move that a review passes is right."""

    def __init__(self, setting: Setting, saved: Mapping[str, Any], progress: Progress) -> None:
        super().__init__(setting, saved, progress)
        name = game_name(self.game.written)
        self._solves = WorkspacePolicies(name, setting.workspace, may_wait=True)
        self._right, self._asked, self._streak = saved.get("score", (0, 0, 0))
        self._used: list[str] = list(saved.get("used", ()))
        """The person's mistakes that have been set."""
        self._seed: int = saved.get("seed", secrets.randbelow(10**9))
        """That of the latest deal."""
        self._answer: str | None = saved.get("answer")
        self._puzzle: tuple[_Position, Advice] | None = None
        if saved.get("source") and (position := self._position_of(saved["source"])):
            self._puzzle = position, Advice(**saved["advice"])
        elif "seed" not in saved or "source" in saved:
            self._set_next(progress)

    def act(self, action: Action, progress: Progress) -> None:
        """Takes an answer as its `move`. Any other action asks for the next position."""
        if "move" not in action:
            self._set_next(progress)
        elif self._puzzle and self._answer is None:
            (source, state, _), advice = self._puzzle
            answer, advising = state.spelt_as_legal(action["move"]), self.game.advising
            is_right = answer == _best_of(advice)
            if not is_right and answer != source.get("move", answer):
                row = advising.judged(state, answer, self._solves)
                is_right = bool(row and _is_fine(advising, row))
            self._answer, self._streak = answer, self._streak + 1 if is_right else 0
            self._right, self._asked = self._right + is_right, self._asked + 1

    def saved(self) -> dict[str, Any]:
        saved: dict[str, Any] = {"score": (self._right, self._asked, self._streak)}
        if self._puzzle:
            saved |= {"source": self._puzzle[0].source, "advice": as_data(self._puzzle[1])}
        return saved | {"answer": self._answer, "used": list(self._used), "seed": self._seed}

    def status(self) -> str:
        return f"{self._right:,} of {self._asked:,} right"

    def page(self) -> dict[str, Any]:
        page = {"right": self._right, "asked": self._asked, "streak": self._streak}
        if not self._puzzle:
            return page | {"board": None, "most_tried": MOST_TRIED}
        (source, state, names), advice = self._puzzle
        return page | {
            "board": Board.of(state, names, offers_moves=self._answer is None),
            "mistake": source.get("mistake"),
            "answer": self._answer,
            "best": _best_of(advice),
            "advice": advice,
            "advice_sheet": advice_sheet(advice),
        }

    def _set_next(self, progress: Progress) -> None:
        """Takes the next mistake, or else a clear position with another answer than the last."""
        advising, last = self.game.advising, self._puzzle and _best_of(self._puzzle[1])
        found, repeats = None, 0
        for done, position in enumerate(islice(chain(self._mistakes(), self._dealt()), MOST_TRIED)):
            progress(done, MOST_TRIED)
            if not position:
                continue
            advice = advising.advice_on(position.state, self._solves, is_hurried=True)
            if "mistake" in position.source:
                if _best_of(advice) != position.source["move"]:
                    found = position, advice
                    break
            elif is_clear(advising, position.state, advice, self._solves):
                found, repeats = (position, advice), repeats + 1
                if _best_of(advice) != last or repeats > _REPEATS_PASSED_OVER:
                    break
        self._puzzle, self._answer = found, None

    def _mistakes(self) -> Iterator[_Position | None]:
        """Gives the new mistakes in the kept reviews, the latest review's costliest first."""
        for kept in self.setting.others():
            if (kept.kind, kept.game) != ("review", self.game.name) or not kept.saved.get("review"):
                continue
            rows = [row for row in kept.saved["review"]["moves"] if row["verdict"] != "fine"]
            for row in sorted(rows, key=lambda row: -row["loss"]):
                words = self.game.advising.mistake_in_words(row)
                if (mark := digest(words)) not in self._used:
                    self._used.append(mark)
                    source = {NUMBER: row[NUMBER], "move": row["move"], "mistake": words}
                    yield self._position_of(source | {"text": kept.saved["text"]})

    def _dealt(self) -> Iterator[_Position | None]:
        """Gives a few positions from each of many games, in which bots have all the seats."""
        written, workspace = self.game.written, self.setting.workspace
        while True:
            self._seed += 1
            table, states = table_for_play(written, self._keys(self._seed), workspace), []
            table.advance()
            while table.state.mover is not None and len(table.state.history) < _MOST_MOVES_A_GAME:
                states += [table.state.copy()] if table.state.legal_moves()[1:] else []
                table.play(table.ask(table.state))
                table.advance()
            Random(self._seed).shuffle(states)
            narrowest = sorted(states[_DRAWN_A_GAME:], key=lambda each: len(each.legal_moves()))
            for state in [*states[:_DRAWN_A_GAME], *narrowest[:_NARROW_A_GAME]]:
                moves = [move for _, move in state.history]
                yield _Position({"seed": self._seed, "moves": moves}, state, table.names)
            yield from [None] * (not states)

    def _keys(self, seed: int) -> dict[str, Any]:
        """Seats the weakest bots, which are quick, and leave a team with more to get wrong."""
        simulation, players = self.game.simulation, self.game.rules({}).seat_count
        keys: dict[str, Any] = {"seed": seed, "game_index": seed % players}
        if players > 1 and simulation.levels:
            keys["level"] = "easy" if simulation.rivals else "hard"
        return keys

    def _position_of(self, source: Mapping[str, Any]) -> _Position | None:
        """Gives None for a rival's mistake, and for a position that can no longer be made."""
        workspace = self.setting.workspace
        if "text" in source:
            names, decisions, _ = read_game(self.game, source["text"], workspace)
            for state, _, _ in decisions[source[NUMBER] :][:1]:
                if YOU not in names or names[state.mover or 0] == YOU:
                    return _Position(source, state, names)
            return None
        saved = {"game": self.game.written, "keys": self._keys(source["seed"])}
        try:
            table = table_taken_up(saved | {"moves": source["moves"]}, workspace)
        except BadInput:
            return None
        table.advance()
        return _Position(source, table.state, table.names)
