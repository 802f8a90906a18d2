"""Shut the Box at the terminal.

On reaching a position the engine has every set rated for every roll, and only then rolls. So a
question about a new position means that the last turn is over, and a person, shown the roll that
is coming, plays it by rating one set above the others.
"""

from collections.abc import Callable, Mapping
from typing import Any

from parlour.base import spaced
from parlour.games.compiler import Question
from parlour.games.contract import Mistake, Narrator, PlaySession, StandIn, numbers_in, yes_or_no
from parlour.games.shut_the_box.advice import advice_on_dice, advice_on_roll
from parlour.games.shut_the_box.engine import roll_dice, sets_shut
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import EITHER, box_for, legal_sets, prospects
from parlour.games.shut_the_box.view import ONE_DIE, RATE, Choice, Turn, has, listed
from parlour.games.streams import deal_stream

_GUIDE = """\
Shut open tiles that add up to the roll. The game ends when none do, and the tiles left open are \
your score: the lower the better.
  3 5    shut tiles 3 and 5
  list   show the sets that you may shut
  hint   show the best move, and the score to expect after it"""
_SCORINGS = {
    "count": "Each open tile scores 1.",
    "digits": "The open tiles are read as one number: 1, 2 and 7 score 127.",
}


class ShutTheBoxNarrator(Narrator[ShutTheBoxRules]):
    def __init__(self, sitting: PlaySession[ShutTheBoxRules]) -> None:
        super().__init__(sitting)
        self._box = box_for(self.rules)
        self._deal = deal_stream(sitting.key, sitting.game_index)
        self._full = self._open = 2**self.rules.tiles - 1
        self._turn, self._dice = 0, 2
        self._chosen: int | None = None

    def stand_ins(self) -> Mapping[Question[Any, Any], StandIn]:
        return {ONE_DIE: self._one_die, RATE: self._rate}

    def begin(self) -> None:
        if self.rules.scoring in _SCORINGS:
            self.screen.say(_SCORINGS[self.rules.scoring])
        self._show_tiles()

    def end(self, result: Mapping[str, int]) -> None:
        self._reach(self._full - sum(sets_shut(result["low_history"], result["high_history"])))
        if not self._open:
            self.screen.say("The box is shut! Score: 0.", "good")
            return
        self._show_roll()
        self.screen.say(f"  No open tiles add up to {self._roll}.", "bad")
        best = prospects(self._box, self._full, EITHER).score
        self.screen.say(f"\nScore: {result['score']}. The best play averages {best:.2f}.")

    def _one_die(self, seat: int, turn: Turn, usual: Callable[[Turn], bool]) -> bool:
        self._reach(turn.open)
        one = self._ask_one_die(turn) if seat == self.sitting.person else usual(turn)
        self._dice = 1 if one else 2
        return one

    def _rate(self, seat: int, choice: Choice, usual: Callable[[Choice], float]) -> float:
        self._reach(choice.open)
        if seat != self.sitting.person:
            return usual(choice)
        if self._chosen is None and self._sets():
            self._show_roll()
            self._chosen = self.screen.ask(
                "Shut which tiles?", self._read, _GUIDE, list=self._list, hint=self._hint
            )
        return float(choice.shut == self._chosen)

    def _reach(self, position: int) -> None:
        if position == self._open:
            return
        if self.sitting.person is None:
            self._show_roll()
            self.screen.say(f"  Shuts {spaced(listed(self._open - position))}.")
            self._show_loss(position)
        self._open, self._turn, self._dice, self._chosen = position, self._turn + 1, 2, None
        self._show_tiles()

    @property
    def _roll(self) -> int:
        return roll_dice(self._deal, self._turn, self._dice, self.rules.sides)

    def _sets(self) -> list[int]:
        return legal_sets(self._box, self._open, self._roll)

    def _expected(self, tiles: int) -> float:
        return prospects(self._box, self._open - tiles, EITHER).score

    def _show_tiles(self) -> None:
        tiles = range(1, self.rules.tiles + 1)
        row = (tile if has(self._open, tile) else "." * len(str(tile)) for tile in tiles)
        self.screen.say(f"\n[ {spaced(row)} ]", "heading")

    def _show_roll(self) -> None:
        first = roll_dice(self._deal, self._turn, 1, self.rules.sides)
        dice = "one die:" if self._dice == 1 else f"{first} + {self._roll - first} ="
        self.screen.say(
            f"  {'Rolls' if self.sitting.person is None else 'You roll'} {dice} {self._roll}."
        )

    def _show_loss(self, position: int) -> None:
        best = min(self._sets(), key=self._expected)
        loss = self._expected(self._open - position) - self._expected(best)
        if loss >= 0.005:
            better = f"Shutting {spaced(listed(best))} is better by {loss:.2f} points on average."
            self.screen.say(f"  {better}", "aside")

    def _ask_one_die(self, turn: Turn) -> bool:
        if turn.one_die.score < turn.two_dice.score:
            self.screen.say("  You may roll one die, and that is in your interest.")

        def hint() -> str:
            return advice_on_dice(self._box, turn.open).sentence

        def read(text: str) -> bool:
            return text in ("1", "one") or (text not in ("2", "two") and yes_or_no(text))

        guide = f"{_GUIDE}\nFirst choose your dice: yes or 1 for one die, no or 2 for two."
        return self.screen.ask(
            "Roll one die? (yes/no)", read, guide, hint=hint, list=lambda: "Roll first."
        )

    def _read(self, text: str) -> int:
        example = spaced(listed(self._sets()[0]))
        tiles = numbers_in(text, f"Type the tiles to shut, such as {example}, or help.")
        for tile in tiles:
            if not 1 <= tile <= self.rules.tiles:
                raise Mistake(f"There is no tile {tile}: they run from 1 to {self.rules.tiles}.")
            if not has(self._open, tile):
                raise Mistake(f"Tile {tile} is shut already.")
            if tiles.count(tile) > 1:
                raise Mistake(f"There is only one tile {tile}.")
        if sum(tiles) != self._roll:
            raise Mistake(f"That makes {sum(tiles)}, and you rolled {self._roll}.")
        return sum(1 << tile - 1 for tile in tiles)

    def _list(self) -> str:
        return f"You may shut: {' | '.join(spaced(listed(tiles)) for tiles in self._sets())}"

    def _hint(self) -> str:
        return advice_on_roll(self._box, self._open, self._roll).sentence
